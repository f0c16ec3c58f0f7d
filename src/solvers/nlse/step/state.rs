//! A condensate's buffers, and what is done to them besides stepping.

use std::cell::OnceCell;

use num_complex::{Complex32, Complex64};

use super::edges;
use super::equation::{self, Equation, node_groups};
use super::potential::Potential;
use crate::error::Result;
use crate::gpu::{Bindings, Buffer, Encoder, Gpu, Kernel, Shader, bindings};
use crate::ops::{Field, FieldKind, Reader, Reading, Weight};
use crate::solvers::nlse::imprint::Pattern;
use crate::solvers::nlse::model::Model;

pub struct State {
    /// The present state, then the one being written.
    pub psi: [Buffer; 2],
    pub potential: Potential,
    pub equation: Buffer,
    pub ratios: Buffer,
    /// Starts with the sum of |ψ|² that imaginary time holds to.
    pub held_norm: Buffer,
    /// The summary of |ψ|² and |ψ|⁴ that [`Self::sum_norm`] leaves.
    norm_sums: Buffer,
    /// Two more states, each made when it is first needed.
    trials: [OnceCell<Buffer>; 2],
    reader: Reader,
    norm_field: Field,
    imprinting: Kernel,
    rescaling: Kernel,
    taking_ratios: Kernel,
}

impl State {
    pub fn shaders() -> [Shader; 3] {
        ["IMPRINT", "RESCALE", "RATIOS"].map(|job| equation::shader("nlse/adjust").flag(job, true))
    }

    pub fn new(gpu: &Gpu, model: &Model, psi: &[Complex32]) -> Result<Self> {
        let [imprinting, rescaling, taking_ratios] =
            Self::shaders().map(|shader| gpu.kernel("Imprints and norm", &shader, "adjust"));
        let integrands = equation::shader("nlse/integrands");
        Ok(Self {
            psi: [gpu.upload("psi", psi), gpu.zeroed("psi", size_of_val(psi) as u64)],
            potential: Potential::new(gpu, model, None)?,
            equation: gpu.upload("equation", &[Equation::of(model)]),
            ratios: gpu.zeroed("edge ratios", 8 * edges::count(model.lattice.counts, model.grid.axes) as u64),
            held_norm: gpu.zeroed("held norm", 48),
            norm_sums: gpu.zeroed("norm sums", 48),
            trials: Default::default(),
            reader: Reader::new(gpu, "Imprints and norm")?,
            norm_field: Field::new("norm", "Norm", FieldKind::Signed, model.lattice.clone(), integrands),
            imprinting: imprinting?,
            rescaling: rescaling?,
            taking_ratios: taking_ratios?,
        })
    }

    /// All that a field of the present state may read.
    pub fn bindings(&self) -> Bindings {
        bindings(&[
            ("equation", &self.equation),
            ("psi", &self.psi[0]),
            ("potential", self.potential.now()),
            ("walls", &self.potential.walls),
            ("fault", &self.potential.fault),
            ("norm_sums", &self.norm_sums),
        ])
    }

    pub fn trial_state(&self, gpu: &Gpu, number: usize) -> &Buffer {
        self.trials[number].get_or_init(|| gpu.zeroed("trial psi", self.psi[0].size()))
    }

    pub fn sum_norm(&mut self, encoder: &mut Encoder) -> Result<()> {
        self.sum_into(encoder, &self.norm_sums.clone())
    }

    /// Makes the present norm the one that imaginary time holds to.
    pub fn hold_norm(&mut self, encoder: &mut Encoder) -> Result<()> {
        self.sum_into(encoder, &self.held_norm.clone())
    }

    pub fn restore_norm(&mut self, encoder: &mut Encoder) -> Result<()> {
        self.sum_norm(encoder).map(|()| self.adjust(encoder, &self.rescaling, &[("held_norm", &self.held_norm)]))
    }

    /// Takes the edges' ratios from ψ, and clears the edge nodes that are to be held at zero.
    pub fn take_ratios(&mut self, encoder: &mut Encoder) -> Result<()> {
        self.sum_norm(encoder).map(|()| self.adjust(encoder, &self.taking_ratios, &[("ratios", &self.ratios)]))
    }

    /// Puts the pattern on ψ, if there is one. The edges and the held norm then follow ψ, so that neither undoes it.
    pub fn imprint(&mut self, encoder: &mut Encoder, pattern: Option<Pattern>) -> Result<()> {
        if let Some(Pattern { addends, factors }) = pattern {
            let [addends, factors] = [addends, factors].map(|values| encoder.gpu().upload("imprint", &single(&values)));
            self.adjust(encoder, &self.imprinting, &[("addends", &addends), ("factors", &factors)]);
        }
        self.take_ratios(encoder)?;
        self.hold_norm(encoder)
    }

    fn sum_into(&mut self, encoder: &mut Encoder, sums: &Buffer) -> Result<()> {
        let buffers = self.bindings();
        self.reader.encode(encoder, (&self.norm_field, &buffers), &Reading::Summary(Weight::Plain), (sums).into())
    }

    fn adjust(&self, encoder: &mut Encoder, kernel: &Kernel, more: &[(&'static str, &Buffer)]) {
        let buffers = [self.bindings(), bindings(more)].concat();
        encoder.dispatch_on(kernel, &[0], &buffers, &buffers, node_groups(self.norm_field.lattice.len()));
    }
}

pub fn single(values: &[Complex64]) -> Vec<Complex32> {
    values.iter().map(|value| Complex32::new(value.re as f32, value.im as f32)).collect()
}
