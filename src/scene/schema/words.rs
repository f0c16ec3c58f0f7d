//! The words that a key may hold, read once into an enum.

/// A word in the file, and its label on the screen.
pub type Choice = (&'static str, &'static str);

/// An enum that [`words!`] declared.
pub trait Word: Copy + 'static {
    /// For the key's `Param`.
    const CHOICES: &[Choice];
    /// In the same order.
    const ALL: &[Self];

    fn word(self) -> &'static str;

    fn parse(word: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|value| value.word() == word)
    }
}

/// Declares an enum whose variants are written `Variant = "word" => "Label"`.
macro_rules! words {
    ($(#[$meta:meta])* $visibility:vis enum $name:ident {
        $($(#[$variant_meta:meta])* $variant:ident = $word:literal => $label:literal),* $(,)?
    }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        $visibility enum $name { $($(#[$variant_meta])* $variant),* }

        impl $crate::scene::Word for $name {
            const CHOICES: &[$crate::scene::Choice] = &[$(($word, $label)),*];
            const ALL: &[Self] = &[$(Self::$variant),*];

            fn word(self) -> &'static str {
                Self::CHOICES[self as usize].0
            }
        }
    };
}

pub(crate) use words;
