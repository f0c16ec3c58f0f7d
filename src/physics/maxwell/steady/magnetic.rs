//! Ampère's law, ∇×H = J, with ∇·B = 0 and B = μH + M.

use glam::{DVec3, UVec3};
use rayon::prelude::*;

use super::field::{ONE_PASS, SteadyField};
use crate::error::Result;
use crate::gpu::Gpu;
use crate::ops::Lattice;
use crate::physics::maxwell::Component;
use crate::physics::maxwell::steady_currents::Currents;
use crate::physics::maxwell::tiled::Matter;
use crate::physics::poisson::Network;

/// Where rounding would show: as a current once the field is stepped, or in iron, where H is a small difference.
const REFINED: f64 = 1e-6;

pub fn solve(gpu: &Gpu, matter: &Matter<'_>, field: &mut SteadyField) -> Result<()> {
    let model = matter.model;
    let currents = Currents::new(model, &field.geometry)?;
    let each = match model.grid.axes {
        2 => by_vector_potential(gpu, matter, &currents, field),
        _ => by_scalar_potential(gpu, matter, &currents, field),
    }?;
    let has_wires = model.objects.iter().any(|object| object.current.is_some() && object.shape.coil().is_none());
    let is_finite = model.applied_b == DVec3::ZERO && !has_wires;
    let geometry = &field.geometry;
    let energies = geometry.map(|node, index, _, _| {
        let volumes = geometry.length(node).element_product() / geometry.length(node) * geometry.width(node);
        let present = model.mode.components().filter(|own| own.magnetic && (is_finite || geometry.is_interior(node)));
        present
            .map(|Component { axis, .. }| {
                0.5 * matter.permeability(node, axis) * each[index][axis].powi(2) * volumes[axis]
            })
            .sum()
    });
    field.energies[1] = energies.iter().sum::<f64>();
    for component in model.mode.components().filter(|component| component.magnetic) {
        field.add(component, each.par_iter().map(|along| along[component.axis] as f32).collect());
    }
    Ok(())
}

/// In a plane, B = ∇×Aẑ with −∇·(∇A/μ) = J. A link along x crosses the face of H_y, and one along y that of −H_x.
fn by_vector_potential(gpu: &Gpu, matter: &Matter<'_>, currents: &Currents, field: &SteadyField) -> Result<Vec<DVec3>> {
    let geometry = &field.geometry;
    let applied = matter.model.applied_b;
    let signs = [1.0, -1.0];
    let network = geometry.network(|node, _, axis| matter.permeability(node, 1 - axis).recip());
    let driven = |node: UVec3, axis: usize| {
        signs[axis] * (applied[1 - axis] - matter.magnetization(node, 1 - axis)) * geometry.length(node)[axis]
    };
    let outflow = network.outflow(|node, _, axis, _, conductance| conductance * driven(node, axis));
    let sources: Vec<f64> = currents.along.iter().zip(outflow).map(|(current, outflow)| current.z - outflow).collect();
    let potential = network.solve(gpu, &sources, if matter.model.is_static { ONE_PASS } else { REFINED })?;
    Ok(geometry.map(|node, index, _, ahead| {
        let across = |axis: usize| {
            let fall = driven(node, axis) + potential[index] - potential[ahead[axis]];
            signs[axis] * f64::from(network.links[index][axis]) * fall / geometry.areas(node)[axis]
        };
        DVec3::new(across(1), across(0), applied.z)
    }))
}

/// In space, H = T − ∇ψ, with ψ at the middles of the cells. No flux crosses the walls but the applied field's.
fn by_scalar_potential(gpu: &Gpu, matter: &Matter<'_>, currents: &Currents, field: &SteadyField) -> Result<Vec<DVec3>> {
    let model = matter.model;
    let geometry = &field.geometry;
    let applied = model.applied_b;
    let cells = Lattice::on(&model.grid, [true; 3]);
    let area = |face: UVec3, axis: usize| geometry.length(face).element_product() / geometry.length(face)[axis];
    let is_inner = |face: UVec3, axis: usize| cells.periodic[axis] || (1..cells.counts[axis]).contains(&face[axis]);
    let links = Network::map_nodes(&cells, |cell, _, _, _| {
        let link = |axis: usize| {
            let face = geometry.after(cell, axis);
            let conductance = matter.permeability(face, axis) * area(face, axis) / geometry.width(face)[axis];
            if is_inner(face, axis) { conductance } else { 0.0 }
        };
        DVec3::from([0, 1, 2].map(link)).as_vec3()
    });
    let network = Network {
        widths: [0, 1, 2].map(|axis| geometry.lengths[axis][..cells.counts[axis] as usize].to_vec()),
        held: vec![false; links.len()],
        floating: Vec::new(),
        lattice: cells.clone(),
        links,
    };
    let driven = |face: UVec3, axis: usize| {
        currents.driving[geometry.lattice.index(face)][axis] + applied[axis] * geometry.width(face)[axis]
    };
    let inflow = network.outflow(|cell, _, axis, _, conductance| {
        let face = geometry.after(cell, axis);
        let flux =
            conductance * driven(face, axis) + (matter.magnetization(face, axis) - applied[axis]) * area(face, axis);
        if conductance > 0.0 { -flux } else { 0.0 }
    });
    let has_iron = model.objects.iter().any(|object| object.is_permeable());
    let potential = network.solve(gpu, &inflow, if has_iron { REFINED } else { ONE_PASS })?;
    Ok(geometry.map(|face, _, _, _| {
        DVec3::from([0, 1, 2].map(|axis| {
            let behind = cells.wrapped(face.as_ivec3() - glam::IVec3::AXES[axis]);
            let Some((behind, ahead)) = behind.zip(cells.wrapped(face.as_ivec3())) else { return applied[axis] };
            let fall = potential[cells.index(behind)] - potential[cells.index(ahead)];
            (driven(face, axis) + fall) / geometry.width(face)[axis]
        }))
    }))
}
