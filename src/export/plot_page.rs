//! One plot as a figure of its own.

use egui::epaint::ClippedShape;

use super::offscreen::Offscreen;
use super::page::{Exhibit, PictureOptions};
use crate::error::{Error, Result};
use crate::figure::flow::{Flow, Part};
use crate::figure::plots::{self, Chart, Plot};
use crate::figure::theme::semibold;
use crate::figure::typeset::Block;
use crate::simulation::{Measurement, Simulation};
use crate::text::{plain, suggestion};

/// In points. Set in one column of a journal, its type is then about as large as a caption's.
pub const PAGE: [f32; 2] = [450.0, 300.0];
const MARGIN: f32 = 10.0;

pub struct PlotChoice {
    /// What `--plot` calls it. No two of a run's plots share it.
    pub name: String,
    /// What it shows, in plain text.
    pub title: String,
}

/// A probe may have several plots, and the later ones are numbered.
fn choices<'a>(plots: impl Iterator<Item = &'a Plot>) -> Vec<PlotChoice> {
    let mut choices: Vec<PlotChoice> = Vec::new();
    for plot in plots {
        let stem = plain(&plot.name);
        let mut names = std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem}-{number}")));
        let name = names.find(|name| choices.iter().all(|other| other.name != *name)).unwrap_or_default();
        choices.push(PlotChoice { name, title: format!("{} against {}", plain(&plot.title), plain(&plot.x_label)) });
    }
    choices
}

pub fn plot_choices(simulation: &Simulation, measurements: &[Measurement]) -> Vec<PlotChoice> {
    choices(plots::all(simulation, measurements).iter())
}

fn find(choices: &[PlotChoice], name: &str) -> Result<usize> {
    let names = || choices.iter().map(|choice| choice.name.as_str());
    let found = names().position(|known| known == name);
    found.or_else(|| names().position(|known| known.to_lowercase() == name.to_lowercase())).ok_or_else(|| {
        let hint = if choices.is_empty() { "; this scene has no plots".to_owned() } else { suggestion(name, names()) };
        Error::input(format!("no plot is called \"{name}\"{hint}"))
    })
}

pub fn refuse_unknown_plot(simulation: &mut Simulation, name: &str) -> Result<()> {
    let measurements = simulation.measurements();
    find(&plot_choices(simulation, &measurements), name).map(drop)
}

/// A fork's two runs lie over each other.
pub fn compose(
    page: &mut Offscreen,
    runs: &mut [Exhibit<'_>],
    name: &str,
    options: &PictureOptions,
) -> Result<Vec<ClippedShape>> {
    let measurements: Vec<_> = runs.iter_mut().map(|run| run.simulation.measurements()).collect();
    let names: Vec<_> = runs.iter().map(|run| run.name).collect();
    let runs: Vec<_> = (runs.iter().zip(&measurements))
        .map(|(run, measurements)| plots::Run { simulation: run.simulation, measurements })
        .collect();
    let stacks = plots::stacks(&runs, false);
    let stack = &stacks[find(&choices(stacks.iter().map(|stack| &stack[0].1)), name)?];
    page.compose(|ui| {
        let mut rect = ui.max_rect().shrink(MARGIN);
        if names.len() > 1 {
            let mut legend = Flow::default();
            for (number, name) in names.iter().enumerate() {
                let color = options.theme.series(number);
                legend.push([Part::Text(Block::new(ui.ctx(), name, semibold(13.0), color, rect.width()))]);
            }
            legend.show(ui, rect.min, rect.width());
            rect.min.y += legend.size(rect.width()).y + 2.0;
        }
        Chart::new(ui.ctx(), stack, &runs, rect.width(), &options.theme).roomy().show(ui, rect, &options.theme);
        Ok(())
    })
}
