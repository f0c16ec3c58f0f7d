//! A report as plain text, as CSV and as a picture.

use std::fmt::Write as _;
use std::path::Path;

use egui::RichText;

use super::report::{Chart, Entry, Quantity, Report};
use super::{Experiment, show_charts};
use crate::error::Result;
use crate::export::{Picture, table};
use crate::figure::Theme;
use crate::figure::theme::semibold;
use crate::gpu::Gpu;

impl Report {
    /// A table for each chart, with the published figures in a column of their own.
    pub fn text(&self, experiment: &Experiment) -> String {
        let mut text = format!("{}\nMeasured on {}\nPublished: {}\n", experiment.title, self.machine, experiment.study);
        for chart in self.charts.iter().filter(|chart| !chart.entries.is_empty()) {
            _ = write!(text, "\n{}\n{}", chart.title, aligned(&rows(chart)));
            if !chart.finding.is_empty() {
                _ = writeln!(text, "  Published: {}", chart.finding);
            }
        }
        self.notes.iter().for_each(|note| _ = write!(text, "\n{note}"));
        text.trim_end().to_owned()
    }

    /// One row for each figure, and one more for each of its stages.
    pub fn save_csv(&self, path: &Path) -> Result<()> {
        let headings = ["chart", "source", "case", "x", "contestant", "stage", "value", "unit", "difference"];
        let mut rows = vec![headings.map(str::to_owned).into()];
        let number = |value: Option<f64>| value.map(table::number).unwrap_or_default();
        for Chart { title, quantity, entries, .. } in &self.charts {
            for entry @ Entry { case, contestant, .. } in entries {
                for &(stage, value) in [("", entry.value)].iter().chain(&entry.stages) {
                    let [x, value, difference] = [entry.x, Some(value), entry.difference].map(number);
                    let row =
                        [title, entry.source(), case, &x, contestant, stage, &value, quantity.unit(), &difference];
                    rows.push(row.map(str::to_owned).into());
                }
            }
        }
        table::save(path, rows)
    }

    /// The charts under a heading that says whose figures are whose.
    pub fn picture(&self, experiment: &Experiment, gpu: &Gpu, theme: Theme) -> Result<Picture> {
        Picture::of(gpu, [1920, 1200], theme, |ui| {
            egui::Frame::new().inner_margin(14).show(ui, |ui| {
                ui.label(RichText::new(experiment.title).font(semibold(20.0)));
                ui.weak(format!("Measured on {}. Published: {}.", self.machine, experiment.study));
                if !self.notes.is_empty() {
                    ui.weak(self.notes.join(" "));
                }
                self.failures.iter().take(3).for_each(|failure| _ = ui.colored_label(theme.bad, failure));
                ui.add_space(6.0);
                show_charts(ui, self, &theme);
            });
        })
    }
}

fn rows(chart: &Chart) -> Vec<[String; 5]> {
    let (published, measured): (Vec<&Entry>, Vec<&Entry>) = chart.entries.iter().partition(|entry| entry.is_published);
    let are_alike = |a: &Entry, b: &Entry| (a.contestant, &a.case, a.x) == (b.contestant, &b.case, b.x);
    let value = |entry: &Entry| chart.quantity.text(entry.value);
    let mut rows = vec![["Case", "Contestant", "Measured", "Published", "Answer off by"].map(str::to_owned)];
    for entry in &measured {
        let theirs = published.iter().find(|theirs| are_alike(entry, theirs)).map(|theirs| value(theirs));
        let difference = entry.difference.map(|difference| Quantity::Error.text(difference));
        let [theirs, difference] = [theirs, difference].map(Option::unwrap_or_default);
        rows.push([entry.case.clone(), entry.contestant.to_owned(), value(entry), theirs, difference]);
        for (stage, seconds) in &entry.stages {
            rows.push(["", &format!("  {stage}"), &chart.quantity.text(*seconds), "", ""].map(str::to_owned));
        }
    }
    for entry in published.iter().filter(|theirs| !measured.iter().any(|ours| are_alike(ours, theirs))) {
        rows.push([&entry.case, entry.contestant, "", &value(entry), ""].map(str::to_owned));
    }
    rows
}

/// Words go to the left and numbers to the right. A column with only its heading is dropped.
fn aligned(rows: &[[String; 5]]) -> String {
    let is_used = |column: &usize| rows[1..].iter().any(|row| !row[*column].is_empty());
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let columns: Vec<_> = (0..5).filter(is_used).map(|column| (column, width(column))).collect();
    let line = |row: &[String; 5]| {
        let cell = |&(column, width): &(usize, usize)| match column {
            0 | 1 => format!("  {:<width$}", row[column]),
            _ => format!("  {:>width$}", row[column]),
        };
        format!("{}\n", columns.iter().map(cell).collect::<String>().trim_end())
    };
    rows.iter().map(line).collect()
}
