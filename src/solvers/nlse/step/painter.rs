//! Has the GPU write a formula's values into a buffer, with means in the cells where it is rough.

use bytemuck::Zeroable;
use glam::{IVec4, Vec2, Vec4};

use super::equation::{self, Equation, node_groups};
use crate::error::Result;
use crate::formula::Wgsl;
use crate::gpu::layout::gpu_struct;
use crate::gpu::{Buffer, Encoder, Gpu, Kernel, Shader};
use crate::ops::Lattice;
use crate::physics::profile::Profile;
use crate::scene::Grid;
use crate::solvers::nlse::formula::blocks::Block;
use crate::solvers::nlse::formula::means::{self, CellMean, Effort};
use crate::solvers::nlse::formula::motion::{Motion, moving_block};
use crate::solvers::nlse::model::{Model, Term};

/// What fits in a dispatch's parameters.
const MOST_CONSTANTS: usize = 1023;

gpu_struct! {
    struct Painting {
        /// The block's first node, and its nodes along each axis.
        first: IVec4,
        counts: IVec4,
        means: u32,
        scale: f32,
        /// Where the values start in their buffer.
        offset: u32,
        padding: u32,
        /// Two complex numbers in each.
        constants: [Vec4; MOST_CONSTANTS.div_ceil(2)],
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Paint {
    /// As `f32`: the potential with the walls added, and after it the coupling.
    Term(Term),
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
    offset: u32,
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
            equation::shader("nlse/paint").structure::<CellMean>().flag("POTENTIAL", matches!(paint, Paint::Term(_)));
        Ok(shader.structure::<Painting>().code(wgsl.code))
    }

    pub fn new(gpu: &Gpu, model: &Model, function: &Profile, paint: Paint) -> Result<Self> {
        let (scale, still) = match paint {
            Paint::Wave => (None, Vec::new()),
            Paint::Term(term) => (Some(model.cell_energy()), model.first_means(term)?.to_vec()),
            Paint::Weight => (Some(1.0), means::find(function, &model.grid, 0.0, 1.0, Effort::Exact)?),
        };
        Ok(Self {
            function: function.clone(),
            grid: model.grid.clone(),
            scale,
            offset: if paint == Paint::Term(Term::Coupling) { model.lattice.len() as u32 } else { 0 },
            wgsl: Wgsl::new(&function.formula),
            kernel: gpu.kernel("Formulas", &Self::shader(function, paint)?, "paint")?,
            equation: gpu.upload("equation", &[Equation::of(model)]),
            still: (gpu.upload("cell means", &still), still.len()),
        })
    }

    pub fn motion(&self, times: [f64; 2]) -> Motion {
        let scale = self.scale.unwrap_or(1.0);
        let block = moving_block(&self.function.formula, &Lattice::on(&self.grid, [false; 3]), times, scale);
        Motion { times, block, is_smooth: means::is_smooth(&self.function, &self.grid, times, scale) }
    }

    /// `buffers` holds the `painted` values and, for the potential, the walls and the mark of a fault.
    /// With a `motion`, it paints only what moves.
    pub fn paint(
        &self,
        encoder: &mut Encoder,
        buffers: &[(&'static str, &Buffer)],
        time: f64,
        motion: Option<&Motion>,
    ) -> Result<()> {
        let whole = Block::all(&Lattice::on(&self.grid, [false; 3]));
        let Some(block) = motion.map_or(Some(whole), |motion| motion.block) else { return Ok(()) };
        let (mut means, mut count) = self.still.clone();
        if let Some(scale) = self.scale.filter(|_| self.function.formula.uses_input(3)) {
            let is_smooth = motion.is_some_and(|motion| motion.is_smooth);
            let found = if is_smooth {
                Vec::new()
            } else {
                means::find(&self.function, &self.grid, time, scale, Effort::Hasty)?
            };
            count = found.len();
            if count > 0 {
                means = encoder.gpu().upload("cell means", &found);
            }
        }
        let counts = block.last + 1 - block.first;
        let mut painting = Painting {
            first: block.first.as_ivec3().extend(0),
            counts: counts.as_ivec3().extend(0),
            means: count as u32,
            scale: self.scale.unwrap_or(0.0) as f32,
            offset: self.offset,
            ..Painting::zeroed()
        };
        let constants: Vec<Vec2> =
            self.wgsl.constants(time).map(|constant| Vec2::new(constant.x, constant.y)).collect();
        bytemuck::cast_slice_mut(&mut painting.constants)[..constants.len()].copy_from_slice(&constants);
        let used = std::mem::offset_of!(Painting, constants) + size_of_val(&constants[..]);
        let buffers = [buffers, &[("means", &means), ("equation", &self.equation)]].concat();
        let groups = node_groups(counts.as_u64vec3().element_product());
        encoder.dispatch_on(&self.kernel, &bytemuck::bytes_of(&painting)[..used], &buffers, &buffers, groups);
        Ok(())
    }
}
