//! Reads the fields on show at one point, without waiting for the GPU.

use std::sync::Arc;

use glam::{DVec3, Vec4};

use super::probe::scalar;
use super::readings::Readings;
use super::{Setup, Simulation};
use crate::error::Result;
use crate::gpu::{Encoder, Readback};
use crate::ops::{Field, FieldKind, Reading};
use crate::solvers::Style;

/// More curves than this are not read.
const MOST_FIELDS: usize = 8;

/// What was asked, and of which state.
struct Question {
    setup: Arc<Setup>,
    step: u64,
    view: String,
    panel: usize,
    point: DVec3,
}

impl PartialEq for Question {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.setup, &other.setup)
            && (self.step, &self.view, self.panel, self.point) == (other.step, &other.view, other.panel, other.point)
    }
}

/// A value in the unit that is named.
pub struct Inspected {
    pub label: String,
    pub value: f64,
    pub unit: &'static str,
}

#[derive(Default)]
pub struct Inspector {
    readings: Option<Readings>,
    is_compiling: bool,
    asked: Option<Question>,
    pending: Option<(Vec<Field>, Readback)>,
    latest: Vec<Inspected>,
}

impl Inspector {
    /// The latest values from one of the view's panels. They lag a frame or two behind `point`.
    pub fn read(&mut self, simulation: &mut Simulation, panel: usize, point: DVec3) -> Result<&[Inspected]> {
        let gpu = simulation.gpu().clone();
        let setup = simulation.setup().clone();
        if let Some((fields, readback)) = self.pending.take_if(|(_, readback)| readback.is_ready()) {
            let slots: Vec<Vec4> = readback.take(&gpu)?;
            self.latest = fields.iter().zip(slots).flat_map(|(field, slot)| values(&setup, field, slot)).collect();
        }
        let question = Question { setup, step: simulation.step(), view: simulation.view().name.clone(), panel, point };
        if self.asked.as_ref().is_some_and(|asked| (&asked.view, asked.panel) != (&question.view, panel)) {
            self.forget();
        }
        if self.pending.is_some() || self.asked.as_ref() == Some(&question) {
            return Ok(&self.latest);
        }
        let layers = &simulation.view().panels[panel].layers;
        let mut fields: Vec<Field> = layers
            .iter()
            .filter(|layer| {
                !matches!(layer.style, Style::Level | Style::Spread | Style::Crests | Style::Contours | Style::Charge)
            })
            .map(|layer| layer.field.clone())
            .collect();
        fields.retain(|field| !matches!(field.kind, FieldKind::Matter | FieldKind::Points));
        fields.truncate(MOST_FIELDS);
        let readings = match &mut self.readings {
            Some(made) => made,
            unmade => unmade.insert(Readings::new(&gpu)?),
        };
        let reading = Reading::Line { from: point, to: point, count: 1 };
        fields.iter().try_for_each(|field| readings.compile(&gpu, field, &reading))?;
        self.is_compiling = gpu.is_compiling();
        if self.is_compiling {
            return Ok(&self.latest);
        }
        let mut encoder = Encoder::new(&gpu);
        let solver = &mut *simulation.scheduler.solver;
        fields.iter().try_for_each(|field| readings.take(&mut encoder, solver, (field, &reading)))?;
        self.asked = Some(question);
        self.pending = Some((fields, readings.send(&mut encoder)));
        encoder.submit();
        Ok(&self.latest)
    }

    /// Whether an answer is on its way.
    pub fn is_busy(&self) -> bool {
        self.pending.is_some() || self.is_compiling
    }

    /// Drops what was read, once the pointer has left.
    pub fn forget(&mut self) {
        *self = Self { readings: self.readings.take(), ..Self::default() };
    }
}

/// A complex field is read as it is shown: by density and phase.
fn values(setup: &Setup, field: &Field, slot: Vec4) -> Vec<Inspected> {
    let unit = setup.plan.units.of(&field.name);
    let value = scalar(field.kind, slot);
    let label = field.label.trim_start_matches("Lines of ");
    let plain = |label: &str, value| Inspected { label: label.to_owned(), value, unit: "" };
    match field.kind {
        FieldKind::Complex => vec![plain("Density", slot.z.into()), plain("Phase", scalar(FieldKind::Phase, slot))],
        _ => vec![Inspected { label: label.to_owned(), value: value * unit.factor, unit: unit.symbol }],
    }
}
