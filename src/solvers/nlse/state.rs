//! A condensate's buffers, and what is done to them besides stepping.

use num_complex::{Complex32, Complex64};

use super::imprint::Pattern;
use super::medium::{self, Medium, node_groups};
use super::model::Model;
use super::potential::Potential;
use super::{edges, fields};
use crate::error::Result;
use crate::gpu::{Buffer, Encoder, Gpu, Kernel, Shader};
use crate::ops::{Field, Reader, Reading, Weight};

pub struct State {
    /// The present state, then the one being written.
    pub psi: [Buffer; 2],
    pub potential: Potential,
    pub medium: Buffer,
    pub ratios: Buffer,
    /// The summary of |ψ|² and |ψ|⁴ that [`Self::sum_norm`] leaves.
    pub sums: Buffer,
    /// Starts with the sum of |ψ|² that imaginary time holds to.
    pub held_norm: Buffer,
    /// Two more states, each made when it is first needed.
    trials: [Option<Buffer>; 2],
    reader: Reader,
    norm_field: Field,
    imprinting: Kernel,
    rescaling: Kernel,
    taking_ratios: Kernel,
}

impl State {
    pub fn shaders() -> [Shader; 3] {
        ["IMPRINT", "RESCALE", "RATIOS"].map(|job| medium::shader("nlse/adjust").flag(job, true))
    }

    pub fn new(gpu: &Gpu, model: &Model, psi: &[Complex32], potential: Potential) -> Result<Self> {
        let [imprinting, rescaling, taking_ratios] =
            Self::shaders().map(|shader| gpu.kernel("Imprints and norm", &shader, "adjust"));
        Ok(Self {
            psi: [gpu.upload("psi", psi), gpu.zeroed("psi", size_of_val(psi) as u64)],
            potential,
            medium: gpu.upload("medium", &[Medium::of(model)]),
            ratios: gpu.zeroed("edge ratios", 8 * edges::count(model.lattice.counts, model.grid.axes) as u64),
            sums: gpu.zeroed("norm sums", 48),
            held_norm: gpu.zeroed("held norm", 48),
            trials: [None, None],
            reader: Reader::new(gpu, "Imprints and norm")?,
            norm_field: fields::integrands(model, false),
            imprinting: imprinting?,
            rescaling: rescaling?,
            taking_ratios: taking_ratios?,
        })
    }

    /// The buffers of `state.wgsl`.
    pub fn buffers(&self) -> Vec<Buffer> {
        vec![self.medium.clone(), self.psi[0].clone(), self.potential.now().clone()]
    }

    pub fn trial_state(&mut self, gpu: &Gpu, number: usize) -> Buffer {
        self.trials[number].get_or_insert_with(|| gpu.zeroed("trial psi", self.psi[0].size())).clone()
    }

    pub fn sum_norm(&mut self, encoder: &mut Encoder) -> Result<()> {
        self.sum_into(encoder, &self.sums.clone())
    }

    /// Makes the present norm the one that imaginary time holds to.
    pub fn hold_norm(&mut self, encoder: &mut Encoder) -> Result<()> {
        self.sum_into(encoder, &self.held_norm.clone())
    }

    pub fn restore_norm(&mut self, encoder: &mut Encoder) -> Result<()> {
        self.sum_norm(encoder)?;
        self.adjust(encoder, &self.rescaling, [&self.sums, &self.held_norm]);
        Ok(())
    }

    /// Takes the edges' ratios from ψ, and clears the edge nodes that are to be held at zero.
    pub fn take_ratios(&mut self, encoder: &mut Encoder) -> Result<()> {
        self.sum_norm(encoder)?;
        self.adjust(encoder, &self.taking_ratios, [&self.sums, &self.ratios]);
        Ok(())
    }

    pub fn imprint(&self, encoder: &mut Encoder, pattern: &Pattern) {
        let [addends, factors] =
            [&pattern.addends, &pattern.factors].map(|values| encoder.gpu().upload("imprint", &single(values)));
        self.adjust(encoder, &self.imprinting, [&addends, &factors]);
    }

    /// Makes the edges and the held norm follow a new ψ, so that neither undoes it.
    pub fn settle(&mut self, encoder: &mut Encoder) -> Result<()> {
        self.take_ratios(encoder)?;
        self.hold_norm(encoder)
    }

    fn sum_into(&mut self, encoder: &mut Encoder, sums: &Buffer) -> Result<()> {
        let buffers = self.buffers();
        self.reader.encode(encoder, (&self.norm_field, &buffers), &Reading::Summary(Weight::Plain), (sums, 0))
    }

    fn adjust(&self, encoder: &mut Encoder, kernel: &Kernel, [first, second]: [&Buffer; 2]) {
        let (medium, groups) = (std::slice::from_ref(&self.medium), node_groups(self.norm_field.lattice.len()));
        encoder.dispatch_on(kernel, &[0], &[&self.psi[0], first, second], medium, groups);
    }
}

pub fn single(values: &[Complex64]) -> Vec<Complex32> {
    values.iter().map(|value| Complex32::new(value.re as f32, value.im as f32)).collect()
}
