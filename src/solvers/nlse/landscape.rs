//! A scene's formula over the nodes: checked on the CPU, and painted into a buffer by the GPU.

use glam::Vec4;
use num_complex::Complex64;
use rayon::prelude::*;

use super::medium::{self, node_groups};
use crate::error::{Error, Result};
use crate::formula::{COORDINATES, Formula, Wgsl, real};
use crate::gpu::{Buffer, Encoder, Gpu, Kernel, Shader};
use crate::ops::Lattice;
use crate::scene::{Param, Table};
use crate::text::significant;

/// |ψ|⁴ must still fit an f32 when summed over the nodes.
pub const LARGEST_PSI: f64 = 1e7;
const LARGEST_REAL: f64 = 1e18;
/// What fits in a dispatch's parameters.
const MOST_CONSTANTS: usize = 1023;

#[derive(Clone, PartialEq)]
pub struct Landscape {
    key: String,
    pub formula: Formula,
}

impl Landscape {
    pub fn read(table: &Table, param: &Param) -> Result<Self> {
        Ok(Self { key: table.key(param.key), formula: table.formula(param)?.clone() })
    }

    pub fn error(&self, cause: impl std::fmt::Display) -> Error {
        Error::at(&self.key, cause)
    }

    /// Its values at every `stride`-th node, which must be real.
    pub fn real_values(&self, lattice: &Lattice, stride: usize, time: f64) -> Result<Vec<f32>> {
        self.sample(lattice, stride, time, |value| match real(value) {
            Some(value) if value.abs() <= LARGEST_REAL => Ok(value as f32),
            Some(_) => Err("is too large"),
            None => Err("is not real"),
        })
    }

    /// Its values at every `stride`-th node at t = 0, as a wave function.
    pub fn wave_values(&self, lattice: &Lattice, stride: usize) -> Result<Vec<Complex64>> {
        self.sample(lattice, stride, 0.0, |value| match value.norm_sqr() <= LARGEST_PSI.powi(2) {
            true => Ok(value),
            false => Err("is too large for single precision"),
        })
    }

    fn sample<T: Send>(
        &self,
        lattice: &Lattice,
        stride: usize,
        time: f64,
        accept: impl Fn(Complex64) -> Result<T, &'static str> + Sync,
    ) -> Result<Vec<T>> {
        let position = |index| lattice.position(lattice.node(index));
        let value = |index| match self.formula.at(position(index), time) {
            value if value.is_finite() => accept(value),
            _ => Err("is not a finite number"),
        };
        let indices = (0..lattice.len() as usize).into_par_iter().step_by(stride);
        indices.clone().map(|index| value(index).ok()).collect::<Option<_>>().ok_or_else(|| {
            // Found afresh, so that the place named does not depend on which thread met one first.
            let first = indices.find_map_first(|index| value(index).err().map(|fault| (position(index), fault)));
            let (point, fault) = first.unwrap_or_default();
            let inputs = (0..lattice.axes).chain(self.formula.uses_input(3).then_some(3));
            let place = inputs.map(|n| format!("{} = {}", COORDINATES[n], significant(point.extend(time)[n], 4)));
            self.error(format!("{fault} at {}", place.collect::<Vec<_>>().join(", ")))
        })
    }

    /// The shader that paints it, as `f32` if `is_real` and else as `vec2f`.
    pub fn shader(&self, is_real: bool) -> Result<Shader> {
        let wgsl = Wgsl::new(&self.formula);
        if wgsl.constants(0.0).len() > MOST_CONSTANTS {
            return Err(self.error(format!("with its variables written out, it has over {MOST_CONSTANTS} numbers")));
        }
        let shader = medium::shader("nlse/paint").flag("REAL", is_real);
        Ok(shader.constant("MOST_CONSTANTS", MOST_CONSTANTS).code(wgsl.code))
    }
}

pub struct Painter {
    wgsl: Wgsl,
    kernel: Kernel,
    nodes: u64,
    /// Real values are held within this magnitude.
    ceiling: f32,
}

impl Painter {
    /// With a `ceiling` it paints real values, and without one complex ones.
    pub fn new(gpu: &Gpu, landscape: &Landscape, lattice: &Lattice, ceiling: Option<f64>) -> Result<Self> {
        let kernel = gpu.kernel("Formulas", &landscape.shader(ceiling.is_some())?, "paint")?;
        let ceiling = ceiling.unwrap_or(0.0).min(LARGEST_REAL) as f32;
        Ok(Self { wgsl: Wgsl::new(&landscape.formula), kernel, nodes: lattice.len(), ceiling })
    }

    /// `buffers` holds the values and, if they are real, the walls to add to them.
    pub fn paint(&self, encoder: &mut Encoder, medium: &Buffer, buffers: &[&Buffer], time: f64) {
        let numbers: Vec<_> = [Vec4::splat(self.ceiling)].into_iter().chain(self.wgsl.constants(time)).collect();
        let (numbers, medium) = (bytemuck::cast_slice(&numbers), std::slice::from_ref(medium));
        encoder.dispatch_on(&self.kernel, numbers, buffers, medium, node_groups(self.nodes));
    }
}

/// A stride that picks about `most` nodes, evenly spread.
pub fn stride_for(lattice: &Lattice, most: usize) -> usize {
    let plane = lattice.counts.to_array()[..lattice.axes - 1].iter().map(|&count| count as usize).product();
    let least = (lattice.len() as usize).div_ceil(most);
    // A stride that shares a factor with a row or a plane would keep to the same few columns.
    (least..).find(|&stride| common_factor(stride, plane) == 1).unwrap_or(least)
}

fn common_factor(a: usize, b: usize) -> usize {
    if b == 0 { a } else { common_factor(b, a % b) }
}
