//! Has the GPU write a formula's values into a buffer, with means in the cells where it is rough.

use glam::Vec4;

use super::equation::{self, Equation, node_groups};
use crate::error::Result;
use crate::formula::Wgsl;
use crate::gpu::{Buffer, Encoder, Gpu, Kernel, Shader};
use crate::physics::profile::Profile;
use crate::scene::Grid;
use crate::solvers::nlse::formula::means::{self, CellMean, Effort};
use crate::solvers::nlse::model::Model;

/// What fits in a dispatch's parameters.
const MOST_CONSTANTS: usize = 1023;

#[derive(Clone, Copy, PartialEq)]
pub enum Paint {
    /// As `f32`, with the walls added.
    Potential,
    /// A region's, as `vec2f`.
    Weight,
    /// As `vec2f`, and always at the nodes themselves.
    Wave,
}

pub struct Painter {
    function: Profile,
    grid: Grid,
    /// The size beside which its values are small or large. There is none for a wave.
    scale: Option<f64>,
    wgsl: Wgsl,
    kernel: Kernel,
    equation: Buffer,
    /// The means of a formula that does not move, and how many they are.
    still: (Buffer, usize),
}

impl Painter {
    pub fn shader(function: &Profile, paint: Paint) -> Result<Shader> {
        let wgsl = Wgsl::new(&function.formula);
        if wgsl.constants(0.0).len() > MOST_CONSTANTS {
            let cause = format!("with its variables written out, it has over {MOST_CONSTANTS} numbers");
            return Err(function.error(cause));
        }
        let shader =
            equation::shader("nlse/paint").structure::<CellMean>().flag("POTENTIAL", paint == Paint::Potential);
        Ok(shader.constant("MOST_CONSTANTS", MOST_CONSTANTS).code(wgsl.code))
    }

    pub fn new(gpu: &Gpu, model: &Model, function: &Profile, paint: Paint) -> Result<Self> {
        let (scale, still) = match paint {
            Paint::Wave => (None, Vec::new()),
            Paint::Potential => (Some(model.cell_energy()), model.first_means()?.to_vec()),
            Paint::Weight => (Some(1.0), means::find(function, &model.grid, 0.0, 1.0, Effort::Exact)?),
        };
        Ok(Self {
            function: function.clone(),
            grid: model.grid.clone(),
            scale,
            wgsl: Wgsl::new(&function.formula),
            kernel: gpu.kernel("Formulas", &Self::shader(function, paint)?, "paint")?,
            equation: gpu.upload("equation", &[Equation::of(model)]),
            still: (gpu.upload("cell means", &still), still.len()),
        })
    }

    /// `buffers` holds the `painted` values and, for the potential, the walls and the mark of a fault.
    pub fn paint(&self, encoder: &mut Encoder, buffers: &[(&'static str, &Buffer)], time: f64) -> Result<()> {
        let (mut means, mut count) = self.still.clone();
        if let Some(scale) = self.scale.filter(|_| self.function.formula.uses_input(3)) {
            let found = means::find(&self.function, &self.grid, time, scale, Effort::Hasty)?;
            count = found.len();
            if count > 0 {
                means = encoder.gpu().upload("cell means", &found);
            }
        }
        // The count is split, since an f32 holds whole numbers only up to 2²⁴.
        let head = Vec4::new((count >> 16) as f32, (count & 0xffff) as f32, self.scale.unwrap_or(0.0) as f32, 0.0);
        let numbers: Vec<_> = [head].into_iter().chain(self.wgsl.constants(time)).collect();
        let buffers = [buffers, &[("means", &means), ("equation", &self.equation)]].concat();
        let groups = node_groups(self.grid.nodes().as_u64vec3().element_product());
        encoder.dispatch_on(&self.kernel, bytemuck::cast_slice(&numbers), &buffers, &buffers, groups);
        Ok(())
    }
}
