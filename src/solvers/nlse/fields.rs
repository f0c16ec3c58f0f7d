//! What probes and pictures can read of a condensate.

use super::model::{Medium, Model};
use crate::gpu::Shader;
use crate::ops::{Field, FieldKind, GpuLattice};
use crate::solvers::Total;

/// The one field that also binds the sums of the norm.
pub const VORTICES: &str = "vortices";

fn field(model: &Model, name: &str, label: &str, kind: FieldKind, shader: Shader) -> Field {
    let shader = shader.structure::<GpuLattice>().structure::<Medium>();
    Field { name: name.to_owned(), label: label.to_owned(), kind, lattice: model.lattice.clone(), shader }
}

/// `parts` is WGSL for the field's four numbers, from ψ as `value` and the potential as `height`.
fn pointwise(model: &Model, name: &str, label: &str, kind: FieldKind, parts: &str) -> Field {
    let code = format!("fn point_value(value: vec2f, height: f32) -> vec4f {{ return vec4f({parts}); }}");
    field(model, name, label, kind, Shader::new("nlse/point").code(code))
}

pub fn density(model: &Model) -> Field {
    pointwise(model, "density", "Density |ψ|²", FieldKind::Magnitude, "dot(value, value), vec3f()")
}

pub fn phase(model: &Model) -> Field {
    pointwise(model, "phase", "Phase", FieldKind::Phase, "value, vec2f()")
}

pub fn psi(model: &Model) -> Field {
    pointwise(model, "psi", "Wave function ψ", FieldKind::Complex, "value, dot(value, value), 0.0")
}

pub fn real_part(model: &Model) -> Field {
    pointwise(model, "real", "Real part of ψ", FieldKind::Signed, "value.x, vec3f()")
}

pub fn imaginary_part(model: &Model) -> Field {
    pointwise(model, "imaginary", "Imaginary part of ψ", FieldKind::Signed, "value.y, vec3f()")
}

pub fn potential(model: &Model) -> Field {
    pointwise(model, "potential", "Potential", FieldKind::Signed, "height, vec3f()")
}

pub fn probed(model: &Model) -> Vec<Field> {
    [density, phase, psi, real_part, imaginary_part, potential].map(|field| field(model)).into()
}

/// |ψ|² and |ψ|⁴, then if `with_energy` the kinetic and the potential energy, each weighted for summing over nodes.
pub fn integrands(model: &Model, with_energy: bool) -> Field {
    let shader = Shader::new("nlse/integrands").flag("ENERGY", with_energy);
    field(model, "integrands", "Integrands", FieldKind::Signed, shader)
}

pub fn totals(model: &Model) -> Vec<Total> {
    let (volume, s) = (model.lattice.cell_volume(), model.s);
    let mut totals = vec![
        Total::integral("norm", "Norm", integrands(model, false)),
        Total::new("energy", "Energy", vec![integrands(model, true)], move |sums| {
            let [_, quartic, kinetic, potential] = sums[0].sum.to_array();
            (kinetic + potential - 0.5 * s * quartic) * volume
        }),
        Total::new("chemical_potential", "Chemical potential", vec![integrands(model, true)], move |sums| {
            let [norm, quartic, kinetic, potential] = sums[0].sum.to_array();
            if norm == 0.0 { 0.0 } else { (kinetic + potential - s * quartic) / norm }
        }),
    ];
    if model.grid.axes == 2 {
        let vortices = field(model, VORTICES, "Vortices", FieldKind::Magnitude, Shader::new("nlse/vortices"));
        totals.push(Total::new("vortex_count", "Vortices", vec![vortices], |sums| sums[0].sum.x));
    }
    totals
}
