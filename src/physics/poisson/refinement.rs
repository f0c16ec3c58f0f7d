//! Iterative refinement: the CPU keeps the solution in f64, and has the GPU solve for what is left over.

use rayon::prelude::*;

use super::conjugate_gradient::{self, ConjugateGradient};
use super::network::Network;
use crate::error::Result;
use crate::gpu::Gpu;

const MOST_PASSES: u32 = 400;

impl Network {
    /// The error is within `tolerance` of the solution, in the energy norm. With nothing held, the mean charge is left out.
    pub fn solve(&self, gpu: &Gpu, charges: &[f64], tolerance: f64) -> Result<Vec<f64>> {
        if tolerance >= self.rounding() {
            let mut solution = vec![0.0; charges.len()];
            return self.correct(gpu, &mut None, charges.to_vec(), 0.0, &mut solution).map(|_| solution);
        }
        self.refine(gpu, tolerance, |u| {
            let inflow = self.outflow(|_, from, _, to, conductance| conductance * (u[to] - u[from]));
            inflow.iter().zip(charges).map(|(inflow, charge)| inflow + charge).collect()
        })
    }

    /// The same for an operator that this network need only approximate. `residual` gives the charges less the outflow.
    pub fn refine(&self, gpu: &Gpu, tolerance: f64, residual: impl Fn(&[f64]) -> Vec<f64>) -> Result<Vec<f64>> {
        let mut solution = vec![0.0; self.links.len()];
        let mut solver = None;
        let mut enough = None;
        for _ in 0..MOST_PASSES {
            let size = self.correct(gpu, &mut solver, residual(&solution), enough.unwrap_or(0.0), &mut solution)?;
            if size <= *enough.get_or_insert(tolerance * size) {
                return Ok(solution);
            }
        }
        Err(conjugate_gradient::unconverged(tolerance))
    }

    /// One pass. It adds the field of these charges to the solution, but for an error of `enough`, and returns its size.
    fn correct(
        &self,
        gpu: &Gpu,
        solver: &mut Option<ConjugateGradient>,
        charges: Vec<f64>,
        enough: f64,
        solution: &mut [f64],
    ) -> Result<f64> {
        let charges = self.projected(charges);
        let scale = charges.par_iter().map(|charge| charge.abs()).reduce(|| 0.0, f64::max);
        if scale == 0.0 {
            return Ok(0.0);
        }
        let solver = match solver {
            Some(solver) => solver,
            unmade => unmade.insert(ConjugateGradient::new(gpu, self)?),
        };
        let scaled: Vec<f32> = charges.par_iter().map(|charge| (charge / scale) as f32).collect();
        let size = solver.solve(gpu, &scaled, 0.5 * enough / scale)?.size;
        solution.par_iter_mut().zip(solver.solution(gpu)?).for_each(|(sum, part)| *sum += scale * f64::from(part));
        Ok(scale * size)
    }

    /// The error that one pass may leave: a field is a difference between neighbours of values that are rounded to f32.
    fn rounding(&self) -> f64 {
        f64::from(f32::EPSILON) * f64::from(self.lattice.counts.max_element())
    }
}
