//! A ranked search that forgives spelling.

use itertools::Itertools;

use super::entry::Entry;
use super::words::{Word, is_stop_word, split};
use crate::text::plain;

/// What a match counts for, by where it is.
const TITLE: u32 = 8;
const NAME: u32 = 6;
const TAG: u32 = 5;
const SHELF: u32 = 2;
const PROSE: u32 = 1;

#[derive(Default)]
pub struct Found {
    /// Indices into the catalog's entries, the best first.
    pub entries: Vec<usize>,
    /// Whether no entry has every word, so that these have only some.
    pub is_partial: bool,
}

/// The terms of each entry.
pub struct Index(Vec<Vec<Term>>);

struct Term {
    word: Word,
    weight: u32,
    /// Two neighbours run together, so that "cutoff" finds "cut-off".
    is_pair: bool,
}

impl Index {
    /// Each entry comes with the titles of its shelves and topics.
    pub fn new<'a>(entries: impl Iterator<Item = (&'a Entry, Vec<&'a str>)>) -> Self {
        let all_terms = |(entry, places): (&Entry, Vec<&str>)| {
            let name = entry.short_name();
            let mut texts =
                vec![(&entry.title[..], TITLE), (name.trim_end_matches(".toml"), NAME), (&entry.note, PROSE)];
            texts.extend(entry.tags.iter().map(|tag| (&tag[..], TAG)));
            texts.extend(entry.cues.iter().map(|cue| (&cue[..], PROSE)));
            texts.extend(places.into_iter().map(|place| (place, SHELF)));
            texts.into_iter().flat_map(|(text, weight)| terms(text, weight)).collect()
        };
        Self(entries.map(all_terms).collect())
    }

    pub fn search(&self, query: &str) -> Found {
        let mut typed = split(query);
        if !typed.iter().all(|word| is_stop_word(word)) {
            typed.retain(|word| !is_stop_word(word));
        }
        let mut scores: Vec<Vec<u32>> = typed.iter().map(|word| self.scores(&Word::new(word))).collect();
        // Two words may be one, as "wave guide" is. Where they are a phrase, it counts for more than they do apart.
        for (first, (a, b)) in typed.iter().tuple_windows().enumerate() {
            let pair = Word::new(&format!("{a}{b}"));
            for (entry, score) in self.scores_by(|term| sameness(&pair, term)).into_iter().enumerate() {
                scores[first][entry] += score;
                scores[first + 1][entry] += score;
            }
        }
        let words_held = |entry: usize| scores.iter().filter(|scores| scores[entry] > 0).count();
        let most = (0..self.0.len()).map(words_held).max().unwrap_or(0);
        let mut entries: Vec<usize> =
            (0..self.0.len()).filter(|entry| most > 0 && words_held(*entry) == most).collect();
        entries.sort_by_cached_key(|entry| std::cmp::Reverse(scores.iter().map(|scores| scores[*entry]).sum::<u32>()));
        Found { entries, is_partial: most < typed.len() }
    }

    /// Only a word that no entry has is taken for a slip, or "refraction" would find "reflection".
    fn scores(&self, typed: &Word) -> Vec<u32> {
        let is_begun = |term: &Term| !term.is_pair && term.word.spelling.starts_with(&typed.spelling);
        let scores = self.scores_by(|term| sameness(typed, term).max(u32::from(is_begun(term))));
        if scores.iter().any(|score| *score > 0) {
            return scores;
        }
        let allowed = match typed.spelling.chars().count() {
            0..=3 => 0,
            4..=6 => 1,
            _ => 2,
        };
        let fewest = self.0.iter().flatten().filter_map(|term| slips(typed, &term.word, allowed)).min();
        self.scores_by(|term| u32::from(fewest.is_some() && slips(typed, &term.word, allowed) == fewest))
    }

    /// An entry's best term counts. Its shelf adds to that, so that a topic's own scenes come before those that only touch on it.
    fn scores_by(&self, likeness: impl Fn(&Term) -> u32) -> Vec<u32> {
        let best = |terms: &[Term], is_shelf: bool| {
            let terms = terms.iter().filter(|term| (term.weight == SHELF) == is_shelf);
            terms.map(|term| term.weight * likeness(term)).max().unwrap_or(0)
        };
        self.0.iter().map(|terms| best(terms, false) + best(terms, true)).collect()
    }
}

fn terms(text: &str, weight: u32) -> Vec<Term> {
    let words = split(&plain(text));
    let term = |letters: &str, is_pair| Term { word: Word::new(letters), weight, is_pair };
    let pairs =
        words.iter().filter(|word| !is_stop_word(word)).tuple_windows().map(|(a, b)| term(&format!("{a}{b}"), true));
    words.iter().map(|word| term(word, false)).chain(pairs).collect()
}

fn sameness(typed: &Word, term: &Term) -> u32 {
    match &term.word {
        word if word.spelling == typed.spelling => 4,
        word if word.stem == typed.stem => 2,
        _ => 0,
    }
}

/// The letters that are wrong, missing, extra or swapped, if no more than `allowed`.
fn slips(typed: &Word, word: &Word, allowed: usize) -> Option<usize> {
    let distance = |a: &str, b: &str| (a.len().abs_diff(b.len()) <= allowed).then(|| strsim::osa_distance(a, b));
    // A stem is shorter, so the same slips would make too many of them alike.
    let of_stems = distance(&typed.stem, &word.stem).map(|slips| slips + 1);
    distance(&typed.spelling, &word.spelling).into_iter().chain(of_stems).min().filter(|slips| *slips <= allowed)
}
