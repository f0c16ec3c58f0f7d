//! The momentum distribution |φ(k)|², whose integral is the norm. In 3D it is summed along the wave number of z.

use std::f64::consts::TAU;

use glam::{DVec3, IVec4, UVec3, Vec4};

use super::model::Model;
use super::source::Source;
use super::step::equation::{self, node_groups};
use crate::error::Result;
use crate::gpu::layout::gpu_struct;
use crate::gpu::{Bindings, Buffer, Encoder, Gpu, Kernel, Limits, Shader, bindings, largest_binding};
use crate::ops::{Fft, Field, FieldKind, Lattice};

const LABEL: &str = "Momentum distribution";
/// A line with ends is padded this much more, for a smooth curve.
const LINE_PADDING: u32 = 4;

gpu_struct! {
    struct Spectral {
        counts: IVec4,
        /// The strides on each axis, then what turns a sum over the samples into φ.
        sampling: Vec4,
    }
}

/// The size of the transform. An axis with edges is padded with zeros, and a periodic one sampled more finely.
fn counts(model: &Model) -> UVec3 {
    let padding = if model.grid.axes == 1 && !model.grid.is_periodic(0) { LINE_PADDING } else { 1 };
    model.grid.cells.map(|cells| cells.next_power_of_two()) * UVec3::new(padding, 1, 1)
}

/// The distance between the transform's samples, in nodes.
fn strides(model: &Model) -> DVec3 {
    DVec3::select(model.lattice.periodic.into(), model.grid.cells.as_dvec3() / counts(model).as_dvec3(), DVec3::ONE)
}

/// The transform's wave numbers along its first so many axes, with 0 in the middle.
fn wave_numbers(model: &Model, axes: usize) -> Lattice {
    let is_used = [0, 1, 2].map(|axis| axis < axes).into();
    let counts = UVec3::select(is_used, counts(model), UVec3::ONE);
    let spacing =
        DVec3::select(is_used, TAU / (counts.as_dvec3() * strides(model) * model.lattice.spacing), DVec3::ONE);
    Lattice { axes, counts, origin: -(counts / 2).as_dvec3() * spacing, spacing, periodic: [true; 3] }
}

/// Whether the adapter has room for the transform.
pub fn fits(model: &Model, limits: &Limits) -> bool {
    let counts = counts(model);
    8.0 * counts.as_dvec3().element_product() <= largest_binding(limits) as f64 && counts.max_element() <= Fft::LONGEST
}

/// The distribution over wave numbers; or with its `moments`, the integrands of its spread along x.
pub fn field(model: &Model, moments: bool) -> Field {
    let shader = equation::shader("nlse/distribution").structure::<Spectral>().flag("MOMENTS", moments);
    let label = match () {
        () if moments => "k",
        () if model.has_links() => "Distribution of the canonical momentum",
        () => LABEL,
    };
    let lattice = wave_numbers(model, model.grid.axes.min(2));
    Field::new("momentum", label, FieldKind::Magnitude, lattice, shader).with_source(Source::Spectrum(model.component))
}

/// Born's weights for the momentum, along every axis and of all components.
pub fn weights(model: &Model) -> Field {
    let shader = Shader::new("nlse/waves").structure::<Spectral>();
    Field::new("weights", "", FieldKind::Magnitude, wave_numbers(model, model.grid.axes), shader)
        .with_source(Source::Waves)
}

pub struct Spectrum {
    counts: UVec3,
    spectral: Buffer,
    waves: Buffer,
    distribution: Buffer,
    fft: Fft,
    pad: Kernel,
    square: Kernel,
}

impl Spectrum {
    pub fn shader() -> Shader {
        equation::shader("nlse/spectrum").structure::<Spectral>()
    }

    pub fn new(gpu: &Gpu, model: &Model) -> Result<Self> {
        let counts = counts(model);
        let spacing = strides(model) * model.lattice.spacing;
        let shown: f64 = (0..model.grid.axes.min(2)).map(|axis| spacing[axis].powi(2) / TAU).product();
        let sampling = strides(model).extend((shown * spacing.z / f64::from(counts.z)).sqrt()).as_vec4();
        Ok(Self {
            counts,
            spectral: gpu.upload("spectral constants", &[Spectral { counts: counts.as_ivec3().extend(0), sampling }]),
            waves: gpu.zeroed("waves", 8 * counts.as_u64vec3().element_product()),
            distribution: gpu.zeroed("momentum distribution", 4 * u64::from(counts.x * counts.y)),
            fft: Fft::new(gpu, LABEL, counts)?,
            pad: gpu.kernel(LABEL, &Self::shader(), "pad")?,
            square: gpu.kernel(LABEL, &Self::shader(), "square")?,
        })
    }

    /// Those of [`field`].
    pub fn buffers(&self) -> Bindings {
        bindings(&[("spectral", &self.spectral), ("waves", &self.waves), ("distribution", &self.distribution)])
    }

    /// Transforms the state, whose buffers are given.
    pub fn encode(&self, encoder: &mut Encoder, state: &Bindings) -> Result<()> {
        let own = self.buffers();
        encoder.dispatch_on(&self.pad, &[0], &own, state, node_groups(self.counts.element_product().into()));
        (0..3).try_for_each(|axis| self.fft.encode(encoder, &self.waves, axis, false))?;
        encoder.dispatch_on(&self.square, &[0], &own, state, node_groups((self.counts.x * self.counts.y).into()));
        Ok(())
    }
}
