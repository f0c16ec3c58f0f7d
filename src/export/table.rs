//! `probes.csv`, written as the run goes so that its length is not bounded by memory.

use std::path::{Path, PathBuf};

use crate::error::Result;
use crate::files::{Draft, write_error};
use crate::simulation::History;

pub struct ProbeTable {
    path: PathBuf,
    draft: Draft,
    /// The step of the last row written.
    written: Option<u64>,
}

impl ProbeTable {
    pub fn create(path: &Path, names: &[String]) -> Result<Self> {
        let mut table = Self { path: path.to_owned(), draft: Draft::new(path)?, written: None };
        table.write_rows([[&["step".to_owned(), "time".to_owned()], names].concat()].into_iter())?;
        Ok(table)
    }

    /// Writes the rows that are new since the last call.
    pub fn extend(&mut self, history: &History) -> Result<()> {
        let first = history.steps.partition_point(|&step| Some(step) <= self.written);
        self.written = history.steps.last().copied();
        self.write_rows((first..history.steps.len()).map(|row| {
            // The debug format is the shortest that reads back exactly, with an exponent where that is shorter.
            let numbers =
                [&history.times].into_iter().chain(&history.columns).map(|column| format!("{:?}", column[row]));
            [history.steps[row].to_string()].into_iter().chain(numbers).collect()
        }))
    }

    fn write_rows(&mut self, mut rows: impl Iterator<Item = Vec<String>>) -> Result<()> {
        let mut writer = csv::Writer::from_writer(&mut self.draft.writer);
        let written = rows.try_for_each(|row| writer.write_record(row)).and_then(|()| Ok(writer.flush()?));
        written.map_err(|error| write_error(&self.path, error))
    }

    pub fn finish(self) -> Result<()> {
        self.draft.finish()
    }
}
