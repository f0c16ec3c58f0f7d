//! Lines that follow a vector field from their seeds, traced on the GPU by the midpoint rule.

use glam::{DVec3, UVec3, Vec4};

use super::{Field, FieldKind, GpuLattice, Lattice};
use crate::error::Result;
use crate::gpu::layout::gpu_struct;
use crate::gpu::{Bindings, Buffer, Encoder, Gpu, Kernel, Shader, bindings};

const POINTS: u32 = 400;
/// A line's length, in diagonals of the box.
const LENGTH: f64 = 1.5;
/// A step covers at most this many cells, unless a line would then take more steps than this between its points.
const LONGEST_STEP: f64 = 2.0;
const MOST_STEPS: f64 = 8.0;

gpu_struct! {
    struct Tracing {
        lattice: GpuLattice,
        origin: Vec4,
        /// The cell's sides, and the length of a step.
        spacing: Vec4,
        /// The corners of the box that the lines keep within, in nodes.
        bounds: [Vec4; 2],
        lines: u32,
        steps: u32,
        padding: glam::UVec2,
    }
}

pub struct Streamlines {
    tracing: Tracing,
    seeds: Buffer,
    points: Buffer,
    kernel: Kernel,
}

impl Streamlines {
    pub fn shader(vectors: &Field) -> Shader {
        vectors.read_by(Shader::new("ops/streamlines").structure::<Tracing>().constant("LINE_POINTS", POINTS))
    }

    pub fn kernel(gpu: &Gpu, vectors: &Field) -> Result<Kernel> {
        gpu.kernel("Streamlines", &Self::shader(vectors), "trace")
    }

    /// The lines as a field of points, a row to a line. It reads [`Self::buffers`].
    pub fn field(name: &str, label: &str, lines: usize) -> Field {
        let lattice = Lattice { axes: 2, counts: UVec3::new(POINTS, lines as u32, 1), ..Lattice::list(0) };
        Field::new(name, label, FieldKind::Points, lattice, Shader::new("ops/traced").constant("LINE_POINTS", POINTS))
    }

    pub fn new(gpu: &Gpu, vectors: &Field, seeds: &[DVec3], bounds: [DVec3; 2]) -> Result<Self> {
        let Lattice { axes, counts, origin, spacing, .. } = vectors.lattice;
        let stride = LENGTH * ((counts - 1).as_dvec3() * spacing).length() / f64::from(POINTS);
        let finest = spacing.to_array()[..axes].iter().copied().fold(f64::INFINITY, f64::min);
        let steps = (stride / (LONGEST_STEP * finest)).ceil().clamp(1.0, MOST_STEPS);
        let seeds: Vec<Vec4> = seeds.iter().map(|seed| vectors.lattice.locate(*seed).extend(0.0).as_vec4()).collect();
        Ok(Self {
            tracing: Tracing {
                lattice: vectors.lattice.for_gpu(),
                origin: origin.extend(0.0).as_vec4(),
                spacing: spacing.extend(stride / steps).as_vec4(),
                bounds: bounds.map(|corner| vectors.lattice.locate(corner).extend(0.0).as_vec4()),
                lines: seeds.len() as u32,
                steps: steps as u32,
                padding: Default::default(),
            },
            points: gpu.zeroed("streamlines", u64::from(POINTS) * size_of_val(&seeds[..]) as u64),
            seeds: gpu.upload("seeds", &seeds),
            kernel: Self::kernel(gpu, vectors)?,
        })
    }

    /// `vectors` holds the buffers of the field that they follow.
    pub fn trace(&self, encoder: &mut Encoder, vectors: &Bindings) {
        let own = [("seeds", &self.seeds), ("traced", &self.points)];
        let groups = [self.tracing.lines.div_ceil(8), 1, 1];
        encoder.dispatch_on(&self.kernel, bytemuck::bytes_of(&self.tracing), &own, vectors, groups);
    }

    pub fn buffers(&self) -> Bindings {
        bindings(&[("traced", &self.points)])
    }
}
