//! Draws outcomes from a field of weights, and keeps their histogram and their latest places.

use glam::{DVec3, IVec4, Vec4};

use crate::error::Result;
use crate::gpu::layout::gpu_struct;
use crate::gpu::{Bindings, Buffer, Encoder, Gpu, Kernel, Shader};
use crate::ops::Field;
use crate::solvers::nlse::schema::measurement::MOST_BINS;
use crate::solvers::nlse::step::equation::node_groups;

/// So many of the latest detections keep their places. The histogram counts them all.
pub const MOST_DOTS: u32 = 1 << 15;
/// As `tally.wgsl` lays them out: the count and two sums, the last outcome, the bins and the dots.
const HEAD_WORDS: usize = 8 + 2 * (MOST_BINS as usize + 2);
pub const WORDS: usize = HEAD_WORDS + 4 * MOST_DOTS as usize;

gpu_struct! {
    pub struct Drawing {
        counts: IVec4,
        /// The outcome at node 0, and what each step along an axis adds to it.
        origin: Vec4,
        strides: [Vec4; 3],
        /// The standard deviation of the noise on each axis, in nodes.
        blur: Vec4,
        /// As in [`Outcomes`].
        start: Vec4,
        span: Vec4,
        /// The place among the bins of node 0, and what a step along x adds to it.
        first_bin: f32,
        bin_stride: f32,
        bins: u32,
        seed: u32,
        /// The draws that are due: so many, and so many more for each unit of weight.
        draws: f32,
        draws_a_weight: f32,
        padding: glam::Vec2,
    }
}

pub fn shader(file: &'static str) -> Shader {
    Shader::new(file).constant("MOST_DOTS", MOST_DOTS).constant("BIN_SLOTS", MOST_BINS + 2)
}

pub struct Tally {
    pub buffer: Buffer,
    sums: Buffer,
    kernels: [Kernel; 2],
    constants: Drawing,
}

/// Where the nodes of a field of weights stand among the outcomes.
pub struct Outcomes {
    pub origin: DVec3,
    pub strides: [DVec3; 3],
    /// In nodes.
    pub blur: DVec3,
    /// Outcomes are brought back within so many nodes of the start: round a period if that is positive, and as by a mirror
    /// if it is negative.
    pub start: f64,
    pub span: DVec3,
    /// The direction along which they are binned.
    pub along: DVec3,
}

impl Tally {
    pub fn shader(weights: &Field) -> Shader {
        weights.read_by(shader("nlse/draw").structure::<Drawing>().flag("DRAWS", true))
    }

    /// Goes on with the `buffer` of an earlier one, if that is given.
    pub fn new(
        gpu: &Gpu,
        (weights, outcomes): (&Field, &Outcomes),
        (bins, [low, high]): (u32, [f64; 2]),
        seed: u32,
        buffer: Option<Buffer>,
    ) -> Result<Self> {
        let [sum_rows, draw] =
            ["sum_rows", "draw"].map(|entry| gpu.kernel("Measurement", &Self::shader(weights), entry));
        let counts = weights.lattice.counts;
        let wide = |vector: DVec3| vector.as_vec3().extend(0.0);
        let width = (high - low) / f64::from(bins);
        Ok(Self {
            buffer: buffer.unwrap_or_else(|| gpu.zeroed("tally", 4 * WORDS as u64)),
            sums: gpu.zeroed("partial sums", 4 * u64::from(counts.x) * u64::from(counts.z + 1)),
            kernels: [sum_rows?, draw?],
            constants: Drawing {
                counts: counts.as_ivec3().extend(0),
                origin: wide(outcomes.origin),
                strides: outcomes.strides.map(wide),
                blur: wide(outcomes.blur),
                start: Vec4::splat(outcomes.start as f32),
                span: wide(outcomes.span),
                first_bin: ((outcomes.origin.dot(outcomes.along) - low) / width) as f32,
                bin_stride: (outcomes.strides[0].dot(outcomes.along) / width) as f32,
                bins,
                seed,
                ..bytemuck::Zeroable::zeroed()
            },
        })
    }

    /// So many `draws`, and so many more for each unit of weight. A fraction of one is carried over.
    pub fn draw(&self, encoder: &mut Encoder, weights: &Bindings, [draws, draws_a_weight]: [f64; 2]) {
        let drawing = Drawing { draws: draws as f32, draws_a_weight: draws_a_weight as f32, ..self.constants };
        let own = [("tally", &self.buffer), ("sums", &self.sums)];
        let rows = node_groups(drawing.counts.x as u64 * drawing.counts.z as u64);
        for (kernel, groups) in self.kernels.iter().zip([rows, [1; 3]]) {
            encoder.dispatch_on(kernel, bytemuck::bytes_of(&drawing), &own, weights, groups);
        }
    }

    /// The latest outcomes in its buffer's words, oldest first.
    pub fn outcomes(words: &[u32]) -> Vec<Vec4> {
        let count = words[0] as usize;
        let mut dots: Vec<Vec4> = bytemuck::pod_collect_to_vec(&words[HEAD_WORDS..WORDS]);
        dots.truncate(count);
        dots.rotate_left(if count > MOST_DOTS as usize { count % MOST_DOTS as usize } else { 0 });
        dots
    }

    /// Its words, less the dots that are yet to come.
    pub fn used(words: &[u32]) -> &[u32] {
        &words[..HEAD_WORDS + 4 * words[0].min(MOST_DOTS) as usize]
    }
}
