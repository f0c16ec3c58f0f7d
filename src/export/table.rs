//! CSV files.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::error::Result;
use crate::files::{self, Draft, write_error};
use crate::simulation::History;

/// The shortest spelling that reads back exactly. What was not measured is left blank.
pub fn number(value: f64) -> String {
    if value.is_nan() { String::new() } else { format!("{value:?}") }
}

/// A spreadsheet would run text that starts like a formula, unless an apostrophe leads.
pub fn text(text: &str) -> String {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']) && text.parse::<f64>().is_err();
    if is_formula { format!("'{text}") } else { text.to_owned() }
}

fn write_rows(file: impl Write, rows: impl IntoIterator<Item = impl AsRef<[String]>>) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(file);
    for row in rows {
        writer.write_record(row.as_ref()).map_err(|error| match error.into_kind() {
            csv::ErrorKind::Io(error) => error,
            other => io::Error::other(format!("{other:?}")),
        })?;
    }
    writer.flush()
}

/// Rows of cells from [`number`] and [`text`], the headings first.
pub struct Table(pub Vec<Vec<String>>);

impl Table {
    pub fn save(&self, path: &Path) -> Result<()> {
        files::write(path, |file| write_rows(file, &self.0))
    }
}

/// `probes.csv`, written as the run goes so that its length is not bounded by memory.
pub struct ProbeTable {
    path: PathBuf,
    draft: Draft,
    /// The step of the last row written, and the file's length up to there.
    written: Option<u64>,
    bytes: u64,
}

impl ProbeTable {
    pub fn create(path: &Path, names: &[String]) -> Result<Self> {
        let mut table = Self { path: path.to_owned(), draft: Draft::new(path)?, written: None, bytes: 0 };
        table.append([[&["step".to_owned(), "time".to_owned()], names].concat()])?;
        Ok(table)
    }

    /// Writes the rows that are new since the last call.
    pub fn extend(&mut self, history: &History) -> Result<()> {
        let first = history.steps.partition_point(|&step| Some(step) <= self.written);
        self.written = history.steps.last().copied();
        self.append((first..history.steps.len()).map(|row| {
            let numbers = [&history.times].into_iter().chain(&history.columns).map(|column| number(column[row]));
            [history.steps[row].to_string()].into_iter().chain(numbers).collect()
        }))
    }

    fn append(&mut self, rows: impl IntoIterator<Item = Vec<String>>) -> Result<()> {
        let file = self.draft.writer.get_mut().as_file_mut();
        let length = write_rows(&mut *file, rows).and_then(|()| file.metadata()).map(|metadata| metadata.len());
        // When the disk fills, the table is cut back to whole rows and can still be kept.
        let length = length.or_else(|error| file.set_len(self.bytes).and(Err(error)));
        length.map(|bytes| self.bytes = bytes).map_err(|error| write_error(&self.path, error))
    }

    /// `path` lies in the same folder as the one that it was created with.
    pub fn finish(self, path: &Path) -> Result<()> {
        self.draft.finish_as(path)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text_in_a_spreadsheet() {
        assert_eq!(["=1+1", " @A1", "-x", "-1.5", "gap"].map(text), ["'=1+1", "' @A1", "'-x", "-1.5", "gap"]);
    }
}
