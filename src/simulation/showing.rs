//! What the front ends show of a run.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DVec2;

use super::{History, Setup, Simulation};
use crate::error::Result;
use crate::gpu::{Bindings, Encoder, Gpu};
use crate::ops::Field;
use crate::scene::Attachments;
use crate::solvers::{Role, View};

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
        self.ranges.get(self.view(), panel, role)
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
