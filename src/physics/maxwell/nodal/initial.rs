//! The fields at time 0: the scene's own, corrected so that they obey Gauss's law.

use glam::{DVec3, IVec3};

use super::cell::{Cell, QUANTITIES};
use super::electrostatics::Electrostatics;
use super::medium::Medium;
use crate::error::Result;
use crate::gpu::Gpu;
use crate::physics::images::Nodes;
use crate::physics::maxwell::Model;

/// B is refused if its divergence passes this share of its terms, which sampling alone would not cause.
const MOST_DIVERGENCE: f64 = 0.1;

/// Boris's correction: E gains −∇φ, with −∇·ε∇φ = ρ − ∇·εE.
/// `charge` is the particles' charge density on each node with their `background`. The model's charges join both.
pub fn initial_fields(
    gpu: &Gpu,
    model: &Model,
    medium: &Medium,
    [mut charge, mut background]: [Vec<f64>; 2],
) -> Result<Vec<Cell>> {
    let grid = &model.grid;
    let nodes @ Nodes { cells, counts, .. } = Nodes::of(grid);
    let mut fields = vec![Vec::new(); 6];
    for ((quantity, profile), values) in QUANTITIES.iter().zip(&model.initial).zip(&mut fields) {
        let Some(profile) = profile else { continue };
        *values = vec![0.0; charge.len()];
        let lattice = quantity.component().lattice(grid);
        for (n, index) in quantity.indices(grid).enumerate() {
            let node = lattice.node(n);
            let is_in_metal = !quantity.component().magnetic && medium.holds(index, quantity.axis);
            if !quantity.is_shorted(grid, node) && !is_in_metal {
                values[index] = profile.at(lattice.position(node))?;
            }
        }
    }
    let slope = |component: usize, from: IVec3| {
        let axis = component % 3;
        let flux = |node: IVec3| {
            let index = nodes.find(node).0;
            fields[component][index] * if component < 3 { medium.permittivity(index, axis) } else { 1.0 }
        };
        if fields[component].is_empty() {
            0.0
        } else {
            (flux(from + IVec3::AXES[axis]) - flux(from)) / grid.spacing()[axis]
        }
    };
    check_no_monopoles(
        model,
        Nodes::all(cells).map(|cell| DVec3::from([3, 4, 5].map(|component| slope(component, cell)))),
    )?;

    for own in &model.charges {
        for (node, share) in own.shares(grid, own.place(0.0)?) {
            let index = nodes.find(node).0;
            charge[index] += share / medium.lattice.cell_volume();
            background[index] += share / medium.lattice.cell_volume();
        }
    }
    for (missing, node) in charge.iter_mut().zip(Nodes::all(counts)) {
        *missing -= (0..grid.axes).map(|axis| slope(axis, node - IVec3::AXES[axis])).sum::<f64>();
    }
    let mut all = field_of_charge(gpu, model, medium, [charge, background], true)?;
    for (quantity, values) in QUANTITIES.iter().zip(&fields) {
        all.iter_mut().zip(values).for_each(|(cell, value)| *quantity.of(cell) += *value as f32);
    }
    Ok(all)
}

/// The electrostatic field of a charge density, of which `background` is the fixed part.
/// Where its flux has nowhere to go, a uniform background cancels its mean.
pub fn field_of_charge(
    gpu: &Gpu,
    model: &Model,
    medium: &Medium,
    [charge, background]: [Vec<f64>; 2],
    with_voltages: bool,
) -> Result<Vec<Cell>> {
    let mut cells = vec![Cell::default(); charge.len()];
    let mut mean = 0.0;
    if charge.iter().any(|charge| *charge != 0.0) || model.has_voltages() {
        let statics = Electrostatics::new(model, medium)?;
        mean = if statics.is_closed { charge.iter().sum::<f64>() / charge.len() as f64 } else { 0.0 };
        let field = statics.field(gpu, &charge, with_voltages)?;
        cells.iter_mut().zip(field).for_each(|(cell, e)| cell.e = e.as_vec3().extend(0.0));
    }
    cells.iter_mut().zip(background).for_each(|(cell, density)| cell.j.w = (density - mean) as f32);
    Ok(cells)
}

/// `terms` holds ∂Bx/∂x, ∂By/∂y and ∂Bz/∂z in each cell.
fn check_no_monopoles(model: &Model, terms: impl Iterator<Item = DVec3>) -> Result<()> {
    let varies = |axis: usize| model.initial[3 + axis].as_ref().filter(|profile| profile.varies_along(axis));
    let Some(blamed) = (0..model.grid.axes).find_map(varies) else { return Ok(()) };
    let [divergence, size] =
        terms.fold([0.0; 2], |[sum, size], own| [sum + own.element_sum().abs(), size + own.abs().element_sum()]);
    let sum = ["∂Bx/∂x", "∂By/∂y", "∂Bz/∂z"][..model.grid.axes].join(" + ");
    let cause = format!("gives the magnetic field a divergence; {sum} must be 0");
    if divergence > MOST_DIVERGENCE * size { Err(blamed.error(cause)) } else { Ok(()) }
}
