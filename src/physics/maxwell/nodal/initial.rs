//! The fields at time 0: the scene's own, corrected so that they obey Gauss's law.

use glam::IVec2;

use super::cell::{Cell, QUANTITIES};
use crate::error::Result;
use crate::gpu::Gpu;
use crate::physics::images::Nodes;
use crate::physics::maxwell::Geometry;
use crate::physics::maxwell::Model;

/// B is refused if its divergence passes this share of its two terms, which sampling alone would not cause.
const MOST_DIVERGENCE: f64 = 0.1;
/// Below the rounding of the fields.
const GAUSS_TOLERANCE: f64 = 1e-9;

/// Boris's correction: E gains −∇φ, with −∇²φ = ρ − ∇·E.
/// `charge` is the whole charge density on each node, and `background` its fixed part.
pub fn initial_fields(gpu: &Gpu, model: &Model, charge: Vec<f64>, background: Vec<f64>) -> Result<Vec<Cell>> {
    let grid = &model.grid;
    let spacing = grid.spacing().truncate();
    let nodes @ Nodes { cells, counts, .. } = Nodes::of(grid);
    let mut fields = vec![vec![0.0; charge.len()]; 6];
    for ((quantity, profile), values) in QUANTITIES.iter().zip(&model.initial).zip(&mut fields) {
        let Some(profile) = profile else { continue };
        let lattice = quantity.component().lattice(grid);
        for (n, index) in quantity.indices(grid).enumerate() {
            let node = lattice.node(n);
            if !quantity.is_shorted(grid, node) {
                values[index] = profile.at(lattice.position(node).truncate())?;
            }
        }
    }
    let slope = |values: &[f64], axis: usize, from: IVec2| {
        (values[nodes.find(from + IVec2::AXES[axis]).0] - values[nodes.find(from).0]) / spacing[axis]
    };
    check_no_monopoles(model, Nodes::all(cells).map(|cell| [0, 1].map(|axis| slope(&fields[3 + axis], axis, cell))))?;

    let mut missing = charge;
    for (missing, node) in missing.iter_mut().zip(Nodes::all(counts)) {
        *missing -= (0..grid.axes).map(|axis| slope(&fields[axis], axis, node - IVec2::AXES[axis])).sum::<f64>();
    }
    if missing.iter().any(|charge| *charge != 0.0) {
        let volume = grid.spacing().element_product();
        let charges: Vec<f64> = missing.iter().map(|density| density * volume).collect();
        let potential = Geometry::new(model).network(|_, _, _| 1.0).solve(gpu, &charges, GAUSS_TOLERANCE)?;
        for (index, node) in Nodes::all(counts).enumerate() {
            for axis in (0..grid.axes).filter(|&axis| node[axis] < cells[axis]) {
                fields[axis][index] -= slope(&potential, axis, node);
            }
        }
    }
    let cell = |(index, background): (usize, f64)| {
        let mut cell = Cell::default();
        QUANTITIES.iter().zip(&fields).for_each(|(quantity, values)| *quantity.of(&mut cell) = values[index] as f32);
        cell.j.w = background as f32;
        cell
    };
    Ok(background.into_iter().enumerate().map(cell).collect())
}

/// `terms` holds ∂Bx/∂x and ∂By/∂y in each cell.
fn check_no_monopoles(model: &Model, terms: impl Iterator<Item = [f64; 2]>) -> Result<()> {
    let [divergence, size] =
        terms.fold([0.0; 2], |[sum, size], [x, y]| [sum + (x + y).abs(), size + x.abs() + y.abs()]);
    let blamed = (0..2).find_map(|axis| model.initial[3 + axis].as_ref().filter(|profile| profile.varies_along(axis)));
    let cause = "gives the magnetic field a divergence; ∂Bx/∂x + ∂By/∂y must be 0";
    blamed.filter(|_| divergence > MOST_DIVERGENCE * size).map_or(Ok(()), |profile| Err(profile.error(cause)))
}
