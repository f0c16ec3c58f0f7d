//! How far the block sinks under the fibres' forces: a periodic convolution by FFT, on the CPU or on the GPU.

use std::sync::Arc;

use glam::UVec3;
use num_complex::Complex32;
use rayon::prelude::*;
use rustfft::FftPlanner;

use super::CHUNK;
use crate::error::Result;
use crate::gpu::{Buffer, Encoder, Gpu, Kernel, Shader, spread};
use crate::lab::stream::GROUP;
use crate::ops::Fft;
use crate::solvers::love_spectrum;

/// Lines are turned from rows into columns so many at a time, to use whole cache lines.
const BAND: usize = 8;

pub trait Convolve: Send {
    fn convolve(&mut self, forces: &[f32], sinking: &mut Vec<f32>) -> Result<()>;
}

/// βĝ with the inverse transform's factor, up to half of each axis, as `[kx][ky]`.
pub fn gains(side: usize, softness: f64) -> Vec<f32> {
    let factor = (softness / (side * side) as f64) as f32;
    love_spectrum(UVec3::new(side as u32, side as u32, 1)).into_iter().map(|gain| gain * factor).collect()
}

/// On rustfft. Two real rows share each complex transform, and only half of the columns are transformed.
pub struct OnCpu {
    side: usize,
    gains: Vec<f32>,
    forward: Arc<dyn rustfft::Fft<f32>>,
    inverse: Arc<dyn rustfft::Fft<f32>>,
    /// Each holds an even row as its real part, and the next as its imaginary part.
    rows: Vec<Complex32>,
    columns: Vec<Complex32>,
}

impl OnCpu {
    pub fn new(side: usize, gains: &[f32]) -> Self {
        let mut planner = FftPlanner::new();
        let (forward, inverse) = (planner.plan_fft_forward(side), planner.plan_fft_inverse(side));
        let [rows, columns] = [side / 2, side / 2 + 1].map(|lines| vec![Complex32::ZERO; lines * side]);
        Self { side, gains: gains.into(), forward, inverse, rows, columns }
    }
}

impl Convolve for OnCpu {
    fn convolve(&mut self, forces: &[f32], sinking: &mut Vec<f32>) -> Result<()> {
        let Self { side, gains, forward, inverse, rows, columns } = self;
        let (side, half, band) = (*side, *side / 2, BAND * *side);
        let (fewest, mirror) = (CHUNK.div_ceil(band), |k: usize| (side - k) & (side - 1));

        rows.par_chunks_mut(band).zip(forces.par_chunks(2 * band)).with_min_len(fewest).for_each(|(rows, forces)| {
            for (row, forces) in rows.chunks_exact_mut(side).zip(forces.chunks_exact(2 * side)) {
                let (even, odd) = forces.split_at(side);
                row.iter_mut().zip(even.iter().zip(odd)).for_each(|(z, (re, im))| *z = Complex32::new(*re, *im));
            }
            forward.process(rows);
        });

        columns.par_chunks_mut(band).enumerate().with_min_len(fewest).for_each(|(index, columns)| {
            for (pair, row) in rows.chunks_exact(side).enumerate() {
                for (k, column) in (index * BAND..).zip(columns.chunks_exact_mut(side)) {
                    let (ahead, back) = (0.5 * row[k], 0.5 * row[mirror(k)].conj());
                    let odd = ahead - back;
                    column[2 * pair..][..2].copy_from_slice(&[ahead + back, Complex32::new(odd.im, -odd.re)]);
                }
            }
            forward.process(columns);
            for (column, gains) in columns.chunks_exact_mut(side).zip(gains.chunks_exact(half + 1).skip(index * BAND)) {
                let (rising, falling) = column.split_at_mut(half);
                rising.iter_mut().zip(gains).for_each(|(z, gain)| *z *= gain);
                falling.iter_mut().zip(gains.iter().rev()).for_each(|(z, gain)| *z *= gain);
            }
            inverse.process(columns);
        });

        let bands = rows.par_chunks_mut(band).zip(sinking.par_chunks_mut(2 * band));
        bands.enumerate().with_min_len(fewest).for_each(|(index, (rows, sinking))| {
            for (k, column) in columns.chunks_exact(side).enumerate() {
                for (row, [even, odd]) in rows.chunks_exact_mut(side).zip(column[2 * index * BAND..].as_chunks().0) {
                    row[mirror(k)] = Complex32::new(even.re + odd.im, odd.re - even.im);
                    row[k] = Complex32::new(even.re - odd.im, even.im + odd.re);
                }
            }
            inverse.process(rows);
            for (row, sinking) in rows.chunks_exact(side).zip(sinking.chunks_exact_mut(2 * side)) {
                let (even, odd) = sinking.split_at_mut(side);
                row.iter().zip(even.iter_mut().zip(odd)).for_each(|(z, (even, odd))| (*even, *odd) = (z.re, z.im));
            }
        });
        Ok(())
    }
}

/// The forces go up and the answer comes down, at every iteration.
pub struct OnGpu {
    gpu: Gpu,
    side: u32,
    fft: Fft,
    /// In the shader's order.
    buffers: [Buffer; 3],
    kernels: [Kernel; 3],
}

pub fn shader() -> Shader {
    Shader::new("lab/filter")
}

impl OnGpu {
    pub fn new(gpu: &Gpu, side: usize, gains: &[f32]) -> Result<Self> {
        let (side, count) = (side as u32, (side * side) as u64);
        let kernel = |entry| gpu.kernel("Elastic response", &shader(), entry);
        Ok(Self {
            gpu: gpu.clone(),
            side,
            fft: Fft::new(gpu, "Elastic response", UVec3::new(side, side, 1))?,
            buffers: [gpu.zeroed("forces", 4 * count), gpu.zeroed("spectrum", 8 * count), gpu.upload("gains", gains)],
            kernels: [kernel("widen")?, kernel("multiply")?, kernel("narrow")?],
        })
    }
}

impl Convolve for OnGpu {
    fn convolve(&mut self, forces: &[f32], sinking: &mut Vec<f32>) -> Result<()> {
        let ([reals, spectrum, _], groups) = (&self.buffers, spread((self.side * self.side).div_ceil(GROUP).into()));
        self.gpu.write(reals, 0, forces);
        let mut encoder = Encoder::new(&self.gpu);
        for (kernel, then_inverse) in self.kernels.iter().zip([Some(false), Some(true), None]) {
            encoder.dispatch(kernel, &self.side, &self.buffers.each_ref(), groups);
            if let Some(inverse) = then_inverse {
                (0..2).try_for_each(|axis| self.fft.encode(&mut encoder, spectrum, axis, inverse))?;
            }
        }
        let readback = encoder.read(reals, size_of_val(forces) as u64);
        encoder.submit();
        readback.take(&self.gpu).map(|values| *sinking = values)
    }
}
