//! The potential on the GPU, at each of the times that a step needs.

use super::painter::{Paint, Painter};
use crate::error::Result;
use crate::gpu::{Buffer, Encoder, Gpu};
use crate::solvers::Clock;
use crate::solvers::nlse::model::Model;

pub struct Potential {
    painter: Painter,
    /// Their mean height in each cell, and the share that they fill.
    pub walls: Buffer,
    /// Starts with 1 once a value has been found that is not a finite real number.
    pub fault: Buffer,
    /// Now; and if it moves, at the middle and the end of the next step.
    values: Vec<Buffer>,
}

impl Potential {
    /// Takes over the buffers of an `earlier` one. It holds nothing until [`Self::start`].
    pub fn new(gpu: &Gpu, model: &Model, earlier: Option<&Self>) -> Result<Self> {
        let mut values = earlier.map_or(Vec::new(), |earlier| earlier.values.clone());
        let times = if model.potential_moves() { 3 } else { 1 };
        values.resize_with(times, || gpu.zeroed("potential", 4 * model.lattice.len()));
        Ok(Self {
            painter: Painter::new(gpu, model, &model.potential, Paint::Potential)?,
            walls: gpu.upload("walls", model.walls.values()),
            fault: gpu.zeroed("fault in the potential", 8),
            values,
        })
    }

    pub fn start(&self, encoder: &mut Encoder, time: f64) -> Result<()> {
        self.paint(encoder, self.now(), time)
    }

    fn paint(&self, encoder: &mut Encoder, values: &Buffer, time: f64) -> Result<()> {
        self.painter.paint(encoder, &[("painted", values), ("walls", &self.walls), ("fault", &self.fault)], time)
    }

    pub fn now(&self) -> &Buffer {
        &self.values[0]
    }

    /// Moves on by one step from `clock`, and returns the values at that step's start, middle and end.
    pub fn step(&mut self, encoder: &mut Encoder, clock: Clock) -> Result<[Buffer; 3]> {
        for (values, steps) in self.values[1..].iter().zip([0.5, 1.0]) {
            self.paint(encoder, values, clock.time_after(steps))?;
        }
        let during = [0, 1, 2].map(|n| self.values[n % self.values.len()].clone());
        self.values.reverse();
        Ok(during)
    }
}
