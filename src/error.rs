//! The one error type: what went wrong, where, and whose fault it is.

use std::fmt;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A refused input or a failed run. It prints as `file: key: cause`.
#[derive(Clone, Debug, PartialEq)]
pub struct Error {
    bad_input: bool,
    file: Option<String>,
    key: Option<String>,
    cause: String,
}

impl Error {
    /// Something that the user can mend by changing a file or a flag.
    pub(crate) fn input(cause: impl fmt::Display) -> Self {
        Self { bad_input: true, file: None, key: None, cause: cause.to_string() }
    }

    /// Bad input under a dotted scene key or a flag.
    pub(crate) fn at(key: impl fmt::Display, cause: impl fmt::Display) -> Self {
        Self { key: Some(key.to_string()), ..Self::input(cause) }
    }

    /// A file that was named and cannot be read.
    pub(crate) fn unreadable(error: std::io::Error) -> Self {
        Self::input(format!("cannot be read: {error}"))
    }

    /// Good input that could not be carried out.
    pub(crate) fn failure(cause: impl fmt::Display) -> Self {
        Self { bad_input: false, ..Self::input(cause) }
    }

    /// Names the file, unless one is named already.
    pub(crate) fn in_file(mut self, file: impl fmt::Display) -> Self {
        self.file.get_or_insert_with(|| file.to_string());
        self
    }

    /// True if a scene, file or flag was at fault, false if the run itself failed.
    pub fn is_bad_input(&self) -> bool {
        self.bad_input
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for place in [&self.file, &self.key].into_iter().flatten() {
            write!(f, "{place}: ")?;
        }
        f.write_str(&self.cause)
    }
}

impl std::error::Error for Error {}
