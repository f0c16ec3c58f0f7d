//! What probes and pictures can read of a condensate at each node.

use super::medium;
use super::model::Model;
use crate::gpu::Shader;
use crate::ops::{Field, FieldKind};

/// The names of fields that bind one more buffer start with one of these: the sums of the norm, the exact solution, or
/// the weights of the region whose number follows.
pub const SUMMED: &str = "summed";
pub const EXACT: &str = "error";
pub const WALLS: &str = "walls";
pub const REGION: &str = "region ";
pub const PEAKS: &str = "peaks";
/// It binds buffers of its own.
pub const POWERS: &str = "powers";

fn field(model: &Model, name: &str, label: &str, kind: FieldKind, shader: Shader) -> Field {
    Field::new(name, label, kind, model.lattice.clone(), shader)
}

/// `parts` is WGSL for the field's four numbers. It may use `node`, its `index`, ψ as `value`, and `density`.
fn pointwise(model: &Model, name: &str, label: &str, kind: FieldKind, parts: &str) -> Field {
    let head = "fn point_value(node: vec3i, index: i32, value: vec2f, density: f32) -> vec4f";
    let shader = medium::shader("nlse/point")
        .flag("SUMMED", name.starts_with(SUMMED))
        .flag("PAINTED", name.starts_with(EXACT) || name.starts_with(REGION) || [WALLS, PEAKS].contains(&name));
    field(model, name, label, kind, shader.code(format!("{head} {{ return vec4f({parts}); }}")))
}

pub fn density(model: &Model) -> Field {
    pointwise(model, "density", "Density |ψ|²", FieldKind::Magnitude, "density, vec3f()")
}

pub fn phase(model: &Model) -> Field {
    pointwise(model, "phase", "Phase", FieldKind::Phase, "value, vec2f()")
}

pub fn psi(model: &Model) -> Field {
    pointwise(model, "psi", "Wave function ψ", FieldKind::Complex, "value, density, 0.0")
}

pub fn real_part(model: &Model) -> Field {
    pointwise(model, "real", "Real part of ψ", FieldKind::Signed, "value.x, vec3f()")
}

pub fn imaginary_part(model: &Model) -> Field {
    pointwise(model, "imaginary", "Imaginary part of ψ", FieldKind::Signed, "value.y, vec3f()")
}

pub fn potential(model: &Model) -> Field {
    pointwise(model, "potential", "Potential", FieldKind::Signed, "potential[index], vec3f()")
}

/// On a line it has a sign, and elsewhere a direction.
pub fn current(model: &Model) -> Field {
    let kind = if model.grid.axes == 1 { FieldKind::Signed } else { FieldKind::Vector };
    pointwise(model, "current", "Current", kind, "current(node, density), 0.0")
}

/// What the density falls short of the typical one by. Vortices show in it where the fluid itself would hide them.
pub fn hollows(model: &Model) -> Field {
    pointwise(model, SUMMED, "Missing density", FieldKind::Magnitude, "max(typical_density() - density, 0.0), vec3f()")
}

pub fn outline(model: &Model) -> Field {
    let parts = "vec2f(saturate(0.5 * potential[index] / medium.outline)), vec2f()";
    pointwise(model, "outline", "Obstacles", FieldKind::Matter, parts)
}

pub fn walls(model: &Model) -> Field {
    pointwise(model, WALLS, "Walls", FieldKind::Matter, "painted[index].y, 0.0, painted[index].y, 0.0")
}

pub fn error(model: &Model) -> Field {
    pointwise(model, EXACT, "Error |ψ − exact|", FieldKind::Magnitude, "distance(value, painted[index]), vec3f()")
}

pub fn exact_density(model: &Model) -> Field {
    let parts = "dot(painted[index], painted[index]), vec3f()";
    pointwise(model, &format!("{EXACT}'s reference"), "Exact density", FieldKind::Magnitude, parts)
}

pub fn probed(model: &Model) -> Vec<Field> {
    let always = [density, phase, psi, real_part, imaginary_part, potential, current].map(|field| field(model));
    always.into_iter().chain(model.exact.is_some().then(|| error(model))).collect()
}

/// |ψ|² and |ψ|⁴, then if `with_energy` the kinetic and the potential energy, each weighted for summing over nodes.
pub fn integrands(model: &Model, with_energy: bool) -> Field {
    let shader = medium::shader("nlse/integrands").flag("ENERGY", with_energy);
    field(model, "integrands", "Integrands", FieldKind::Signed, shader)
}

/// |ψ|², |potential|, and whether the potential has had a fault.
pub fn peaks(model: &Model) -> Field {
    pointwise(model, PEAKS, "Peaks", FieldKind::Signed, "density, abs(potential[index]), painted[0].x, 0.0")
}

pub fn grain(model: &Model) -> Field {
    field(model, "grain", "Density at the grid's scale", FieldKind::Signed, medium::shader("nlse/grain"))
}

pub fn powers(model: &Model) -> Field {
    field(model, POWERS, "Powers of the Hamiltonian", FieldKind::Signed, medium::shader("nlse/powers"))
}

fn weighted(model: &Model, name: &str, parts: &str) -> Field {
    pointwise(model, name, "Integrands", FieldKind::Signed, &format!("node_share(node) * {parts}"))
}

/// Position times density, then density; weighted for summing.
pub fn moments(model: &Model) -> Field {
    weighted(model, "moments", "density * vec4f(position_of(node), 1.0)")
}

/// Momentum, then angular momentum about z; weighted for summing.
pub fn momenta(model: &Model) -> Field {
    weighted(model, "momenta", "momenta(node)")
}

pub fn in_region(model: &Model, number: usize) -> Field {
    weighted(model, &format!("{REGION}{number}"), "vec4f(density * painted[index].x)")
}

/// `parts` is WGSL for the field's four numbers, from the `core` of `vortices.wgsl` and whether it is `counted`.
fn cores(model: &Model, label: &str, kind: FieldKind, parts: &str) -> Field {
    let code = format!("fn core_value(core: Core, counted: f32) -> vec4f {{ return vec4f({parts}); }}");
    field(model, &format!("{SUMMED} cores"), label, kind, medium::shader("nlse/vortices").code(code))
}

/// The number of cores, their charge, the length of line, and that length times the squared distance from the origin.
pub fn core_tally(model: &Model) -> Field {
    let parts = "counted * abs(core.winding), counted * core.winding, \
        core.length * vec2f(1.0, dot(core.position, core.position))";
    cores(model, "Vortices", FieldKind::Signed, parts)
}

/// Position times length of line, then that length.
pub fn core_moments(model: &Model) -> Field {
    cores(model, "Vortices", FieldKind::Signed, "core.length * vec4f(core.position, 1.0)")
}

pub fn core_markers(model: &Model, anticlockwise: bool) -> Field {
    let (label, sign) = if anticlockwise { ("Anticlockwise vortex", "") } else { ("Clockwise vortex", "-") };
    cores(model, label, FieldKind::Points, &format!("core.position, {sign}core.winding - 0.5"))
}
