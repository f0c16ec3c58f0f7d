//! The potential on the GPU, at each of the times that a step needs.

use glam::IVec2;

use super::painter::{Paint, Painter};
use crate::error::Result;
use crate::gpu::{Buffer, Encoder, Gpu};
use crate::solvers::Clock;
use crate::solvers::nlse::formula::motion::Motion;
use crate::solvers::nlse::model::{Model, Term};

/// Where a potential moves is found for so many steps at a time.
const STRETCH: u64 = 64;

pub struct Potential {
    /// That of the potential, and with two components that of the coupling.
    painters: Vec<Painter>,
    /// Their mean height in each cell, and the share that they fill.
    pub walls: Buffer,
    /// Starts with 1 once a value has been found that is not a finite real number.
    pub fault: Buffer,
    /// Now; and if it moves, at the middle and the end of the next step.
    values: Vec<Buffer>,
    /// Each painter's, over the stretch of the last step.
    motions: Vec<Motion>,
}

impl Potential {
    /// Takes over the buffers of an `earlier` one. It holds nothing until [`Self::start`].
    pub fn new(gpu: &Gpu, model: &Model, earlier: Option<&Self>) -> Result<Self> {
        let mut values = earlier.map_or(Vec::new(), |earlier| earlier.values.clone());
        let times = if model.potential_moves() { 3 } else { 1 };
        let terms = &[Term::Potential, Term::Coupling][..1 + usize::from(model.is_spinor())];
        values.resize_with(times, || gpu.zeroed("potential", 4 * terms.len() as u64 * model.lattice.len()));
        let painter = |&term: &Term| Painter::new(gpu, model, model.term(term), Paint::Term(term));
        Ok(Self {
            painters: terms.iter().map(painter).collect::<Result<_>>()?,
            walls: gpu.upload("walls", model.walls.values()),
            fault: gpu.zeroed("fault in the potential", 8),
            values,
            motions: Vec::new(),
        })
    }

    pub fn start(&self, encoder: &mut Encoder, time: f64) -> Result<()> {
        self.paint(encoder, self.now(), time, &[])
    }

    /// With `motions`, it paints only what moves.
    fn paint(&self, encoder: &mut Encoder, values: &Buffer, time: f64, motions: &[Motion]) -> Result<()> {
        let buffers = [("painted", values), ("walls", &self.walls), ("fault", &self.fault)];
        let mut painters = self.painters.iter().enumerate();
        painters.try_for_each(|(number, painter)| painter.paint(encoder, &buffers, time, motions.get(number)))
    }

    pub fn now(&self) -> &Buffer {
        &self.values[0]
    }

    /// The first row in which the values of the last step differ, and the first past them.
    pub fn moving_rows(&self) -> IVec2 {
        let block = self.motions.first().and_then(|motion| motion.block);
        block.map_or(IVec2::ZERO, |block| IVec2::new(block.first.y as i32, block.last.y as i32 + 1))
    }

    /// Moves on by one step from `clock`, and returns the values at that step's start, middle and end.
    pub fn step(&mut self, encoder: &mut Encoder, clock: Clock) -> Result<[Buffer; 3]> {
        if self.values.len() > 1 {
            self.enter_stretch(encoder, clock)?;
        }
        for (values, steps) in self.values[1..].iter().zip([0.5, 1.0]) {
            self.paint(encoder, values, clock.time_after(steps), &self.motions)?;
        }
        let during = [0, 1, 2].map(|n| self.values[n % self.values.len()].clone());
        self.values.reverse();
        Ok(during)
    }

    /// Where it does not move, it keeps its value at the stretch's start. Stretches lie at fixed steps, so that a run
    /// that is resumed within one paints the same.
    fn enter_stretch(&mut self, encoder: &mut Encoder, clock: Clock) -> Result<()> {
        let past = (clock.step % STRETCH) as f64;
        let times = [clock.time_after(-past).max(clock.base_time), clock.time_after(STRETCH as f64 - past)];
        if self.motions.first().is_none_or(|motion| motion.times != times) {
            let motions: Vec<_> = self.painters.iter().map(|painter| painter.motion(times)).collect();
            self.values.iter().try_for_each(|values| self.paint(encoder, values, times[0], &[]))?;
            self.paint(encoder, self.now(), clock.time(), &motions)?;
            self.motions = motions;
        }
        Ok(())
    }
}
