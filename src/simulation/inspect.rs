//! Reads the fields on show at one point, without waiting for the GPU.

use std::rc::Rc;

use glam::{DVec3, Vec4};

use super::probe::scalar;
use super::{Setup, Simulation};
use crate::error::Result;
use crate::gpu::{Buffer, Encoder, Readback};
use crate::ops::{Field, FieldKind, Reader, Reading};

/// More curves than this are not read.
const MOST_FIELDS: usize = 8;

/// What was asked, and of which state.
struct Question {
    setup: Rc<Setup>,
    step: u64,
    view: String,
    panel: usize,
    point: DVec3,
}

impl PartialEq for Question {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.setup, &other.setup)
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
    reader: Option<(Reader, Buffer)>,
    asked: Option<Question>,
    pending: Option<(Vec<Field>, Readback)>,
    latest: Vec<Inspected>,
}

impl Inspector {
    /// The latest values from one of the view's panels. They lag a frame or two behind `point`.
    pub fn read(&mut self, simulation: &mut Simulation, panel: usize, point: DVec3) -> Result<&[Inspected]> {
        let (gpu, setup) = (simulation.gpu().clone(), simulation.setup().clone());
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
        let mut fields: Vec<Field> =
            simulation.view().panels[panel].layers.iter().map(|layer| layer.field.clone()).collect();
        fields.retain(|field| !matches!(field.kind, FieldKind::Matter | FieldKind::Points));
        fields.truncate(MOST_FIELDS);
        self.asked = Some(question);
        let (reader, results) = match &mut self.reader {
            Some(made) => made,
            unmade => {
                unmade.insert((Reader::new(&gpu, "Pointer")?, gpu.zeroed("under the pointer", 16 * MOST_FIELDS as u64)))
            }
        };
        let (mut encoder, reading) = (Encoder::new(&gpu), Reading::Line { from: point, to: point, count: 1 });
        for (slot, field) in (0..).zip(&fields) {
            let buffers = simulation.field_buffers(&mut encoder, field)?;
            reader.encode(&mut encoder, (field, &buffers), &reading, (results, slot))?;
        }
        self.pending = Some((fields, encoder.read(results, results.size())));
        encoder.submit();
        Ok(&self.latest)
    }

    /// Whether an answer is on its way.
    pub fn is_busy(&self) -> bool {
        self.pending.is_some()
    }

    /// Drops what was read, once the pointer has left.
    pub fn forget(&mut self) {
        *self = Self { reader: self.reader.take(), ..Self::default() };
    }
}

/// A complex field is read as it is shown: by density and phase.
fn values(setup: &Setup, field: &Field, slot: Vec4) -> Vec<Inspected> {
    let (unit, value) = (setup.plan.units.of(&field.name), scalar(field.kind, slot));
    let plain = |label: &str, value| Inspected { label: label.to_owned(), value, unit: "" };
    match field.kind {
        FieldKind::Complex => vec![plain("Density", slot.z.into()), plain("Phase", scalar(FieldKind::Phase, slot))],
        _ => vec![Inspected { label: field.label.clone(), value: value * unit.factor, unit: unit.symbol }],
    }
}
