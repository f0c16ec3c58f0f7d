//! The modes of a waveguide, found on the Yee grid's own cross-section so that they travel on it unchanged.
//!
//! With e = (E_u, E_v), h = (H_v, −H_u), and K and Ω the wavenumber and frequency as differences see them, Maxwell's
//! equations become K h = Q e and K e = P h. The largest eigenvalues K² of PQ come from Chebyshev-filtered subspace iteration.

use std::f64::consts::PI;

use glam::{DVec3, IVec3};
use nalgebra::{DMatrix, DVector};
use num_complex::Complex64;
use rayon::prelude::*;

use super::conductors::Conductors;
use super::media::Media;
use super::model::Model;
use super::source::{Guide, Source};
use super::yee::Component;
use crate::error::{Error, Result};
use crate::scene::Cuboid;

const MOST_UNKNOWNS: usize = 40_000;
const MOST_ROUNDS: usize = 200;
/// Relative to the largest K²: the residual at which a mode is found, and the gap below which two modes are degenerate.
const RESIDUAL: f64 = 1e-6;
const DEGENERATE: f64 = 1e-4;

/// The grid across the guide. Each array holds the u components, and then the v ones, with u running fastest.
struct Section {
    /// Along the guide, and then u and v.
    axes: [usize; 3],
    first: IVec3,
    counts: [usize; 2],
    spacing: [f64; 2],
    /// Ωε and Ωμ for e and h; both are zero where E is held.
    electric: Vec<f64>,
    magnetic: Vec<f64>,
    /// 1/Ωε and 1/Ωμ for the components along the guide.
    nodes: Vec<f64>,
    faces: Vec<f64>,
    /// The K² below which a wave leaks out through the window's rim.
    cladding: f64,
}

pub struct GuidedMode {
    section: Section,
    e: DVector<f64>,
    h: DVector<f64>,
    /// Signed by the direction of travel.
    wavenumber: f64,
}

impl Section {
    fn new(source: &Source, guide: &Guide, model: &Model, omega: f64) -> Result<Self> {
        let grid = &model.grid;
        let axes = [0, 1, 2].map(|turn| (guide.axis + turn) % 3);
        let in_cells = |point: DVec3| ((point - grid.corner()) / grid.spacing()).round().as_ivec3();
        let window = Cuboid { center: source.center, half: 0.5 * guide.window };
        let is_whole = |axis: usize| axis >= grid.axes || grid.fills_period(window, axis);
        let mut first = in_cells(window.low()).max(IVec3::ZERO);
        let mut end = in_cells(window.high()).min(grid.cells.as_ivec3());
        for axis in (0..3).filter(|&axis| is_whole(axis)) {
            first[axis] = 0;
            end[axis] = grid.cells[axis] as i32;
        }
        first[guide.axis] = in_cells(source.center)[guide.axis];
        let counts = [1, 2].map(|which| (end - first)[axes[which]].max(1) as usize);
        let size = counts[0] * counts[1];
        if 2 * size > MOST_UNKNOWNS {
            let cause =
                format!("the window has {size} cells, and {} is the most; give a smaller one", MOST_UNKNOWNS / 2);
            return Err(Error::at(format!("{}.size", source.path), cause));
        }

        let media = Media::new(model);
        let conductors = Conductors::new(&model.objects, grid, model.mode);
        let stacks = [media.stack(), conductors.stack()];
        let node = |index: usize| {
            first
                + IVec3::AXES[axes[1]] * (index % counts[0]) as i32
                + IVec3::AXES[axes[2]] * (index / counts[0]) as i32
        };
        // The real part of ε or μ, and 0 where E is held. The window's rim is a conductor.
        let constant = |component: Component, index: usize| -> Result<f64> {
            let node = node(index);
            let cell = grid.cell_around(component.position(grid, node));
            let [of_media, of_conductors] =
                [0, 1].map(|stack| stacks[stack].within(Cuboid { half: 4.0 * cell.half, ..cell }));
            let mixture = media.average(&of_media, cell, component.axis)?;
            let factor = conductors.factor(component, node);
            let is_on_rim = |&axis: &usize| !is_whole(axis) && axis != component.axis && node[axis] == first[axis];
            Ok(match component.magnetic {
                true => factor * mixture.material.mu,
                false if !model.mode.has(component) || axes[1..].iter().any(is_on_rim) => 0.0,
                false if conductors.holds(&of_conductors, component, node) => 0.0,
                false => factor * (model.index_of(&mixture, omega).powi(2) / mixture.material.mu).re,
            })
        };
        let table = |component: Component| (0..size).into_par_iter().map(|index| constant(component, index)).collect();
        let [along, u, v] = axes;
        let [e_along, e_u, e_v]: [Result<Vec<f64>>; 3] = [along, u, v].map(|axis| table(Component::e(axis)));
        let [h_along, h_u, h_v]: [Result<Vec<f64>>; 3] = [along, u, v].map(|axis| table(Component::h(axis)));
        let electric: Vec<f64> = [e_u?, e_v?].concat().iter().map(|epsilon| omega * epsilon).collect();
        let open = [h_v?, h_u?].concat().into_iter().zip(&electric);
        let magnetic: Vec<f64> = open.map(|(mu, electric)| if *electric == 0.0 { 0.0 } else { omega * mu }).collect();
        let inverse =
            |values: Vec<f64>| values.iter().map(|&own| if own == 0.0 { 0.0 } else { (omega * own).recip() }).collect();

        let is_by_open_rim = |index: usize| {
            axes[1..].iter().filter(|&&axis| !is_whole(axis)).any(|&axis| {
                let is_wall =
                    |side: usize, at: i32| model.layers[axis][side] == 0 && at == side as i32 * grid.cells[axis] as i32;
                let at = node(index % size)[axis];
                at == first[axis] + 1 && !is_wall(0, first[axis]) || at == end[axis] - 1 && !is_wall(1, end[axis])
            })
        };
        let rim = (0..2 * size).filter(|&index| is_by_open_rim(index)).map(|index| electric[index] * magnetic[index]);
        Ok(Self {
            cladding: rim.fold(0.0, f64::max),
            spacing: [u, v].map(|axis| grid.spacing()[axis]),
            nodes: inverse(e_along?),
            faces: inverse(h_along?),
            electric,
            magnetic,
            axes,
            first,
            counts,
        })
    }

    /// The difference of an array along u (0) or v (1), forward (1) or backward (−1). The arrays wrap round.
    fn slope(&self, values: &[f64], index: usize, axis: usize, way: isize) -> f64 {
        let stride = [1, self.counts[0]][axis];
        let own = index / stride % self.counts[axis];
        let other = (own as isize + way).rem_euclid(self.counts[axis] as isize) as usize;
        way as f64 * (values[index + other * stride - own * stride] - values[index]) / self.spacing[axis]
    }

    /// Q e = Ωε e − curlᵀ (1/Ωμ) curl e.
    fn ampere(&self, e: &[f64]) -> Vec<f64> {
        let size = self.faces.len();
        let (u, v) = e.split_at(size);
        let curl: Vec<f64> =
            (0..size).map(|at| self.faces[at] * (self.slope(v, at, 0, 1) - self.slope(u, at, 1, 1))).collect();
        let term =
            |at: usize| if at < size { -self.slope(&curl, at, 1, -1) } else { self.slope(&curl, at - size, 0, -1) };
        (0..2 * size)
            .map(|at| if self.electric[at] == 0.0 { 0.0 } else { self.electric[at] * e[at] + term(at) })
            .collect()
    }

    /// P h = Ωμ h + grad (1/Ωε) div h.
    fn faraday(&self, h: &[f64]) -> Vec<f64> {
        let size = self.nodes.len();
        let (u, v) = h.split_at(size);
        let divergence: Vec<f64> =
            (0..size).map(|at| self.nodes[at] * (self.slope(u, at, 0, -1) + self.slope(v, at, 1, -1))).collect();
        let term = |at: usize| self.slope(&divergence, at % size, at / size, 1);
        (0..2 * size)
            .map(|at| if self.magnetic[at] == 0.0 { 0.0 } else { self.magnetic[at] * h[at] + term(at) })
            .collect()
    }

    /// PQ, less `shift` on the components that are free.
    fn apply(&self, e: &DVector<f64>, shift: f64) -> DVector<f64> {
        DVector::from_vec(self.faraday(&self.ampere(e.as_slice()))) - shift * e
    }

    fn each_column(basis: &DMatrix<f64>, change: impl Fn(DVector<f64>) -> DVector<f64> + Sync) -> DMatrix<f64> {
        let columns: Vec<_> =
            (0..basis.ncols()).into_par_iter().map(|column| change(basis.column(column).into())).collect();
        DMatrix::from_columns(&columns)
    }

    /// Chebyshev's polynomial of PQ, which stays small for eigenvalues within `unwanted` and grows fast above them.
    fn filter(&self, start: DVector<f64>, unwanted: [f64; 2], degree: usize) -> DVector<f64> {
        let middle = unwanted[0].midpoint(unwanted[1]);
        let reach = 0.5 * (unwanted[1] - unwanted[0]);
        let mut now = self.apply(&start, middle) / reach;
        let mut before = start;
        for _ in 1..degree {
            let next = self.apply(&now, middle) * (2.0 / reach) - before;
            before = std::mem::replace(&mut now, next);
        }
        now
    }

    /// The guided modes among the `count` highest, from the highest, each with its K². Degenerate ones are turned so
    /// that as much as can be of the first lies along `polarization`. `None` if the search does not converge.
    fn modes(&self, count: usize, polarization: [f64; 2]) -> Option<Vec<(f64, DVector<f64>)>> {
        let length = self.electric.len();
        let free = self.electric.iter().filter(|own| **own != 0.0).count();
        let top = self.electric.iter().zip(&self.magnetic).map(|(e, h)| e * h).fold(0.0, f64::max);
        if free == 0 || top <= 0.0 {
            return Some(Vec::new());
        }
        let noise = |row: usize, column: usize| {
            ((row * row + 1) as f64 * (column as f64 + 2.0).sqrt() * 0.618_034).fract() - 0.5
        };
        let mut basis = DMatrix::from_fn(length, (count + 2).min(free), |row, column| {
            noise(row, column) * f64::from(self.electric[row] != 0.0)
        });
        // The power method finds the far end of the spectrum.
        let mut probe: DVector<f64> = basis.column(0).into();
        for _ in 0..40 {
            probe = self.apply(&probe.normalize(), 1.01 * top);
        }
        let lowest = top - 1.2 * probe.norm();
        let mut threshold = 0.0;
        let mut highest = top;
        for _ in 0..MOST_ROUNDS {
            // The highest mode grows about e⁸ times in a round, so none of the others is lost to rounding.
            let degree =
                (4.0 * ((threshold - lowest) / (highest - threshold).max(1e-6 * top)).sqrt()).clamp(2.0, 2000.0);
            basis =
                Self::each_column(&basis, |column| self.filter(column, [lowest, threshold], degree as usize)).qr().q();
            basis
                .row_iter_mut()
                .zip(&self.electric)
                .filter(|(_, own)| **own == 0.0)
                .for_each(|(mut row, _)| row.fill(0.0));
            let projected = basis.tr_mul(&Self::each_column(&basis, |column| self.apply(&column, 0.0)));
            let mut values: Vec<f64> =
                projected.clone().try_schur(1e-14, 10_000)?.complex_eigenvalues().iter().map(|own| own.re).collect();
            values.sort_by(|a, b| b.total_cmp(a));
            highest = values[0].max(top);
            threshold = values[values.len() - 1].max(0.5 * lowest);
            values.truncate(count);
            let modes = ritz_vectors(&basis, &projected, &values, DEGENERATE * top, polarization);
            let is_found = |(value, e): &(f64, DVector<f64>)| {
                let tolerance = if *value > self.cladding { RESIDUAL + DEGENERATE } else { 1e-2 };
                self.apply(e, *value).norm() < tolerance * top
            };
            if modes.iter().all(is_found) {
                return Some(modes.into_iter().filter(|(value, _)| *value > self.cladding).collect());
            }
        }
        None
    }
}

/// The part of e that lies along a polarisation, at each cell.
fn along(e: &DVector<f64>, [u, v]: [f64; 2]) -> DVector<f64> {
    let size = e.len() / 2;
    u * e.rows(0, size) + v * e.rows(size, size)
}

/// The Rayleigh–Ritz method, for `values` from the highest. Those within `gap` of each other share one eigenspace.
fn ritz_vectors(
    basis: &DMatrix<f64>,
    projected: &DMatrix<f64>,
    values: &[f64],
    gap: f64,
    polarization: [f64; 2],
) -> Vec<(f64, DVector<f64>)> {
    let size = projected.ncols();
    let mut modes = Vec::new();
    for cluster in values.chunk_by(|a, b| a - b < gap) {
        let value = cluster.iter().sum::<f64>() / cluster.len() as f64;
        let Some(rows) = (projected - DMatrix::identity(size, size) * value).svd(false, true).v_t else { continue };
        let space = basis * rows.rows(size - cluster.len(), cluster.len()).transpose();
        let parts = Section::each_column(&space, |e| along(&e, polarization));
        let turned = &space * parts.tr_mul(&parts).symmetric_eigen().eigenvectors;
        modes.extend(turned.column_iter().map(|e| (value, e.into())));
    }
    modes
}

impl GuidedMode {
    /// Its largest E is 1.
    pub fn new(source: &Source, guide: &Guide, direction: DVec3, model: &Model) -> Result<Self> {
        let omega = 2.0 * (PI * source.signal.frequency * model.time_step).sin().abs() / model.time_step;
        let section = Section::new(source, guide, model, omega)?;
        let polarization = [1, 2].map(|which| source.polarization[section.axes[which]]);
        let refuse = |key: &str, cause: String| Error::at(format!("{}.{key}", source.path), cause);
        let polarizations = if model.mode.count(false) == 3 { 2 } else { 1 };
        let modes = section.modes(polarizations * (guide.order + 1) + 1, polarization);
        let mut modes =
            modes.ok_or_else(|| refuse("size", "no mode settles in this window; make it smaller".to_owned()))?;
        modes.retain(|(_, e)| along(e, polarization).norm_squared() > 0.45);
        let Some((square, e)) = modes.get(guide.order) else {
            return Err(match modes.len() {
                0 => refuse("center", "nothing there guides a wave of this wavelength and polarisation".to_owned()),
                count => refuse(
                    "order",
                    format!("must be below {count}, as the guide has no more modes of this polarisation"),
                ),
            });
        };
        let cell = model.grid.spacing()[guide.axis];
        let way = direction[guide.axis].signum();
        // The sign is set by the first lobe, so that it holds as the scene changes.
        let part = along(e, polarization);
        let sign = part.iter().find(|own| own.abs() > 0.3 * part.amax()).map_or(1.0, |own| own.signum());
        let e = e * (sign / e.amax());
        let h = DVector::from_vec(section.ampere(e.as_slice())) * (way / square.sqrt());
        Ok(Self { wavenumber: way * 2.0 * (0.5 * cell * square.sqrt()).min(1.0).asin() / cell, section, e, h })
    }

    /// A component across the guide, at a node that lies so far along the guide's axis from the source.
    pub fn field(&self, component: Component, node: IVec3, offset: DVec3) -> Complex64 {
        let Section { axes, first, counts, .. } = &self.section;
        let [u, v] = [1, 2].map(|which| (node - first)[axes[which]] as usize);
        if component.axis == axes[0] || u >= counts[0] || v >= counts[1] {
            return Complex64::ZERO;
        }
        let [first, second] = [0, counts[0] * counts[1]].map(|start| start + v * counts[0] + u);
        let value = match (component.magnetic, component.axis == axes[1]) {
            (false, true) => self.e[first],
            (false, false) => self.e[second],
            (true, true) => -self.h[second],
            (true, false) => self.h[first],
        };
        Complex64::from_polar(value, self.wavenumber * offset[axes[0]])
    }
}
