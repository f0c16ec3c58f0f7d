//! The fast Fourier transform (FFT) along one axis of a buffer: radix-2 Cooley–Tukey, in one or two Stockham passes.

use std::f64::consts::TAU;

use glam::{DVec2, UVec3, Vec2};

use crate::error::{Error, Result};
use crate::gpu::layout::gpu_struct;
use crate::gpu::{Buffer, Encoder, Gpu, Kernel, Shader, spread};

/// A workgroup's memory holds 2 to this power of numbers. Longer lines take two passes.
const TILE_BITS: u32 = 11;

gpu_struct! {
    struct Stage {
        // The length of this pass's lines, of the whole axis and of the table of roots, as powers of two.
        bits: u32,
        axis_bits: u32,
        root_bits: u32,
        lines: u32,
        axis_stride: u32,
        input_stride: u32,
        output_stride: u32,
        sign: f32,
    }
}

/// Transforms buffers of `vec2f` of one shape, with x running fastest.
pub struct Fft {
    counts: UVec3,
    root_bits: u32,
    roots: Buffer,
    scratch: Buffer,
    in_place: Kernel,
    /// Only if some axis takes two passes.
    across: Option<Kernel>,
}

/// exp(−2πi n / count) for each n. They come from the host, since a GPU's sine may be good to only eleven bits.
pub fn roots_of_unity(gpu: &Gpu, count: u32) -> Buffer {
    let root = |n: u32| DVec2::from_angle(-TAU * f64::from(n) / f64::from(count)).as_vec2();
    gpu.upload("roots of unity", &(0..count).map(root).collect::<Vec<Vec2>>())
}

impl Fft {
    pub const LONGEST: u32 = 1 << (2 * TILE_BITS);

    /// `label` is its row in the timing panel. Only the axes that are transformed need be powers of two.
    pub fn new(gpu: &Gpu, label: &'static str, counts: UVec3) -> Result<Self> {
        let longest = counts.to_array().into_iter().filter(Self::takes).max().unwrap_or(1);
        let ([in_place, across], is_long) = (Self::shaders(), longest > 1 << TILE_BITS);
        Ok(Self {
            counts,
            root_bits: longest.ilog2(),
            roots: roots_of_unity(gpu, longest),
            scratch: gpu.zeroed("half-done transform", u64::from(is_long) * 8 * counts.as_u64vec3().element_product()),
            in_place: gpu.kernel(label, &in_place, "transform")?,
            across: is_long.then(|| gpu.kernel(label, &across, "transform")).transpose()?,
        })
    }

    fn takes(length: &u32) -> bool {
        length.is_power_of_two() && *length <= Self::LONGEST
    }

    pub fn shaders() -> [Shader; 2] {
        let shader = Shader::new("ops/fft").structure::<Stage>().constant("TILE_BITS", TILE_BITS);
        [shader.clone().flag("IN_PLACE", true), shader]
    }

    /// Replaces each line by X(k) = Σ x(n) exp(−2πi kn/N). The `inverse` has the other sign, and is not divided by N.
    pub fn encode(&self, encoder: &mut Encoder, values: &Buffer, axis: usize, inverse: bool) -> Result<()> {
        let length = self.counts[axis];
        if !Self::takes(&length) {
            return Err(Error::failure(format!("cannot take the Fourier transform of {length} points")));
        }
        let (axis_bits, axis_stride) = (length.ilog2(), self.counts.to_array()[..axis].iter().product::<u32>());
        let mut pass = |kernel: &Kernel, [input, output]: [&Buffer; 2], bits: u32, bits_done: u32| {
            let stage = Stage {
                bits,
                axis_bits,
                root_bits: self.root_bits,
                lines: self.counts.element_product() >> bits,
                axis_stride,
                input_stride: axis_stride << (axis_bits - bits),
                output_stride: axis_stride << bits_done,
                sign: if inverse { -1.0 } else { 1.0 },
            };
            let buffers = [("roots", &self.roots), ("input", input), ("output", output)];
            encoder.dispatch(kernel, &stage, &buffers, spread(stage.lines.div_ceil(1 << (TILE_BITS - bits)).into()));
        };
        match &self.across {
            Some(across) if axis_bits > TILE_BITS => {
                let first = axis_bits / 2;
                pass(across, [values, &self.scratch], first, 0);
                pass(across, [&self.scratch, values], axis_bits - first, first);
            }
            _ if length > 1 => pass(&self.in_place, [values; 2], axis_bits, 0),
            _ => {}
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use num_complex::{Complex32, Complex64};
    use rustfft::{FftDirection, FftPlanner};

    use super::*;
    use crate::testing::{gpu, relative_error};

    #[test]
    fn every_axis_agrees_with_rustfft() {
        let (gpu, mut random) = (gpu(), fastrand::Rng::with_seed(1));
        Fft::shaders().iter().for_each(|shader| shader.validate().unwrap());
        for shape in [[2, 1, 1], [64, 8, 4], [2048, 3, 1], [5, 256, 3], [3, 7, 16], [8192, 3, 1], [3, 4096, 2]] {
            let fft = Fft::new(&gpu, "Spectrum", shape.into()).unwrap();
            let [nx, ny, nz] = shape.map(|count| count as usize);
            let values: Vec<_> = (0..nx * ny * nz).map(|_| Complex32::new(random.f32() - 0.5, random.f32())).collect();
            for (axis, inverse) in (0..3).flat_map(|axis| [(axis, false), (axis, true)]) {
                let (buffer, mut encoder) = (gpu.upload("values", &values), Encoder::new(&gpu));
                let (length, stride) = (shape[axis] as usize, [1, nx, nx * ny][axis]);
                assert_eq!(fft.encode(&mut encoder, &buffer, axis, inverse).is_ok(), length.is_power_of_two());
                if !length.is_power_of_two() {
                    continue;
                }
                let readback = encoder.read(&buffer, 8 * values.len() as u64);
                encoder.submit();
                let found: Vec<f64> = readback.take::<f32>(&gpu).unwrap().into_iter().map(f64::from).collect();

                let direction = if inverse { FftDirection::Inverse } else { FftDirection::Forward };
                let plan = FftPlanner::new().plan_fft(length, direction);
                let mut expected: Vec<_> = values.iter().map(|z| Complex64::new(z.re.into(), z.im.into())).collect();
                for first in (0..values.len()).filter(|n| (n / stride) % length == 0) {
                    let mut line: Vec<_> = (0..length).map(|n| expected[first + n * stride]).collect();
                    plan.process(&mut line);
                    (0..length).for_each(|n| expected[first + n * stride] = line[n]);
                }
                let error = relative_error(&found, bytemuck::cast_slice(&expected));
                assert!(error < 5e-7, "{shape:?} along {axis}: {error}");
            }
        }
    }
}
