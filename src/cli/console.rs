//! Data goes to standard output; progress and messages go to standard error.

use std::io::Write;

use crate::error::{Error, Result};

/// Prints a message. Ctrl-C also ends whatever reads them, as in `2>&1 | tee`, and the run must still be saved.
pub fn tell(message: impl std::fmt::Display) {
    let _ = writeln!(std::io::stderr(), "{message}");
}

/// Prints a line of data. A reader that has seen enough, such as `head`, is no error.
pub fn print(line: impl std::fmt::Display) -> Result<()> {
    match writeln!(std::io::stdout(), "{line}") {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(Error::failure(format!("standard output: {error}")))
        }
        _ => Ok(()),
    }
}
