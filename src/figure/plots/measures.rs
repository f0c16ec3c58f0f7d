//! Each measured number beside its theory.

use egui::{Color32, Label, RichText, Ui, vec2};
use itertools::Itertools;

use super::Run;
use crate::figure::{Theme, theme::semibold};
use crate::simulation::{Measurement, Simulation};
use crate::text::significant;

/// Until its window closes, a fit that is this many tolerances off has more likely not seen enough than gone wrong.
const FAR_OFF: f64 = 5.0;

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
    let all = || runs.iter().flat_map(|run| run.measurements);
    for name in all().map(|measurement| &measurement.name).unique() {
        ui.add_space(6.0);
        ui.label(RichText::new(name).size(13.0).color(theme.muted));
        for (number, run) in runs.iter().enumerate() {
            let color = if runs.len() == 1 { theme.text } else { theme.series(number) };
            let own = run.measurements.iter().filter(|measurement| measurement.name == *name);
            own.for_each(|measurement| row(ui, measurement, run.simulation, color, theme));
        }
    }
    if let Some(key) = all().find_map(|taken| taken.withdrawn_by.as_ref()) {
        ui.add_space(4.0);
        ui.label(RichText::new(format!("Theory does not cover the edit to {key}.")).size(12.0).color(theme.muted));
    }
    if all().any(needs_a_fresh_start) {
        ui.add_space(4.0);
        ui.label(RichText::new("Changed in mid-run: restart to compare.").size(12.0).color(theme.warning));
    }
}

/// Theory often speaks of something that happens once, such as a packet crossing a barrier, and a change comes too late.
fn needs_a_fresh_start(measurement: &Measurement) -> bool {
    measurement.is_retaken && measurement.settled && !measurement.agrees() && !measurement.theory.is_nan()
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

/// The difference from theory, or else why there is none to give.
fn difference(measurement: &Measurement, simulation: &Simulation) -> Result<String, String> {
    let &Measurement { measured, theory, allowed, settled, begins, .. } = measurement;
    let unit = simulation.setup().plan.units.of("time");
    match measured.map(|measured| measured - theory) {
        _ if theory.is_nan() => Err("no theory here".to_owned()),
        None if simulation.time() < begins => Err(format!("from t = {}", significant(begins * unit.factor, 3))),
        None => Err(if settled { "no reading" } else { "measuring" }.to_owned()),
        Some(off) if !settled && off.abs() > FAR_OFF * allowed => Err("so far".to_owned()),
        Some(off) if theory.abs() > 2.0 * allowed => Ok(percent(100.0 * off / theory.abs())),
        Some(off) => Ok(significant(off, 2)),
    }
}

fn row(ui: &mut Ui, measurement: &Measurement, simulation: &Simulation, color: Color32, theme: &Theme) {
    let verdict = match (measurement.agrees(), measurement.settled) {
        (true, _) => theme.good,
        (false, true) => theme.warning,
        (false, false) => theme.muted,
    };
    let size = 17.0 * squeeze(ui);
    let number = |text: String, color| RichText::new(text.replace('-', "−")).font(semibold(size)).color(color);
    let value = |value: Option<f64>, absent: &str| match value.filter(|value| !value.is_nan()) {
        Some(value) => number(significant(value, 4), color),
        None => number(absent.to_owned(), theme.muted),
    };
    ui.columns(3, |columns| {
        columns[0].label(value(measurement.measured, "…"));
        columns[1].label(value(Some(measurement.theory), "–"));
        match difference(measurement, simulation) {
            Ok(difference) => columns[2].label(number(difference, verdict)),
            Err(reason) => {
                columns[2].add_space(0.2 * size);
                columns[2].add(Label::new(RichText::new(reason).size(0.75 * size).color(theme.muted)).truncate())
            }
        };
    });
}
