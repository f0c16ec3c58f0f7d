//! Where lines of E are sown, if only electrodes and fixed charges make it.

use glam::DVec3;

use crate::error::Result;
use crate::gpu::{Bindings, Gpu};
use crate::ops::Gates;
use crate::physics::maxwell::nodal::Medium;
use crate::physics::particles::Plasma;

/// None amid a plasma, whose lines may end anywhere.
pub fn round_charges(gpu: &Gpu, plasma: &Plasma, medium: &Medium) -> Result<Bindings> {
    let model = &plasma.maxwell;
    if !plasma.is_frozen || plasma.is_line() {
        return Ok(Vec::new());
    }
    let mut gates = Gates::default();
    let mut places = Vec::new();
    for charge in &model.charges {
        gates.add_ball(model.grid.axes, charge.radius + 1.5 * model.grid.widest_spacing(), DVec3::X);
        places.resize(gates.len(), charge.place(0.0)?);
    }
    let metal: Vec<bool> = (0..medium.owners.len()).map(|index| medium.is_metal(model, index)).collect();
    if metal.contains(&true) {
        gates.add_around(&medium.lattice, &metal);
    }
    let place = |gate: usize| places.get(gate).copied().unwrap_or_default();
    Ok(if gates.len() == 0 { Vec::new() } else { gates.upload(gpu).buffers(gpu, place) })
}
