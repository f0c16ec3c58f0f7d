//! The timing panel.

mod frames;

use std::collections::BTreeMap;

use egui::{Align2, Painter, Rect, ScrollArea, Ui};

use super::style::caption;
use crate::figure::Theme;
use crate::lab::bench::CopyMeter;
use crate::session::Session;
use crate::simulation::Simulation;
use crate::text::{prefixed, significant};
use frames::{Frames, grid, milliseconds};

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

impl TimingPanel {
    /// Call before the stage is drawn, and `show` after. It is timed if the panel is open.
    pub fn begin(&mut self, painter: &Painter, session: &mut Session) {
        if self.is_open {
            session.report(self.copy.keep_up(session.simulation().gpu()));
            self.history.begin(session.simulation().gpu(), painter);
        } else {
            self.history = Frames::default();
        }
    }

    /// It opens over the settings, so that the picture and a cue's words stay in view.
    pub fn show(&mut self, painter: &Painter, room: Rect, simulation: &Simulation, theme: &Theme) {
        if self.is_open {
            self.history.end(simulation, painter);
        }
        let context = painter.ctx();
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
        let passes = now.pass_seconds.iter();
        self.passes =
            passes.map(|(label, &seconds)| (*label, since(label, seconds) / f64::from(self.frames))).collect();
        let busy = self.passes.iter().map(|(_, seconds)| seconds).sum::<f64>() * self.frames_a_second;
        let bytes = self.updates_a_second * simulation.setup().plan.bytes_an_update;
        self.bytes_a_second = if busy > 0.0 { bytes / busy } else { bytes };
        (self.start, self.frames) = (now, 0);
    }

    fn contents(&self, ui: &mut Ui, simulation: &Simulation, theme: &Theme) {
        let plan = &simulation.setup().plan;
        ui.set_max_width(320.0);
        ui.label(simulation.gpu().description());
        let updates = format!("Updates a second ({}s)", plan.update_unit.replace("cg-", ""));
        let rates = [
            ("Frames a second", format!("{:.0}", self.frames_a_second)),
            ("Steps a second", prefixed(self.steps_a_second, "")),
            (&updates, prefixed(self.updates_a_second, "")),
            ("Solver's GPU memory", prefixed(simulation.memory() as f64, "B")),
        ];
        table(ui, "rates", rates);
        caption(ui, "Memory traffic", theme);
        let share = match self.copy.rate() {
            Some(rate) => {
                format!("{}% of {}", significant(100.0 * self.bytes_a_second / rate, 2), prefixed(rate, "B/s"))
            }
            None if self.copy.is_done() => "needs timestamps".to_owned(),
            None => "measuring…".to_owned(),
        };
        let traffic = [
            ("Bytes an update", prefixed(plan.bytes_an_update, "B")),
            ("Bandwidth achieved", prefixed(self.bytes_a_second, "B/s")),
            ("Share of the copy rate", share),
        ];
        table(ui, "traffic", traffic);
        caption(ui, "Recent frames", theme);
        self.history.show(ui, theme);
        ui.add_space(6.0);
        if let Some((steps, timing)) = simulation.last_timing().filter(|(_, timing)| timing.gpu.is_none()) {
            ui.colored_label(theme.warning, "This adapter gives no GPU timestamps, so this is wall time.");
            table(ui, "wall", [(&*format!("Last batch, of {steps} steps"), milliseconds(timing.wall))]);
        } else {
            caption(ui, "GPU time a frame", theme);
            table(ui, "passes", self.passes.iter().map(|(label, seconds)| (*label, milliseconds(*seconds))));
        }
    }
}

fn table<'a>(ui: &mut Ui, id: &str, rows: impl IntoIterator<Item = (&'a str, String)>) {
    grid(id).show(ui, |ui| {
        for (name, value) in rows {
            ui.weak(name);
            ui.label(value);
            ui.end_row();
        }
    });
    ui.add_space(6.0);
}
