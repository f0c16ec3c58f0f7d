//! The block's surface displacement: the forces convolved with its Green's function by FFT, on the CPU or on the GPU.

use std::sync::Arc;

use glam::UVec3;
use num_complex::Complex32;
use rayon::prelude::*;
use rustfft::FftPlanner;

use crate::error::Result;
use crate::gpu::{Buffer, Encoder, Gpu, Kernel, Shader, spread};
use crate::lab::stream::GROUP;
use crate::ops::Fft;
use crate::solvers::love_spectrum;

/// Fewer fibres than this are not worth another thread.
pub const CHUNK: usize = 1 << 14;
/// Lines are turned from rows into columns so many at a time, to use whole cache lines.
const BAND: usize = 8;

pub trait Convolve: Send {
    fn convolve(&mut self, forces: &[f32], surface: &mut Vec<f32>) -> Result<()>;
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
        let forward = planner.plan_fft_forward(side);
        let [rows, columns] = [side / 2, side / 2 + 1].map(|lines| vec![Complex32::ZERO; lines * side]);
        Self { side, gains: gains.into(), forward, inverse: planner.plan_fft_inverse(side), rows, columns }
    }
}

impl Convolve for OnCpu {
    fn convolve(&mut self, forces: &[f32], surface: &mut Vec<f32>) -> Result<()> {
        let Self { side, gains, forward, inverse, rows, columns } = self;
        let side = *side;
        let band = BAND * side;
        let fewest = CHUNK.div_ceil(band);
        let mirror = |k: usize| (side - k) & (side - 1);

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
            for (column, gains) in
                columns.chunks_exact_mut(side).zip(gains.chunks_exact(side / 2 + 1).skip(index * BAND))
            {
                let (rising, falling) = column.split_at_mut(side / 2);
                rising.iter_mut().zip(gains).for_each(|(z, gain)| *z *= gain);
                falling.iter_mut().zip(gains.iter().rev()).for_each(|(z, gain)| *z *= gain);
            }
            inverse.process(columns);
        });

        let bands = rows.par_chunks_mut(band).zip(surface.par_chunks_mut(2 * band));
        bands.enumerate().with_min_len(fewest).for_each(|(index, (rows, surface))| {
            for (k, column) in columns.chunks_exact(side).enumerate() {
                for (row, [even, odd]) in rows.chunks_exact_mut(side).zip(column[2 * index * BAND..].as_chunks().0) {
                    row[mirror(k)] = Complex32::new(even.re + odd.im, odd.re - even.im);
                    row[k] = Complex32::new(even.re - odd.im, even.im + odd.re);
                }
            }
            inverse.process(rows);
            for (row, surface) in rows.chunks_exact(side).zip(surface.chunks_exact_mut(2 * side)) {
                let (even, odd) = surface.split_at_mut(side);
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
    buffers: [(&'static str, Buffer); 3],
    kernels: [Kernel; 3],
}

pub fn shader() -> Shader {
    Shader::new("lab/filter")
}

impl OnGpu {
    pub fn new(gpu: &Gpu, side: usize, gains: &[f32]) -> Result<Self> {
        let side = side as u32;
        let zeroed = |name, bytes: u64| (name, gpu.zeroed(name, bytes * u64::from(side * side)));
        let kernel = |entry| gpu.kernel("Elastic response", &shader(), entry);
        Ok(Self {
            gpu: gpu.clone(),
            side,
            fft: Fft::new(gpu, "Elastic response", UVec3::new(side, side, 1))?,
            buffers: [zeroed("reals", 4), zeroed("spectrum", 8), ("gains", gpu.upload("gains", gains))],
            kernels: [kernel("widen")?, kernel("multiply")?, kernel("narrow")?],
        })
    }
}

impl Convolve for OnGpu {
    fn convolve(&mut self, forces: &[f32], surface: &mut Vec<f32>) -> Result<()> {
        let [(_, reals), (_, spectrum), _] = &self.buffers;
        let groups = spread((self.side * self.side).div_ceil(GROUP).into());
        self.gpu.write(reals, 0, forces);
        let mut encoder = Encoder::new(&self.gpu);
        for (kernel, then_inverse) in self.kernels.iter().zip([Some(false), Some(true), None]) {
            encoder.dispatch(kernel, &self.side, &self.buffers, groups);
            if let Some(inverse) = then_inverse {
                (0..2).try_for_each(|axis| self.fft.encode(&mut encoder, spectrum, axis, inverse))?;
            }
        }
        let readback = encoder.read(reals, size_of_val(forces) as u64);
        encoder.submit();
        readback.take(&self.gpu).map(|values| *surface = values)
    }
}
