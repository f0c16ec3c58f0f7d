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
    frames: f64,
    /// The counters when the present period began, and what they gained each second in the last one.
    start: Counters,
    rates: Counters,
    copy: CopyMeter,
    pub history: Frames,
}

#[derive(Default)]
struct Counters {
    time: f64,
    frames: f64,
    steps: f64,
    updates: f64,
    pass_seconds: BTreeMap<&'static str, f64>,
}

impl Counters {
    /// One that has gone back, as in a rewind, has no rate.
    fn rates_since(&self, start: &Self) -> Self {
        let rate = |now: f64, then: f64| (now - then).max(0.0) / (self.time - start.time);
        let then = |label| start.pass_seconds.get(label).copied().unwrap_or(0.0);
        Self {
            time: 1.0,
            frames: rate(self.frames, start.frames),
            steps: rate(self.steps, start.steps),
            updates: rate(self.updates, start.updates),
            pass_seconds: self.pass_seconds.iter().map(|(label, now)| (*label, rate(*now, then(label)))).collect(),
        }
    }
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

    /// The same figures, for the class's own window.
    pub fn show_to_class(&self, context: &egui::Context, simulation: &Simulation, theme: &Theme) {
        if self.is_open {
            let window = egui::Window::new("Timing").collapsible(false).resizable(false).default_width(320.0);
            window.anchor(Align2::RIGHT_TOP, [-6.0, 60.0]).show(context, |ui| self.contents(ui, simulation, theme));
        }
    }

    fn count(&mut self, time: f64, simulation: &Simulation) {
        self.frames += 1.0;
        if time - self.start.time < PERIOD {
            return;
        }
        let pass_seconds = simulation.pass_seconds().clone();
        let steps = simulation.step() as f64;
        let now = Counters { time, frames: self.frames, steps, updates: simulation.updates(), pass_seconds };
        self.rates = now.rates_since(&self.start);
        self.start = now;
    }

    fn contents(&self, ui: &mut Ui, simulation: &Simulation, theme: &Theme) {
        let plan = &simulation.setup().plan;
        ui.set_max_width(320.0);
        ui.label(simulation.gpu().description());
        let updates = format!("Updates a second ({}s)", plan.update_unit.replace("cg-", ""));
        let rates = [
            ("Frames a second", format!("{:.0}", self.rates.frames)),
            ("Steps a second", prefixed(self.rates.steps, "")),
            (&updates, prefixed(self.rates.updates, "")),
            ("Solver's GPU memory", prefixed(simulation.memory() as f64, "B")),
        ];
        table(ui, "rates", rates);
        caption(ui, "Memory traffic", theme);
        // For each second that the GPU spent on the solver.
        let busy: f64 = self.rates.pass_seconds.values().sum();
        let bandwidth = self.rates.updates * plan.bytes_an_update / if busy > 0.0 { busy } else { 1.0 };
        let share = match self.copy.rate() {
            Some(rate) => format!("{}% of {}", significant(100.0 * bandwidth / rate, 2), prefixed(rate, "B/s")),
            None if self.copy.is_done() => "needs timestamps".to_owned(),
            None => "measuring…".to_owned(),
        };
        let traffic = [
            ("Bytes an update", prefixed(plan.bytes_an_update, "B")),
            ("Bandwidth achieved", prefixed(bandwidth, "B/s")),
            ("Share of the copy rate", share),
        ];
        table(ui, "traffic", traffic);
        caption(ui, "Recent frames", theme);
        self.history.show(ui, theme);
        ui.add_space(6.0);
        if let Some((steps, timing)) =
            simulation.scheduler.pacer.last.as_ref().filter(|(_, timing)| timing.gpu.is_none())
        {
            ui.colored_label(theme.warning, "This adapter gives no GPU timestamps, so this is wall time.");
            table(ui, "wall", [(&*format!("Last batch, of {steps} steps"), milliseconds(timing.wall))]);
        } else {
            caption(ui, "GPU time a frame", theme);
            let passes = self.rates.pass_seconds.iter();
            table(ui, "passes", passes.map(|(label, seconds)| (*label, milliseconds(seconds / self.rates.frames))));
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
