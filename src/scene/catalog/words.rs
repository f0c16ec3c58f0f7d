//! Words as a search compares them: without case, accents, endings, or the differences of British and American spelling.

use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// They say nothing of the subject.
const STOP_WORDS: [&str; 13] = ["a", "an", "and", "at", "by", "for", "in", "of", "on", "the", "to", "with", "demo"];
/// Longer ones first, as they are after folding.
const ENDINGS: [&str; 19] = [
    "ations", "ation", "ating", "ated", "ates", "ate", "ances", "ance", "ence", "ions", "ion", "ing", "ive", "ant",
    "ent", "ed", "es", "s", "e",
];
const SHORTEST_STEM: usize = 4;

#[derive(Clone, Debug)]
pub struct Word {
    /// The same for "tunnelling" and "Tunneling".
    pub spelling: String,
    /// The same for "refraction" and "refractive".
    pub stem: String,
}

impl Word {
    /// `letters` are in lower case.
    pub fn new(letters: &str) -> Self {
        let spelling = fold(letters);
        Self { stem: stem(&spelling), spelling }
    }
}

/// In lower case and without accents.
pub fn split(text: &str) -> Vec<String> {
    let letters: String =
        text.nfkd().filter(|letter| !is_combining_mark(*letter)).flat_map(char::to_lowercase).collect();
    // "Young's" is then a plural of "Young".
    let letters = letters.replace(['\'', '’'], "");
    let words = letters.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(str::to_owned).collect()
}

pub fn is_stop_word(word: &str) -> bool {
    STOP_WORDS.contains(&word)
}

fn fold(word: &str) -> String {
    let word = word.replace('z', "s").replace("our", "or").replace("oe", "o").replace("gray", "grey");
    let word = word.replace("bre", "ber").replace("tre", "ter");
    word.chars().dedup_by(|a, b| a == b && a.is_alphabetic() && !"eo".contains(*a)).collect()
}

fn stem(word: &str) -> String {
    let singular = [("ices", "ex"), ("ities", "ity"), ("ies", "y")];
    let singular = singular.iter().find_map(|(plural, ending)| Some(format!("{}{ending}", word.strip_suffix(plural)?)));
    let mut stem = singular.unwrap_or_else(|| word.to_owned());
    // Twice, so that "lenses" meets "lens", and "focusing" meets "focus".
    for _ in 0..2 {
        let least = |ending: &str| if ending == "s" { SHORTEST_STEM - 1 } else { SHORTEST_STEM };
        let shorter =
            ENDINGS.iter().find_map(|ending| stem.strip_suffix(ending).filter(|rest| rest.len() >= least(ending)));
        stem.truncate(shorter.unwrap_or(&stem).len());
    }
    stem
}
