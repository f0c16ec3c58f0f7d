//! Several passes of a three-point filter over a buffer of the nodes, in one dispatch an axis.

use glam::{IVec4, Vec4};

use super::cell::{declare, node_groups};
use crate::error::Result;
use crate::gpu::layout::gpu_struct;
use crate::gpu::{Buffer, Encoder, Gpu, Kernel, Shader};
use crate::scene::Grid;

const MOST_PASSES: usize = 8;

gpu_struct! {
    struct Taps {
        /// From the middle outward.
        weights: [Vec4; MOST_PASSES + 1],
        /// Which numbers of each row sit half a cell on along the axis.
        staggered: [IVec4; 3],
        cells: IVec4,
        axis: i32,
        reach: i32,
        rows: i32,
        padding: i32,
    }
}

pub struct Convolution {
    kernel: Kernel,
    buffers: [Buffer; 2],
    rows: usize,
}

impl Convolution {
    pub fn shader(grid: &Grid) -> Shader {
        declare(Shader::new("maxwell/nodal/convolve"), grid).structure::<Taps>()
    }

    /// Three `rows` are those of a cell of the fields. Fewer all sit on the node.
    pub fn new(gpu: &Gpu, grid: &Grid, rows: usize) -> Result<Self> {
        let bytes = 16 * rows as u64 * grid.nodes().as_u64vec3().element_product();
        let buffers = [true, grid.axes > 1].map(|is_used| gpu.zeroed("smoothed", u64::from(is_used) * bytes));
        Ok(Self { kernel: gpu.kernel("Smoothing", &Self::shader(grid), "convolve")?, buffers, rows })
    }

    /// `sides` has the weight of either neighbour in each of up to eight passes. It returns the buffer with the result.
    pub fn encode(
        &self,
        encoder: &mut Encoder,
        grid: &Grid,
        rough: &Buffer,
        sides: impl Iterator<Item = f64>,
    ) -> Buffer {
        let weights = sides.fold(vec![1.0], |weights: Vec<f64>, side| {
            let at = |shift: usize| weights.get(shift).copied().unwrap_or(0.0);
            (0..=weights.len()).map(|n| (1.0 - 2.0 * side) * at(n) + side * (at(n.abs_diff(1)) + at(n + 1))).collect()
        });
        (0..grid.axes).filter(|_| weights.len() > 1).fold(rough.clone(), |rough, axis| {
            let along = IVec4::AXES[axis] * i32::from(self.rows == 3);
            let across = (IVec4::new(1, 1, 1, 0) - IVec4::AXES[axis]) * i32::from(self.rows == 3);
            let taps = Taps {
                weights: std::array::from_fn(|n| Vec4::splat(weights.get(n).copied().unwrap_or(0.0) as f32)),
                staggered: [along, across, along],
                cells: grid.cells.as_ivec3().extend(0),
                axis: axis as i32,
                reach: weights.len() as i32 - 1,
                rows: self.rows as i32,
                padding: 0,
            };
            let smoothed = &self.buffers[axis % 2];
            encoder.dispatch(&self.kernel, &taps, &[("rough", &rough), ("smoothed", smoothed)], node_groups(grid));
            smoothed.clone()
        })
    }
}
