//! Each measured number beside its theory.

use egui::{Color32, RichText, Ui, vec2};

use super::Run;
use crate::figure::{Theme, theme::semibold};
use crate::simulation::Measurement;
use crate::text::significant;

/// With several runs, each measure has a row for each, in the colour of its curves.
pub fn show(ui: &mut Ui, runs: &[Run<'_>], theme: &Theme) {
    ui.spacing_mut().item_spacing = vec2(4.0, 1.0);
    ui.spacing_mut().interact_size.y = 16.0;
    let size = 11.0 * squeeze(ui);
    ui.columns(3, |columns| {
        for (text, ui) in ["MEASURED", "THEORY", "DIFFERENCE"].into_iter().zip(columns) {
            ui.label(RichText::new(text).font(semibold(size)).color(theme.muted).extra_letter_spacing(0.8));
        }
    });
    let mut names: Vec<&str> = Vec::new();
    for Measurement { name, .. } in runs.iter().flat_map(|run| run.measurements) {
        if names.contains(&name.as_str()) {
            continue;
        }
        names.push(name);
        ui.add_space(6.0);
        ui.label(RichText::new(name).size(13.0).color(theme.muted));
        for (number, run) in runs.iter().enumerate() {
            let color = if runs.len() == 1 { theme.text } else { theme.series(number) };
            let own = run.measurements.iter().filter(|measurement| measurement.name == *name);
            own.for_each(|measurement| row(ui, measurement, color, theme));
        }
    }
}

/// Type shrinks in a narrow column, where it would wrap in mid-word.
fn squeeze(ui: &Ui) -> f32 {
    (ui.available_width() / 275.0).clamp(0.6, 1.0)
}

fn percent(value: f64) -> String {
    match value.abs() {
        ..0.005 => "0.00%".to_owned(),
        ..10.0 => format!("{value:+.2}%"),
        _ => format!("{}{}%", if value > 0.0 { "+" } else { "" }, significant(value, 3)),
    }
}

fn row(ui: &mut Ui, measurement: &Measurement, color: Color32, theme: &Theme) {
    let difference = measurement.measured.map(|measured| match measurement.theory {
        theory if theory.abs() > 2.0 * measurement.allowed => percent(100.0 * (measured - theory) / theory.abs()),
        theory => significant(measured - theory, 2),
    });
    let verdict = match (measurement.agrees(), measurement.settled) {
        (true, _) => theme.good,
        (false, true) => theme.warning,
        (false, false) => theme.muted,
    };
    let size = 17.0 * squeeze(ui);
    let number = |text: String, color| RichText::new(text.replace("-", "−")).font(semibold(size)).color(color);
    ui.columns(3, |columns| {
        match measurement.measured {
            Some(measured) => columns[0].label(number(significant(measured, 4), color)),
            None => columns[0].label(number("…".to_owned(), theme.muted)),
        };
        columns[1].label(number(significant(measurement.theory, 4), color));
        columns[2].label(number(difference.unwrap_or_default(), verdict));
    });
}
