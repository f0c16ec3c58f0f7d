//! The fields at time 0: the scene's own, corrected so that they obey Gauss's law.

use std::f64::consts::PI;

use glam::{DVec2, IVec2, UVec3};
use num_complex::Complex64;
use rustfft::{FftDirection, FftPlanner};

use super::layout::{COMPONENTS, Cell, Component};
use super::plasma::{Filter, Plasma};
use crate::error::{Error, Result};
use crate::scene::{Boundary, Grid};

/// B is refused if its divergence passes this share of its two terms, which sampling alone would not cause.
const MOST_DIVERGENCE: f64 = 0.1;

/// The grid's nodes, continued past a wall by the image of opposite charge, which makes every axis periodic.
struct Nodes {
    cells: IVec2,
    counts: IVec2,
    period: IVec2,
}

impl Nodes {
    fn all(counts: IVec2) -> impl Iterator<Item = IVec2> {
        (0..counts.y).flat_map(move |y| (0..counts.x).map(move |x| IVec2::new(x, y)))
    }

    /// The index of a node, or of the one that it mirrors; and the sign that a charge has there.
    fn find(&self, node: IVec2) -> (usize, f64) {
        let (mut node, mut sign) = (node.rem_euclid(self.period), 1.0);
        for axis in (0..2).filter(|&axis| self.counts[axis] > self.cells[axis]) {
            sign *= f64::from((self.cells[axis] - node[axis]).signum() * node[axis].signum());
            node[axis] = node[axis].min(self.period[axis] - node[axis]);
        }
        ((node.y * self.counts.x + node.x) as usize, sign)
    }

    fn at(&self, values: &[f64], node: IVec2) -> f64 {
        let (index, sign) = self.find(node);
        sign * values[index]
    }

    /// As `shaders/pic/smooth.wgsl` does.
    fn smooth(&self, values: Vec<f64>, filter: Filter) -> Vec<f64> {
        filter.sides().flat_map(|side| IVec2::AXES.map(|step| (side, step))).fold(values, |values, (side, step)| {
            let at = |node| self.at(&values, node);
            Self::all(self.counts)
                .map(|node| (1.0 - 2.0 * side) * at(node) + side * (at(node - step) + at(node + step)))
                .collect()
        })
    }

    /// The φ with −∇²φ = `charge`, which is zero on the walls.
    fn potential(&self, charge: &[f64], spacing: DVec2) -> Vec<f64> {
        let (width, height) = (self.period.x as usize, self.period.y as usize);
        let mut waves: Vec<Complex64> = Self::all(self.period).map(|node| self.at(charge, node).into()).collect();
        // Each call transforms the rows and then transposes, so two make a whole transform.
        let mut planner = FftPlanner::new();
        let mut transform = |waves: &mut Vec<Complex64>, direction: FftDirection| {
            for (length, lines) in [(width, height), (height, width)] {
                planner.plan_fft(length, direction).process(waves);
                *waves = (0..waves.len()).map(|n| waves[n % lines * length + n / lines]).collect();
            }
        };
        transform(&mut waves, FftDirection::Forward);
        for (wave, mode) in waves.iter_mut().zip(Self::all(self.period)) {
            let k = 2.0 * (PI * mode.as_dvec2() / self.period.as_dvec2()).map(f64::sin) / spacing;
            *wave *= if mode == IVec2::ZERO { 0.0 } else { (k.length_squared() * (width * height) as f64).recip() };
        }
        transform(&mut waves, FftDirection::Inverse);
        Self::all(self.counts).map(|node| waves[node.y as usize * width + node.x as usize].re).collect()
    }
}

/// `charge` is the whole charge density on each node, and `background` its fixed part, both before any smoothing.
pub fn initial_fields(plasma: &Plasma, charge: Vec<f64>, background: Vec<f64>) -> Result<Vec<Cell>> {
    let (grid, spacing) = (&plasma.grid, plasma.spacing());
    let [cells, counts] = [grid.cells, grid.nodes()].map(|counts| counts.truncate().as_ivec2());
    let nodes = Nodes { cells, counts, period: cells * (counts - cells + 1) };
    let mut fields = vec![vec![0.0; plasma.nodes()]; 6];
    for ((component, profile), values) in COMPONENTS.iter().zip(&plasma.initial).zip(&mut fields) {
        let (Some(profile), lattice) = (profile, component.lattice(grid)) else { continue };
        for (n, index) in component.indices(grid).enumerate() {
            let node = lattice.node(n);
            if !is_shorted(grid, component, node) {
                values[index] = profile.at(lattice.position(node).truncate())?;
            }
        }
    }
    let slope = |values: &[f64], axis: usize, from: IVec2| {
        (values[nodes.find(from + IVec2::AXES[axis]).0] - values[nodes.find(from).0]) / spacing[axis]
    };
    check_no_monopoles(plasma, Nodes::all(cells).map(|cell| [0, 1].map(|axis| slope(&fields[3 + axis], axis, cell))))?;

    let mut missing = nodes.smooth(charge, plasma.filter);
    for (missing, node) in missing.iter_mut().zip(Nodes::all(counts)) {
        *missing -= (0..grid.axes).map(|axis| slope(&fields[axis], axis, node - IVec2::AXES[axis])).sum::<f64>();
    }
    if missing.iter().any(|charge| *charge != 0.0) {
        let potential = nodes.potential(&missing, spacing);
        for (index, node) in Nodes::all(counts).enumerate() {
            for axis in (0..grid.axes).filter(|&axis| node[axis] < cells[axis]) {
                fields[axis][index] -= slope(&potential, axis, node);
            }
        }
    }
    let cell = |(index, background): (usize, f64)| {
        let mut cell = Cell::default();
        COMPONENTS.iter().zip(&fields).for_each(|(component, values)| *component.of(&mut cell) = values[index] as f32);
        cell.j.w = background as f32;
        cell
    };
    Ok(nodes.smooth(background, plasma.filter).into_iter().enumerate().map(cell).collect())
}

/// Whether this is a component of E along a conducting wall.
pub fn is_shorted(grid: &Grid, component: &Component, node: UVec3) -> bool {
    let wall = |axis: usize, end: usize| {
        grid.edges[axis][end] == Boundary::Reflecting && node[axis] == end as u32 * grid.cells[axis]
    };
    component.vector == 0 && (0..2).any(|axis| axis != component.axis && (wall(axis, 0) || wall(axis, 1)))
}

/// `terms` holds ∂Bx/∂x and ∂By/∂y in each cell.
fn check_no_monopoles(plasma: &Plasma, terms: impl Iterator<Item = [f64; 2]>) -> Result<()> {
    let [divergence, size] =
        terms.fold([0.0; 2], |[sum, size], [x, y]| [sum + (x + y).abs(), size + x.abs() + y.abs()]);
    let blamed = (0..2).find_map(|axis| plasma.initial[3 + axis].as_ref().filter(|profile| profile.varies_along(axis)));
    match blamed.filter(|_| divergence > MOST_DIVERGENCE * size) {
        Some(profile) => {
            Err(Error::at(&profile.key, "gives the magnetic field a divergence; ∂Bx/∂x + ∂By/∂y must be 0"))
        }
        None => Ok(()),
    }
}
