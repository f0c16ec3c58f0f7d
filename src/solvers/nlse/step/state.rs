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

pub struct Component {
    /// The present state, then the one being written.
    pub psi: [Buffer; 2],
    pub potential: Potential,
    pub equation: Buffer,
    pub ratios: Buffer,
    /// Starts with the sum of |ψ|² that imaginary time holds to.
    pub held_norm: Buffer,
    /// The summary of |ψ|² and |ψ|⁴ that [`State::sum_norm`] leaves.
    norm_sums: Buffer,
    /// The state that each trial of a measurement starts from, if one does.
    pub prepared: Option<Buffer>,
    /// Two more states, each made when it is first needed.
    trials: [OnceCell<Buffer>; 2],
}

impl Component {
    fn new(gpu: &Gpu, model: &Model, psi: &[Complex32]) -> Result<Self> {
        Ok(Self {
            psi: [gpu.upload("psi", psi), gpu.zeroed("psi", size_of_val(psi) as u64)],
            potential: Potential::new(gpu, model, None)?,
            equation: gpu.upload("equation", &[Equation::of(model)]),
            ratios: gpu.zeroed("edge ratios", 8 * edges::count(model.lattice.counts, model.grid.axes) as u64),
            held_norm: gpu.zeroed("held norm", 48),
            norm_sums: gpu.zeroed("norm sums", 48),
            prepared: None,
            trials: Default::default(),
        })
    }

    /// One of its four copies of ψ. Number 0 is the present state.
    pub fn copy(&self, gpu: &Gpu, number: usize) -> &Buffer {
        let trial = || self.trials[number - 2].get_or_init(|| gpu.zeroed("trial psi", self.psi[0].size()));
        self.psi.get(number).unwrap_or_else(trial)
    }
}

pub struct State {
    pub components: Vec<Component>,
    /// Those of `gauge.wgsl`.
    pub links: Buffer,
    reader: Reader,
    norm_field: Field,
    imprinting: Kernel,
    rescaling: Kernel,
    taking_ratios: Kernel,
}

impl State {
    pub fn shaders(model: &Model) -> [Shader; 3] {
        let shader = |job| equation::shader("nlse/adjust").flag(job, true);
        [shader("IMPRINT"), shader("RESCALE"), shader("RATIOS").flag("SPINOR", model.is_spinor())]
    }

    /// `psi` holds the values of each component.
    pub fn new(gpu: &Gpu, model: &Model, psi: &[impl AsRef<[Complex32]>], links: &Buffer) -> Result<Self> {
        let [imprinting, rescaling, taking_ratios] =
            Self::shaders(model).map(|shader| gpu.kernel("Imprints and norm", &shader, "adjust"));
        let integrands = equation::shader("nlse/integrands");
        let components = model.components().zip(psi).map(|(own, psi)| Component::new(gpu, own, psi.as_ref()));
        Ok(Self {
            components: components.collect::<Result<_>>()?,
            links: links.clone(),
            reader: Reader::new(gpu, "Imprints and norm")?,
            norm_field: Field::new("norm", "Norm", FieldKind::Signed, model.lattice.clone(), integrands),
            imprinting: imprinting?,
            rescaling: rescaling?,
            taking_ratios: taking_ratios?,
        })
    }

    /// A lone component is its own other.
    pub fn other(&self, component: usize) -> &Component {
        &self.components[self.components.len() - 1 - component]
    }

    /// All that a field of a component's present state may read.
    pub fn bindings(&self, component: usize) -> Bindings {
        let own = &self.components[component];
        let other = self.other(component);
        bindings(&[
            ("equation", &own.equation),
            ("psi", &own.psi[0]),
            ("potential", own.potential.now()),
            ("walls", &own.potential.walls),
            ("fault", &own.potential.fault),
            ("norm_sums", &own.norm_sums),
            ("links", &self.links),
            ("other_psi", &other.psi[0]),
            ("other_equation", &other.equation),
        ])
    }

    /// Makes what has just been written the present state.
    pub fn swap(&mut self) {
        self.components.iter_mut().for_each(|own| own.psi.swap(0, 1));
    }

    /// Keeps the present state for [`Self::recall`], if that `is_needed`.
    pub fn remember(&mut self, encoder: &mut Encoder, is_needed: bool) {
        for own in &mut self.components {
            own.prepared = is_needed.then(|| encoder.gpu().zeroed("prepared psi", own.psi[0].size()));
            own.prepared
                .iter()
                .for_each(|copy| encoder.commands().copy_buffer_to_buffer(&own.psi[0], 0, copy, 0, None));
        }
    }

    pub fn recall(&mut self, encoder: &mut Encoder) -> Result<()> {
        for own in &self.components {
            own.prepared
                .iter()
                .for_each(|copy| encoder.commands().copy_buffer_to_buffer(copy, 0, &own.psi[0], 0, None));
        }
        self.imprint(encoder, Vec::new())
    }

    /// Sums a field of the first component into a buffer.
    pub fn sum(&mut self, encoder: &mut Encoder, field: &Field, sums: &Buffer) -> Result<()> {
        let buffers = self.bindings(0);
        self.reader.encode(encoder, (field, &buffers), &Reading::Summary(Weight::Plain), sums.into())
    }

    pub fn sum_norm(&mut self, encoder: &mut Encoder) -> Result<()> {
        self.sum_norm_into(encoder, |own| &own.norm_sums)
    }

    /// Makes the present norm the one that imaginary time holds to.
    pub fn hold_norm(&mut self, encoder: &mut Encoder) -> Result<()> {
        self.sum_norm_into(encoder, |own| &own.held_norm)
    }

    /// That of each component, or if it `is_joint`, only their sum.
    pub fn restore_norm(&mut self, encoder: &mut Encoder, is_joint: bool) -> Result<()> {
        self.sum_norm(encoder)?;
        (0..self.components.len()).for_each(|own| self.adjust(encoder, &self.rescaling, own, is_joint.into(), &[]));
        Ok(())
    }

    /// Takes the edges' ratios from ψ, and clears the edge nodes that are to be held at zero.
    pub fn take_ratios(&mut self, encoder: &mut Encoder) -> Result<()> {
        self.sum_norm(encoder)?;
        (0..self.components.len()).for_each(|own| self.adjust(encoder, &self.taking_ratios, own, 0, &[]));
        Ok(())
    }

    /// Puts on each component its pattern, if it has one. The edges and the held norm then follow ψ, so that neither
    /// undoes it.
    pub fn imprint(&mut self, encoder: &mut Encoder, patterns: Vec<Option<Pattern>>) -> Result<()> {
        for (component, pattern) in patterns.into_iter().enumerate() {
            let Some(Pattern { addends, factors }) = pattern else { continue };
            let [addends, factors] = [addends, factors].map(|values| encoder.gpu().upload("imprint", &single(&values)));
            self.adjust(encoder, &self.imprinting, component, 0, &[("addends", &addends), ("factors", &factors)]);
        }
        self.take_ratios(encoder)?;
        self.hold_norm(encoder)
    }

    fn sum_norm_into(&mut self, encoder: &mut Encoder, sums: fn(&Component) -> &Buffer) -> Result<()> {
        for (component, own) in self.components.iter().enumerate() {
            let buffers = self.bindings(component);
            let reading = Reading::Summary(Weight::Plain);
            self.reader.encode(encoder, (&self.norm_field, &buffers), &reading, sums(own).into())?;
        }
        Ok(())
    }

    fn adjust(
        &self,
        encoder: &mut Encoder,
        kernel: &Kernel,
        component: usize,
        choice: u32,
        more: &[(&'static str, &Buffer)],
    ) {
        let own = &self.components[component];
        let other = self.other(component);
        let held = [
            ("ratios", &own.ratios),
            ("held_norm", &own.held_norm),
            ("other_held_norm", &other.held_norm),
            ("other_norm_sums", &other.norm_sums),
        ];
        let buffers = [self.bindings(component), bindings(&held), bindings(more)].concat();
        let groups = node_groups(self.norm_field.lattice.len());
        encoder.dispatch_on(kernel, bytemuck::bytes_of(&choice), &buffers, &buffers, groups);
    }
}

pub fn single(values: &[Complex64]) -> Vec<Complex32> {
    values.iter().map(|value| Complex32::new(value.re as f32, value.im as f32)).collect()
}
