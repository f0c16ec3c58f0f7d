//! The timing panel.

mod frames;

use std::collections::BTreeMap;

use egui::{Align2, Context, Grid, Rect, RichText, ScrollArea, Ui};

use super::style::caption;
use super::{Action, App};
use crate::figure::Theme;
use crate::lab::bench::CopyMeter;
use crate::simulation::Simulation;
use crate::text::{prefixed, significant};
use frames::Frames;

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
    /// For each second that the GPU spent on the solver.
    bytes_a_second: f64,
    copy: CopyMeter,
    pub history: Frames,
}

#[derive(Default)]
struct Counters {
    time: f64,
    step: u64,
    updates: f64,
    pass_seconds: BTreeMap<&'static str, f64>,
}

impl App {
    /// Shows the stage, timing that if the panel is open.
    pub(super) fn timed_stage(&mut self, ui: &mut Ui, actions: &mut Vec<Action>) {
        self.lab.leave();
        let (gpu, painter, room) =
            (self.simulation.gpu().clone(), ui.painter().clone(), ui.available_rect_before_wrap());
        if self.timing.is_open {
            let measured = self.timing.copy.keep_up(&gpu);
            self.report(measured);
            self.timing.history.begin(&gpu, &painter);
            self.stage(ui, actions);
            self.timing.history.end(&self.simulation, &painter);
        } else {
            self.timing.history = Frames::default();
            self.stage(ui, actions);
        }
        self.timing.show(ui.ctx(), room, &self.simulation, &self.theme);
    }
}

impl TimingPanel {
    /// It opens over the settings, so that the picture and a cue's words stay in view.
    fn show(&mut self, context: &Context, room: Rect, simulation: &Simulation, theme: &Theme) {
        self.count(context.input(|input| input.time), simulation);
        let mut is_open = self.is_open;
        let window = egui::Window::new("Timing").open(&mut is_open).collapsible(false).resizable(false);
        let window = window.pivot(Align2::RIGHT_TOP).default_pos(room.right_top()).constrain_to(room);
        window.default_width(320.0).show(context, |ui| {
            // Less its title and margins.
            let height = (room.height() - 84.0).max(60.0);
            let scroll = ScrollArea::vertical().max_height(height).min_scrolled_height(height);
            scroll.show(ui, |ui| self.contents(ui, simulation, theme));
        });
        self.is_open = is_open;
        if is_open {
            context.request_repaint_after_secs(if self.copy.is_done() { PERIOD as f32 } else { 0.0 });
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
        let busy = self.passes.iter().map(|(_, seconds)| seconds).sum::<f64>() * self.frames_a_second;
        let bytes = self.updates_a_second * simulation.setup().plan.bytes_an_update;
        self.bytes_a_second = if busy > 0.0 { bytes / busy } else { bytes };
        (self.start, self.frames) = (now, 0);
    }

    fn bandwidth(&self) -> Vec<(String, String)> {
        let achieved = prefixed(self.bytes_a_second, "B/s");
        let share = match self.copy.rate() {
            Some(rate) => {
                format!("{}% of {}", significant(100.0 * self.bytes_a_second / rate, 2), prefixed(rate, "B/s"))
            }
            None if self.copy.is_done() => "needs timestamps".to_owned(),
            None => "measuring…".to_owned(),
        };
        vec![("Bandwidth achieved".to_owned(), achieved), ("Share of the copy rate".to_owned(), share)]
    }

    fn contents(&self, ui: &mut Ui, simulation: &Simulation, theme: &Theme) {
        let plan = &simulation.setup().plan;
        let table = |ui: &mut Ui, id: &str, rows: Vec<(String, String)>| {
            Grid::new(id).min_col_width(150.0).min_row_height(18.0).spacing([20.0, 2.0]).show(ui, |ui| {
                for (name, value) in rows {
                    ui.label(RichText::new(name).weak());
                    ui.label(value);
                    ui.end_row();
                }
            });
        };
        ui.set_max_width(320.0);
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
        caption(ui, "Memory traffic", theme);
        let each = vec![("Bytes an update".to_owned(), prefixed(plan.bytes_an_update, "B"))];
        table(ui, "traffic", [each, self.bandwidth()].concat());
        ui.add_space(6.0);
        caption(ui, "Recent frames", theme);
        self.history.show(ui, theme);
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

fn milliseconds(seconds: f64) -> String {
    format!("{} ms", significant(1e3 * seconds, 3))
}
