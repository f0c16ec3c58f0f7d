//! Small readings of a field, taken on the GPU: samples along a line, and sums with extremes.

use std::collections::HashMap;

use glam::{DVec3, DVec4, IVec3, IVec4, UVec2, UVec4, Vec4};

use super::{Field, GpuLattice, Lattice};
use crate::error::Result;
use crate::gpu::layout::gpu_struct;
use crate::gpu::{Binding, Buffer, Encoder, Gpu, Kernel, Shader};

const GROUP_SIZE: u64 = 256;
const SAMPLE_GROUP: u32 = 64;
const MOST_PARTIALS: u64 = 1024;
/// Fewer values than this for each invocation are not worth a second pass.
const VALUES_EACH: u64 = 16;
/// Samples are placed in f32 from the first of their dispatch, which is good to a thousandth of a cell this far.
const LONGEST_ROW: u32 = 8192;
/// `BLOWN_UP` in the shaders, less a margin for rounding.
const BLOWN_UP: f64 = 1e38;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Weight {
    Plain,
    Squares,
    /// The length of `xyz`, and its square.
    Lengths,
    /// Plain, and only over this many nodes of a line. The extremes are theirs too.
    Within {
        first: u32,
        count: u32,
    },
    /// The value, taken as complex, times exp(−2πi mode·node/period), with the period in nodes.
    Fourier {
        mode: IVec3,
        period: DVec3,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reading {
    /// `count` interpolated values, from one point to the other.
    Line { from: DVec3, to: DVec3, count: u32 },
    /// Values at the middles of `counts` equal parts of a parallelogram, row by row.
    Sheet { corner: DVec3, sides: [DVec3; 2], counts: [u32; 2] },
    /// A [`Summary`] over all nodes.
    Summary(Weight),
}

impl Reading {
    /// How many `vec4f` it writes.
    pub fn slots(&self) -> usize {
        match self {
            Reading::Line { count, .. } => *count as usize,
            Reading::Sheet { counts, .. } => counts[0] as usize * counts[1] as usize,
            Reading::Summary(_) => 3,
        }
    }

    /// The places of its samples, if it does not read the whole field.
    pub fn points(&self) -> Option<impl Iterator<Item = DVec3> + use<>> {
        let (corner, [along, across], [columns, rows]) = self.raster()?;
        Some((0..rows).flat_map(move |row| {
            (0..columns).map(move |column| corner + f64::from(column) * along + f64::from(row) * across)
        }))
    }

    /// The first sample, the strides from it, and how many there are along each.
    fn raster(&self) -> Option<(DVec3, [DVec3; 2], [u32; 2])> {
        match *self {
            Reading::Line { from, to, count } => {
                Some((from, [(to - from) / f64::from(count.max(2) - 1), DVec3::ZERO], [count, 1]))
            }
            Reading::Sheet { corner, sides, counts } => {
                let strides = [0, 1].map(|side| sides[side] / f64::from(counts[side]));
                Some((corner + 0.5 * (strides[0] + strides[1]), strides, counts))
            }
            Reading::Summary(_) => None,
        }
    }

    pub fn shader(&self, field: &Field) -> Shader {
        field.read_by(match self {
            Reading::Line { .. } | Reading::Sheet { .. } => Shader::new("ops/sample")
                .structure::<Sampling>()
                .flag("PAST", true)
                .constant("SAMPLE_GROUP", SAMPLE_GROUP),
            Reading::Summary(_) => {
                let shader = Shader::new("ops/reduce").structure::<Reduction>();
                shader.constant("WEIGHT_SQUARES", 1).constant("WEIGHT_FOURIER", 2).constant("WEIGHT_LENGTHS", 3)
            }
        })
    }
}

/// Where in a buffer of `vec4f` a reading goes, and the steps at which it is taken.
#[derive(Clone, Copy)]
pub struct Destination<'a> {
    pub results: &'a Buffer,
    pub slot: u32,
    pub moments: Moments,
}

/// Evenly spaced steps. Only samples of a field that its solver has recorded can be taken in the past.
#[derive(Clone, Copy)]
pub struct Moments {
    pub count: u32,
    /// To the first.
    pub steps_back: u32,
    pub steps_between: u32,
    pub slots_between: u32,
}

impl Moments {
    pub const NOW: Self = Self { count: 1, steps_back: 0, steps_between: 0, slots_between: 0 };

    /// Those before the present step.
    pub fn past(self) -> Self {
        Self { count: self.count.min(self.steps_back.div_ceil(self.steps_between.max(1))), ..self }
    }
}

impl<'a> From<&'a Buffer> for Destination<'a> {
    fn from(results: &'a Buffer) -> Self {
        Self { results, slot: 0, moments: Moments::NOW }
    }
}

/// The weighted sum of a field's values, and their unweighted extremes.
#[derive(Clone, Copy, Debug)]
pub struct Summary {
    pub sum: DVec4,
    pub least: DVec4,
    pub most: DVec4,
}

impl Summary {
    pub fn from_slots(slots: &[Vec4]) -> Self {
        Self { sum: slots[0].as_dvec4(), least: slots[1].as_dvec4(), most: slots[2].as_dvec4() }
    }

    pub fn is_finite(&self) -> bool {
        self.most.max_element() < BLOWN_UP
    }

    /// The largest magnitude of each of the four numbers.
    pub fn largest(&self) -> DVec4 {
        if self.is_finite() { self.most.max(-self.least) } else { DVec4::NAN }
    }
}

gpu_struct! {
    struct Sampling {
        lattice: GpuLattice,
        node: IVec4,
        offset: Vec4,
        /// From one sample to the next, and from one row to the next.
        strides: [Vec4; 2],
        counts: UVec2,
        slot: u32,
        row_slots: u32,
        steps_back: u32,
        steps_between: u32,
        slots_between: u32,
        padding: u32,
    }
}

gpu_struct! {
    struct Reduction {
        lattice: GpuLattice,
        turns_per_node: UVec4,
        weight: u32,
        slot: u32,
        /// The node at which the lattice starts along x.
        first: u32,
        padding: u32,
    }
}

gpu_struct! {
    struct Finishing {
        count: u32,
        slot: u32,
    }
}

/// Takes readings into a buffer of `vec4f`.
pub struct Reader {
    label: &'static str,
    partials: Buffer,
    finish: Kernel,
    /// By field shader and kind of reading, so that taking a reading assembles nothing.
    kernels: HashMap<Shader, [Option<Kernel>; 2]>,
}

impl Reader {
    /// `label` is its row in the timing panel.
    pub fn new(gpu: &Gpu, label: &'static str) -> Result<Self> {
        let finish = gpu.kernel(label, &Self::finishing_shader(), "finish")?;
        Ok(Self { label, partials: gpu.zeroed("partial sums", 48 * MOST_PARTIALS), finish, kernels: HashMap::new() })
    }

    pub fn finishing_shader() -> Shader {
        Shader::new("ops/finish").structure::<Finishing>()
    }

    /// Asking for it early lets it compile beside the others.
    pub fn kernel(&mut self, gpu: &Gpu, field: &Field, reading: &Reading) -> Result<Kernel> {
        let (index, entry) = if matches!(reading, Reading::Summary(_)) { (1, "reduce") } else { (0, "sample_rows") };
        if let Some(kernel) = self.kernels.get(&field.shader).and_then(|kernels| kernels[index].as_ref()) {
            return Ok(kernel.clone());
        }
        let kernel = gpu.kernel(self.label, &reading.shader(field), entry)?;
        Ok(self.kernels.entry(field.shader.clone()).or_default()[index].insert(kernel).clone())
    }

    /// Reads `field`, whose buffers are given, into a destination.
    pub fn encode(
        &mut self,
        encoder: &mut Encoder,
        (field, buffers): (&Field, &[impl Binding]),
        reading: &Reading,
        Destination { results, slot, moments }: Destination<'_>,
    ) -> Result<()> {
        let kernel = self.kernel(encoder.gpu(), field, reading)?;
        let lattice = field.lattice.for_gpu();
        if let Some((corner, strides, counts)) = reading.raster() {
            let wide = |vector: DVec3| vector.as_vec3().extend(0.0);
            let [columns, rows] = counts.map(|count| (0..count).step_by(LONGEST_ROW as usize));
            for (row, column) in itertools::iproduct!(rows, columns) {
                let first = field.lattice.locate(corner + f64::from(column) * strides[0] + f64::from(row) * strides[1]);
                let tile = UVec2::new(counts[0] - column, counts[1] - row).min(UVec2::splat(LONGEST_ROW));
                let sampling = Sampling {
                    lattice,
                    node: first.floor().as_ivec3().extend(0),
                    offset: wide(first - first.floor()),
                    strides: strides.map(|stride| wide(stride / field.lattice.spacing)),
                    counts: tile,
                    slot: slot + row * counts[0] + column,
                    row_slots: counts[0],
                    steps_back: moments.steps_back,
                    steps_between: moments.steps_between,
                    slots_between: moments.slots_between,
                    padding: 0,
                };
                let groups = [(tile.x << field.lattice.axes).div_ceil(SAMPLE_GROUP), tile.y, moments.count];
                encoder.dispatch_on(&kernel, bytemuck::bytes_of(&sampling), &[("results", results)], buffers, groups);
            }
        } else if let Reading::Summary(weight) = *reading {
            let (start, lattice) = match weight {
                Weight::Within { first, count } => (first, Lattice::list(count).for_gpu()),
                _ => (0, lattice),
            };
            let (weight, turns) = match weight {
                Weight::Plain | Weight::Within { .. } => (0, DVec3::ZERO),
                Weight::Squares => (1, DVec3::ZERO),
                Weight::Lengths => (3, DVec3::ZERO),
                Weight::Fourier { mode, period } => (2, (mode.as_dvec3() / period).fract_gl()),
            };
            let turns_per_node = (turns * 2f64.powi(32)).round().as_uvec3().extend(0);
            let groups = field.lattice.len().div_ceil(GROUP_SIZE * VALUES_EACH).clamp(1, MOST_PARTIALS) as u32;
            let (output, first) = if groups == 1 { (results, slot) } else { (&self.partials, 0) };
            let reduction = Reduction { lattice, turns_per_node, weight, slot: first, first: start, padding: 0 };
            let own = [("results", output)];
            encoder.dispatch_on(&kernel, bytemuck::bytes_of(&reduction), &own, buffers, [groups, 1, 1]);
            if groups > 1 {
                let buffers = [("partials", &self.partials), ("results", results)];
                encoder.dispatch(&self.finish, &Finishing { count: groups, slot }, &buffers, [1; 3]);
            }
        }
        Ok(())
    }
}
