//! The study's GPU method: eight kernels a step, in f32 or f64, with ψ copied back every so many steps.

use std::ops::RangeInclusive;

use num_complex::Complex;

use super::soliton::{Real, S, Soliton, parts};
use crate::error::Result;
use crate::gpu::{Buffer, Gpu, Kernel, Shader};
use crate::lab::contestant::Contestant;
use crate::lab::stream::{Stream, read};

pub struct Plain<T> {
    gpu: Gpu,
    points: u32,
    steps_between_readbacks: Option<u64>,
    buffers: [(&'static str, Buffer); 5],
    passes: [Kernel; 2],
    /// ψ as last read back.
    copy: Vec<Complex<T>>,
}

pub fn shader<T: Real>() -> Shader {
    Shader::new("lab/nlse").code(format!("alias Real = {};", T::WGSL))
}

impl<T: Real> Plain<T> {
    pub fn new(gpu: &Gpu, soliton: Soliton, steps_between_readbacks: Option<u64>) -> Result<Self> {
        let start = soliton.start::<T>();
        let [low, high] = soliton.ratios::<T>();
        let [stiffness, s, time_step] = [soliton.stiffness(), S, soliton.time_step()].map(T::of);
        let equation = gpu.upload("equation", &[low.re, low.im, high.re, high.im, stiffness, s, time_step]);
        let [psi, trial] = ["psi", "trial"].map(|name| (name, gpu.upload(name, &start)));
        let [slopes, laplacian] = ["slopes", "laplacian"].map(|name| (name, gpu.zeroed(name, psi.1.size())));
        let kernel = |entry| gpu.kernel("Wave function", &shader::<T>(), entry);
        Ok(Self {
            gpu: gpu.clone(),
            points: soliton.points as u32,
            steps_between_readbacks,
            buffers: [("equation", equation), psi, trial, slopes, laplacian],
            passes: [kernel("first_pass")?, kernel("second_pass")?],
            copy: Vec::new(),
        })
    }

    fn record(&self, stream: &mut Stream, steps: u64) {
        for stage in (0..steps).flat_map(|_| 0..4) {
            for kernel in &self.passes {
                stream.dispatch(kernel, &[self.points, stage], &self.buffers, self.points - 2);
            }
        }
    }

    fn read_back(&mut self) -> Result<()> {
        read(&self.gpu, &self.buffers[2].1, self.points as usize).map(|copy| self.copy = copy)
    }
}

impl<T: Real> Contestant for Plain<T> {
    fn advance(&mut self, steps: u64) -> Result<()> {
        let chunk = self.steps_between_readbacks.unwrap_or(u64::MAX);
        for done in (0..steps).step_by(chunk as usize) {
            Stream::run(&self.gpu, |stream| self.record(stream, chunk.min(steps - done)))?;
            if self.steps_between_readbacks.is_some() {
                self.read_back()?;
            }
        }
        Ok(())
    }

    fn steps(&self) -> RangeInclusive<u64> {
        self.steps_between_readbacks.unwrap_or(1)..=u64::MAX
    }

    fn answer(&mut self) -> Result<Vec<f32>> {
        if self.steps_between_readbacks.is_none() {
            self.read_back()?;
        }
        Ok(parts(&self.copy))
    }
}
