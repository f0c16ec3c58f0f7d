//! A block of vectors on the GPU, and the four things that the eigensolver does to it.
//! The vectors of a real problem go two to a complex column, which halves the work.

use glam::{UVec2, Vec2, Vec4};
use itertools::Itertools;
use nalgebra::DMatrix;
use num_complex::Complex64;

use super::hamiltonian::{self, Hamiltonian};
use crate::error::Result;
use crate::gpu::layout::gpu_struct;
use crate::gpu::{Bindings, Buffer, Encoder, Gpu, Kernel, Shader, bindings};
use crate::solvers::nlse::model::Model;
use crate::solvers::nlse::step::equation::{self, Equation, node_groups};

pub type Matrix = DMatrix<Complex64>;

const LABEL: &str = "Eigenstates";
/// Inner products are shared among about so many invocations, each with this many rows or more.
const PRODUCT_INVOCATIONS: u32 = 1 << 16;
const FEWEST_ROWS: u32 = 128;
/// A batch of sweeps updates about so many values, which no driver's watchdog minds, in at most so many dispatches.
const BATCH_VALUES: u64 = 1 << 28;
const BATCH_SWEEPS: u64 = 256;

gpu_struct! {
    struct Sweep {
        /// Over the first component's.
        dispersions: Vec2,
        rows: u32,
        columns: u32,
        /// The change becomes `keep` times itself and `factor` times (H − shift) of the vectors.
        keep: f32,
        factor: f32,
        /// If it is 0 or more, the discretisation's error along this axis takes the place of H.
        defect_axis: i32,
        /// The first column to be made random, and a seed; or the pairs of columns, and the rows for each invocation.
        first: u32,
        second: u32,
        padding: u32,
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct Shape {
    /// Every node of each component.
    pub rows: u32,
    pub columns: u32,
    pub is_real: bool,
}

impl Shape {
    pub fn new(model: &Model, vectors: usize) -> Self {
        let is_real = hamiltonian::is_real(model);
        let rows = model.lattice.len() as u32 * model.components().count() as u32;
        Self { rows, columns: vectors.div_ceil(1 + usize::from(is_real)) as u32, is_real }
    }

    pub fn vectors(self) -> usize {
        self.columns as usize * (1 + usize::from(self.is_real))
    }

    pub fn len(self) -> u64 {
        u64::from(self.rows) * u64::from(self.columns)
    }
}

pub struct Block {
    gpu: Gpu,
    pub shape: Shape,
    /// Row after row.
    pub vectors: Buffer,
    spare: Buffer,
    change: Buffer,
    operator: Bindings,
    constants: Sweep,
    /// They sweep, seed, multiply and rotate.
    kernels: [Kernel; 4],
}

impl Block {
    pub fn shaders(model: &Model) -> [Shader; 4] {
        let shader = |job| equation::shader("nlse/eigen").structure::<Sweep>().flag(job, true);
        let sweep = shader("SWEEP").flag("GAUGE", hamiltonian::has_links(model)).flag("SPINOR", model.is_spinor());
        [sweep.constant("AXES", model.grid.axes), shader("SEED"), shader("MULTIPLY"), shader("ROTATE")]
    }

    pub fn new(gpu: &Gpu, model: &Model, shape: Shape) -> Result<Self> {
        let [sweep, seed, multiply, rotate] = Self::shaders(model).map(|shader| gpu.kernel(LABEL, &shader, "main"));
        let [vectors, spare, change] = [(); 3].map(|()| gpu.zeroed("eigensolver's block", 8 * shape.len()));
        let second = model.second.as_ref().map_or(1.0, |second| second.a / model.a);
        Ok(Self {
            gpu: gpu.clone(),
            shape,
            vectors,
            spare,
            change,
            operator: vec![("equation", gpu.upload("equation", &[Equation::of(model)]))],
            constants: Sweep {
                dispersions: Vec2::new(1.0, second as f32),
                rows: shape.rows,
                columns: shape.columns,
                defect_axis: -1,
                ..bytemuck::Zeroable::zeroed()
            },
            kernels: [sweep?, seed?, multiply?, rotate?],
        })
    }

    pub fn set_operator(&mut self, hamiltonian: &Hamiltonian) {
        self.operator.truncate(1);
        self.operator.push(("terms", self.gpu.upload("potential", &hamiltonian.terms)));
        self.operator.push(("links", self.gpu.upload("links", &hamiltonian.links)));
    }

    /// Takes the vectors of an earlier block of the same shape.
    pub fn copy_from(&self, vectors: &Buffer) {
        let mut encoder = Encoder::new(&self.gpu);
        encoder.commands().copy_buffer_to_buffer(vectors, 0, &self.vectors, 0, vectors.size());
        encoder.submit();
    }

    /// Makes the columns random from this one on.
    pub fn seed(&self, first: u32, seed: u32) {
        let mut encoder = Encoder::new(&self.gpu);
        let buffers = [("result", &self.vectors)];
        self.run(&mut encoder, 1, Sweep { first, second: seed, ..self.constants }, &buffers, self.shape.len());
        encoder.submit();
    }

    /// Multiplies the vectors by Chebyshev's polynomial of this degree, which stays within ±1 over the `damped` energies
    /// and grows quickly below them. Reinsch's form of the recurrence keeps its precision at the low end.
    pub fn filter(&mut self, damped: [f64; 2], degree: u64) -> Result<()> {
        let shifts = self.shifts(|_| damped[0]);
        let factor = (-2.0 / (damped[1] - damped[0])) as f32;
        let batch = (BATCH_VALUES / self.shape.len()).clamp(1, BATCH_SWEEPS);
        let mut running = None;
        for sweeps in &(0..degree).chunks(batch as usize) {
            let mut encoder = Encoder::new(&self.gpu);
            for number in sweeps {
                let keep = f32::from(number > 0);
                self.sweep(&mut encoder, Sweep { keep, factor: (1.0 + keep) * factor, ..self.constants }, &shifts);
                std::mem::swap(&mut self.vectors, &mut self.spare);
            }
            running.replace(encoder.submit()).map_or(Ok(()), |earlier| earlier.wait(&self.gpu))?;
        }
        Ok(())
    }

    /// The matrices of the vectors' overlaps, and of H less `shift`.
    pub fn project(&self, shift: f64) -> Result<[Matrix; 2]> {
        let mut encoder = Encoder::new(&self.gpu);
        self.sweep(&mut encoder, Sweep { factor: 1.0, ..self.constants }, &self.shifts(|_| shift));
        let pairs = (0..self.shape.columns).flat_map(|i| (i..self.shape.columns).map(move |j| UVec2::new(i, j)));
        let pairs = pairs.collect_vec();
        let sums = self.multiply(encoder, &self.vectors, &pairs)?;
        let size = self.shape.vectors();
        Ok([0, 1].map(|which| {
            let mut matrix = Matrix::zeros(size, size);
            for (pair, sums) in pairs.iter().zip(&sums) {
                let [i, j] = [pair.x as usize, pair.y as usize];
                let [xx, xy, yx, yy] = sums[which];
                match self.shape.is_real {
                    true => {
                        matrix.view_mut((2 * i, 2 * j), (2, 2)).copy_from_slice(&[xx, yx, xy, yy].map(Complex64::from))
                    }
                    false => matrix[(i, j)] = Complex64::new(xx + yy, if i == j { 0.0 } else { xy - yx }),
                }
            }
            Matrix::from_fn(size, size, |i, j| if i <= j { matrix[(i, j)] } else { matrix[(j, i)].conj() })
        }))
    }

    /// ‖Hx − Ex‖ for each vector x.
    pub fn residuals(&self, energies: &[f64]) -> Result<Vec<f64>> {
        let squares = self.squares(Sweep { factor: 1.0, ..self.constants }, |vector| energies[vector])?;
        Ok(squares.into_iter().map(f64::sqrt).collect())
    }

    /// By how much the grid's differences along an axis lower each vector's kinetic energy, to leading order.
    pub fn defects(&self, axis: usize) -> Result<Vec<f64>> {
        self.squares(Sweep { factor: 1.0, defect_axis: axis as i32, ..self.constants }, |_| 0.0)
    }

    /// Replaces the vectors by the sums of them that the matrix's columns give.
    pub fn rotate(&mut self, matrix: &Matrix) {
        let entry = |(i, j): (usize, usize)| match self.shape.is_real {
            true => [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(row, column)| matrix[(2 * i + row, 2 * j + column)].re),
            false => [matrix[(i, j)].re, matrix[(i, j)].im, -matrix[(i, j)].im, matrix[(i, j)].re],
        };
        let columns = 0..self.shape.columns as usize;
        let entries = columns.clone().cartesian_product(columns).map(|at| entry(at).map(|part| part as f32));
        let rotation = self.gpu.upload("rotation", &entries.collect_vec());
        let mut encoder = Encoder::new(&self.gpu);
        let buffers = [("vectors", &self.vectors), ("rotation", &rotation), ("result", &self.spare)];
        self.run(&mut encoder, 3, self.constants, &buffers, self.shape.len());
        encoder.submit();
        std::mem::swap(&mut self.vectors, &mut self.spare);
    }

    /// The first so many vectors.
    pub fn download(&self, count: usize) -> Result<Vec<Vec<num_complex::Complex32>>> {
        use rayon::prelude::*;
        let mut encoder = Encoder::new(&self.gpu);
        let readback = encoder.read(&self.vectors, 8 * self.shape.len());
        encoder.submit().wait(&self.gpu)?;
        let values: Vec<[f32; 2]> = readback.take(&self.gpu)?;
        let Shape { columns, is_real, .. } = self.shape;
        let vector = |number: usize| {
            let own = |row: &[[f32; 2]]| match is_real {
                true => row[number / 2][number % 2].into(),
                false => num_complex::Complex32::new(row[number][0], row[number][1]),
            };
            values.chunks(columns as usize).map(own).collect()
        };
        Ok((0..count).into_par_iter().map(vector).collect())
    }

    fn shifts(&self, of_vector: impl Fn(usize) -> f64) -> Buffer {
        let parts = (0..2 * self.shape.columns as usize).map(|part| if self.shape.is_real { part } else { part / 2 });
        self.gpu.upload("shifts", &parts.map(|vector| of_vector(vector) as f32).collect_vec())
    }

    fn sweep(&self, encoder: &mut Encoder, sweep: Sweep, shifts: &Buffer) {
        let buffers =
            [("vectors", &self.vectors), ("result", &self.spare), ("change", &self.change), ("shifts", shifts)];
        self.run(encoder, 0, sweep, &buffers, self.shape.len());
    }

    /// The squared length of what a sweep makes of each vector.
    fn squares(&self, sweep: Sweep, shift: impl Fn(usize) -> f64) -> Result<Vec<f64>> {
        let mut encoder = Encoder::new(&self.gpu);
        self.sweep(&mut encoder, sweep, &self.shifts(shift));
        let sums = self.multiply(encoder, &self.change, &(0..self.shape.columns).map(UVec2::splat).collect_vec())?;
        let of_column =
            |[[xx, _, _, yy], _]: [[f64; 4]; 2]| if self.shape.is_real { vec![xx, yy] } else { vec![xx + yy] };
        Ok(sums.into_iter().flat_map(of_column).collect())
    }

    /// For each pair of columns, the four products of their parts: of `left` with itself, and with the change.
    fn multiply(&self, mut encoder: Encoder, left: &Buffer, pairs: &[UVec2]) -> Result<Vec<[[f64; 4]; 2]>> {
        let count = pairs.len() as u32;
        let rows_each = self.shape.rows.div_ceil(PRODUCT_INVOCATIONS.div_ceil(count)).max(FEWEST_ROWS);
        let invocations = u64::from(count * self.shape.rows.div_ceil(rows_each));
        let partials = self.gpu.zeroed("partial sums", 32 * invocations);
        let listed = self.gpu.upload("pairs", pairs);
        let buffers = [("vectors", left), ("change", &self.change), ("pairs", &listed), ("partials", &partials)];
        self.run(&mut encoder, 2, Sweep { first: count, second: rows_each, ..self.constants }, &buffers, invocations);
        let readback = encoder.read(&partials, 32 * invocations);
        encoder.submit().wait(&self.gpu)?;
        let partials: Vec<[Vec4; 2]> = readback.take(&self.gpu)?;
        let sum = |pair: usize, which: usize| {
            partials[pair..].iter().step_by(pairs.len()).map(|own| own[which].as_dvec4()).sum::<glam::DVec4>()
        };
        Ok((0..pairs.len()).map(|pair| [0, 1].map(|which| sum(pair, which).to_array())).collect())
    }

    fn run(
        &self,
        encoder: &mut Encoder,
        kernel: usize,
        sweep: Sweep,
        own: &[(&'static str, &Buffer)],
        invocations: u64,
    ) {
        let parameters = bytemuck::bytes_of(&sweep);
        encoder.dispatch_on(
            &self.kernels[kernel],
            parameters,
            &bindings(own),
            &self.operator,
            node_groups(invocations),
        );
    }
}
