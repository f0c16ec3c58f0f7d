//! What the front ends show of a run.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DVec2;

use super::ranges::{self, Stretch};
use super::{History, Setup, Simulation};
use crate::error::Result;
use crate::gpu::{Bindings, Encoder, Gpu};
use crate::ops::Field;
use crate::scene::Attachments;
use crate::scene::common::time::AtEnd;
use crate::solvers::{Ladder, Mark, Role, View};

/// A screen is never scaled to less than this share of its field's first range, so that it is dark until light arrives.
const FAINTEST_PATTERN: f64 = 0.1;

impl Simulation {
    pub(crate) fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    pub(crate) fn setup(&self) -> &Arc<Setup> {
        &self.setup
    }

    pub(crate) fn history(&self) -> &History {
        &self.history
    }

    /// What the solver adds to each picture of the box.
    pub(crate) fn marks(&self) -> Vec<Mark> {
        self.scheduler.solver.marks()
    }

    /// The time at which the window holds or loops, if it does. Like a measure's, it counts from the last change.
    pub(crate) fn finale(&self) -> Option<f64> {
        self.setup.end.filter(|_| self.setup.at_end != AtEnd::Continue).map(|end| self.epoch + end)
    }

    pub(crate) fn preparation(&self) -> Option<f32> {
        self.scheduler.preparation
    }

    /// The files that the scene reads, as this run read them.
    pub(crate) fn attachments(&self) -> Attachments {
        self.scheduler.solver.attachments()
    }

    pub(crate) fn memory(&self) -> u64 {
        self.gpu.memory()
    }

    /// GPU seconds by kernel, over the steps taken while `times_each_pass` was on.
    pub(crate) fn pass_seconds(&self) -> &BTreeMap<&'static str, f64> {
        &self.scheduler.pacer.pass_seconds
    }

    pub(crate) fn view(&self) -> &View {
        &self.setup.plan.views[self.view]
    }

    /// Shows the view of that name, or the opening one if there is none.
    pub(crate) fn show(&mut self, name: &str) {
        self.view = self.setup.plan.views.iter().position(|view| view.name == name).unwrap_or(self.setup.opening_view);
        self.scheduler.last_survey = None;
    }

    pub(crate) fn show_next(&mut self) {
        self.view = (self.view + 1) % self.setup.plan.views.len();
        self.scheduler.last_survey = None;
    }

    /// The range of one of the scales of one of the view's panels.
    pub(crate) fn range(&self, panel: usize, role: Role) -> [f64; 2] {
        let own = &self.view().panels[panel];
        if let Some(ladder) =
            self.ladder().filter(|_| role == Role::Backdrop && own.chart.is_some() && own.scale(role).grows)
        {
            return ladder.range;
        }
        let zoomed = self.scheduler.stretch.filter(|_| role == Role::Values);
        let zoomed = zoomed.and_then(|_| self.ranges.zoomed(self.view(), panel));
        zoomed.unwrap_or_else(|| self.ranges.get(self.view(), panel, role))
    }

    /// Fits the graphs to the part that is on show, from the next survey on. Returns whether that part is a new one.
    pub(crate) fn zoom_graphs(&mut self, stretch: Option<Stretch>) -> bool {
        let stretch = stretch.filter(|_| self.view().panels.iter().any(ranges::rescales));
        let is_new = std::mem::replace(&mut self.scheduler.stretch, stretch) != stretch;
        if is_new {
            self.scheduler.last_survey = None;
        }
        is_new
    }

    /// Where a panel's level line lies on its backdrop's scale, if there is anything to have a level.
    pub(crate) fn level(&self, panel: usize) -> Option<f64> {
        self.ranges.level(self.view(), panel)
    }

    /// The mean and the standard deviation that a panel's bracket shows.
    pub(crate) fn spread(&self, panel: usize) -> Option<[f64; 2]> {
        self.ranges.spread(self.view(), panel)
    }

    pub(crate) fn ladder(&self) -> Option<Arc<Ladder>> {
        self.scheduler.solver.ladder()
    }

    /// What falls on each point of a probe that is a screen, from 0 to 1.
    pub(crate) fn pattern(&self, probe: usize) -> Vec<f64> {
        let own = &self.setup.probes[probe];
        let views = self.setup.plan.views.iter().flat_map(|view| view.panels.first());
        let mut alike = views.filter(|panel| panel.layers[0].field.name == own.readings[0].0.name);
        let faint = alike.next().map_or(f64::MIN_POSITIVE, |panel| FAINTEST_PATTERN * panel.values.start[1]);
        let profile = self.history.profiles.get(probe).map_or(&[][..], Vec::as_slice);
        let brightest = ranges::brightest(profile).max(self.ranges.screen(&own.name)).max(faint);
        profile.iter().map(|[_, value]| value.abs() / brightest).collect()
    }

    /// Passes on a click at `centre` in one of the view's panels.
    pub(crate) fn pick(&mut self, panel: usize, centre: DVec2, radius: DVec2) -> Result<()> {
        let mut encoder = Encoder::new(&self.gpu);
        for layer in &self.setup.plan.views[self.view].panels[panel].layers {
            self.scheduler.solver.pick(&mut encoder, &layer.field, centre, radius)?;
        }
        encoder.submit();
        Ok(())
    }

    /// The buffers to draw a field from. They swap as the solver steps, so ask each frame.
    pub(crate) fn field_buffers(&mut self, encoder: &mut Encoder, field: &Field) -> Result<Bindings> {
        encoder.on_account_of(&self.gpu, |encoder| self.scheduler.solver.field_buffers(encoder, field))
    }
}
