//! The timing panel.

use std::collections::BTreeMap;

use egui::{Context, Grid, RichText, Ui};

use super::App;
use super::style::caption;
use crate::figure::Theme;
use crate::simulation::Simulation;
use crate::text::{prefixed, significant};

/// Rates are counted over this many seconds.
const PERIOD: f64 = 0.5;

#[derive(Default)]
pub struct TimingPanel {
    pub is_open: bool,
    /// The counters when the present period began, and the frames since.
    start: Counters,
    frames: u32,
    frames_a_second: f64,
    steps_a_second: f64,
    updates_a_second: f64,
    /// Seconds a frame, for each kernel.
    passes: Vec<(&'static str, f64)>,
}

#[derive(Default)]
struct Counters {
    time: f64,
    step: u64,
    updates: f64,
    pass_seconds: BTreeMap<&'static str, f64>,
}

impl App {
    pub(super) fn show_timing(&mut self, context: &Context) {
        self.timing.show(context, &self.simulation, &self.theme);
    }
}

impl TimingPanel {
    fn show(&mut self, context: &Context, simulation: &Simulation, theme: &Theme) {
        self.count(context.input(|input| input.time), simulation);
        let mut is_open = self.is_open;
        let window = egui::Window::new("Timing").open(&mut is_open).collapsible(false).resizable(false);
        window.default_pos([20.0, 64.0]).default_width(320.0).show(context, |ui| self.contents(ui, simulation, theme));
        self.is_open = is_open;
        if is_open {
            context.request_repaint_after_secs(PERIOD as f32);
        }
    }

    fn count(&mut self, time: f64, simulation: &Simulation) {
        self.frames += 1;
        let elapsed = time - self.start.time;
        if elapsed < PERIOD {
            return;
        }
        let now = Counters {
            time,
            step: simulation.step(),
            updates: simulation.updates(),
            pass_seconds: simulation.pass_seconds().clone(),
        };
        self.frames_a_second = f64::from(self.frames) / elapsed;
        self.steps_a_second = now.step.saturating_sub(self.start.step) as f64 / elapsed;
        self.updates_a_second = (now.updates - self.start.updates).max(0.0) / elapsed;
        let since = |label, seconds: f64| (seconds - self.start.pass_seconds.get(label).unwrap_or(&0.0)).max(0.0);
        self.passes = now
            .pass_seconds
            .iter()
            .map(|(label, &seconds)| (*label, since(label, seconds) / f64::from(self.frames)))
            .collect();
        (self.start, self.frames) = (now, 0);
    }

    fn contents(&self, ui: &mut Ui, simulation: &Simulation, theme: &Theme) {
        let plan = &simulation.setup().plan;
        let milliseconds = |seconds: f64| format!("{} ms", significant(1e3 * seconds, 3));
        let table = |ui: &mut Ui, id: &str, rows: Vec<(String, String)>| {
            Grid::new(id).min_col_width(150.0).min_row_height(18.0).spacing([20.0, 2.0]).show(ui, |ui| {
                for (name, value) in rows {
                    ui.label(RichText::new(name).weak());
                    ui.label(value);
                    ui.end_row();
                }
            });
        };
        ui.label(simulation.gpu().description());
        table(
            ui,
            "rates",
            vec![
                ("Frames a second".to_owned(), format!("{:.0}", self.frames_a_second)),
                ("Steps a second".to_owned(), prefixed(self.steps_a_second, "")),
                (
                    format!("Updates a second ({}s)", plan.update_unit.replace("cg-", "")),
                    prefixed(self.updates_a_second, ""),
                ),
                ("Solver's GPU memory".to_owned(), prefixed(simulation.memory() as f64, "B")),
            ],
        );
        ui.add_space(6.0);
        match simulation.last_timing() {
            Some((steps, timing)) if timing.gpu.is_none() => {
                ui.label(
                    RichText::new("This adapter gives no GPU timestamps, so this is wall time.").color(theme.warning),
                );
                table(ui, "wall", vec![(format!("Last batch, of {steps} steps"), milliseconds(timing.wall))]);
            }
            _ => {
                caption(ui, "GPU time a frame", theme);
                table(
                    ui,
                    "passes",
                    self.passes.iter().map(|(label, seconds)| ((*label).to_owned(), milliseconds(*seconds))).collect(),
                );
            }
        }
    }
}
