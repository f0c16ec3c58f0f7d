//! A measure as on a blackboard: the formula, the formula with its numbers, and what was measured.

use egui::{Align2, Color32, Context, FontId};
use itertools::Itertools;

use crate::figure::flow::{Flow, Part};
use crate::figure::plots::Run;
use crate::figure::typeset::Block;
use crate::figure::{Theme, theme::semibold};
use crate::simulation::{Measurement, Simulation};
use crate::text::number;

const CAPTION_FONT: FontId = FontId::proportional(12.0);
const FORMULA_FONT: FontId = FontId::proportional(13.0);
const BETWEEN_FORMULAS: f32 = 5.0;
const NUMBER_SIZE: f32 = 14.5;
const CAPTION_WIDTH: f32 = 62.0;
const NUMBER_WIDTH: f32 = 66.0;

/// The parts of one measure's card.
pub struct Sheet {
    pub name: String,
    pub heading: Flow,
    /// The formula and then its numbers, of those that there are.
    pub working: Vec<Flow>,
    pub readings: Flow,
}

pub struct Writer<'a> {
    pub context: &'a Context,
    pub width: f32,
    pub theme: &'a Theme,
    /// Whether it gives only what was measured, as in an exercise.
    pub hides_theory: bool,
}

impl Writer<'_> {
    /// With several runs, each has its numbers in the colour of its curves.
    pub fn sheets(&self, runs: &[Run<'_>]) -> Vec<Sheet> {
        let names = runs
            .iter()
            .flat_map(|run| run.measurements)
            .filter(|taken| !taken.is_hidden)
            .map(|measurement| &measurement.name)
            .unique();
        names.map(|name| self.sheet(name, runs)).collect()
    }

    fn sheet(&self, name: &str, runs: &[Run<'_>]) -> Sheet {
        let theme = self.theme;
        let mut taken = Vec::new();
        for (number, run) in runs.iter().enumerate() {
            let color = if runs.len() == 1 { theme.text } else { theme.series(number) };
            let own = run.measurements.iter().filter(|measurement| measurement.name == name);
            taken.extend(own.map(|measurement| (measurement, run.simulation, color)));
        }
        let mut working = Vec::new();
        if let Some(&(_, simulation, color)) = taken.last() {
            let measure = simulation.setup().measures.iter().find(|measure| measure.name == name);
            let lines = measure.into_iter().flat_map(|measure| &measure.working).zip([theme.text, color]);
            working.extend(lines.map(|(forms, color)| self.formula(forms, color)));
        }

        let mut readings = Flow::default();
        for (row, caption) in ["Theory", "Measured", "Difference"].into_iter().enumerate() {
            let caption = Part::Cell(
                Block::line(self.context, caption, CAPTION_FONT, theme.muted),
                CAPTION_WIDTH,
                Align2::LEFT_CENTER,
            );
            if row != 1 && self.hides_theory {
                continue;
            }
            let values = taken.iter().map(|&(measurement, simulation, color)| match row {
                0 => (theory(measurement), color),
                1 => (measured(measurement, simulation), color),
                _ => (difference(measurement), if measurement.agrees() { theme.good } else { theme.warning }),
            });
            // Words that stand in for both runs' numbers are said once.
            let values = values.dedup_by(|a, b| a.0.is_err() && a.0 == b.0);
            let cells = values.map(|(value, color)| self.cell(value, color)).collect_vec();
            let mut line = Flow::default();
            line.push_together([caption], cells, self.width);
            if row == 0 || taken.len() > 1 || self.hides_theory {
                readings.append(line.on_new_row());
            } else {
                readings.append(&line);
            }
        }
        if let Some(key) =
            taken.iter().find_map(|(measurement, ..)| measurement.withdrawn_by.as_ref()).filter(|_| !self.hides_theory)
        {
            readings.append(&self.text(
                &format!("Theory does not cover the edit to {key}."),
                CAPTION_FONT,
                theme.muted,
            ));
        }
        if taken.iter().any(|(measurement, ..)| needs_a_fresh_start(measurement)) {
            readings.append(&self.text("Changed in mid-run: restart to compare.", CAPTION_FONT, theme.warning));
        }
        Sheet { name: name.to_owned(), heading: self.text(name, semibold(13.0), theme.text), working, readings }
    }

    pub fn text(&self, text: &str, font: FontId, color: Color32) -> Flow {
        let mut flow = Flow::default();
        flow.push_row([Part::Text(Block::new(self.context, text, font, color, self.width))]);
        flow
    }

    /// The first of its `forms` that fits at full size, or else the last.
    pub fn formula(&self, forms: &[String], color: Color32) -> Flow {
        let blocks = forms.iter().map(|text| Block::new(self.context, text, FORMULA_FONT, color, self.width));
        let mut flow = Flow::default();
        if let Some(mut block) = blocks.find_or_last(|block| !block.is_shrunk) {
            block.pad_to_height(block.size.y + BETWEEN_FORMULAS);
            flow.push_row([Part::Text(block)]);
        }
        flow
    }

    /// A number, or else the words that stand in for it.
    fn cell(&self, value: Result<String, String>, color: Color32) -> Part {
        let mut block = match value {
            Ok(number) => Block::line(self.context, &number, semibold(NUMBER_SIZE), color),
            Err(reason) => Block::line(self.context, &reason, CAPTION_FONT, self.theme.muted),
        };
        let height = self.context.fonts_mut(|fonts| fonts.row_height(&semibold(NUMBER_SIZE)));
        block.pad_to_height(height);
        Part::Cell(block, NUMBER_WIDTH, Align2::LEFT_CENTER)
    }
}

/// Theory often speaks of something that happens once, such as a packet crossing a barrier, and a change comes too late.
fn needs_a_fresh_start(measurement: &Measurement) -> bool {
    measurement.is_retaken && measurement.settled && !measurement.agrees() && !measurement.theory.is_nan()
}

fn theory(measurement: &Measurement) -> Result<String, String> {
    if measurement.theory.is_nan() {
        Err("no theory here".to_owned())
    } else {
        Ok(measurement.unit.typeset(measurement.theory, 4))
    }
}

fn measured(measurement: &Measurement, simulation: &Simulation) -> Result<String, String> {
    let time = simulation.setup().plan.units.of("time");
    match measurement.telling() {
        Some(value) => Ok(measurement.unit.typeset(value, 4)),
        None if simulation.time() < measurement.begins => {
            let symbol = if time.symbol.is_empty() { "$t$ = " } else { "" };
            Err(format!("due at {symbol}{}", time.typeset(measurement.begins, 3)))
        }
        None => Err(if measurement.settled { "no reading" } else { "settling" }.to_owned()),
    }
}

fn difference(measurement: &Measurement) -> Result<String, String> {
    let &Measurement { theory, allowed, .. } = measurement;
    let off = measurement.telling().map(|measured| measured - theory).filter(|off| !off.is_nan()).ok_or("–")?;
    let percent = 100.0 * off / theory.abs();
    let sign = if off < 0.0 { '−' } else { '+' };
    Ok(match percent.abs() {
        _ if theory.abs() <= 2.0 * allowed => measurement.unit.typeset(off, 2),
        ..0.005 => "0.00%".to_owned(),
        size @ ..10.0 => format!("{sign}{size:.2}%"),
        size => format!("{sign}{}%", number(size, 3)),
    })
}
