//! What can be read of two components together.

use glam::{DVec3, DVec4};

use crate::formula::COORDINATES;
use crate::gpu::Shader;
use crate::ops::{Field, FieldKind, Lattice, Recording};
use crate::solvers::nlse::formula::ratio;
use crate::solvers::nlse::model::Model;
use crate::solvers::nlse::source::{ROWS, Source};
use crate::solvers::nlse::step::equation;
use crate::solvers::{Layer, SPHERE_AXES, Style, Total};

/// `value` is an expression over `spin.wgsl`.
fn field(model: &Model, name: &str, label: &str, kind: FieldKind, value: &str) -> Field {
    let shader = equation::shader("nlse/spin").flag("SPINOR", true);
    Field::new(name, label, kind, model.lattice.clone(), shader)
        .with_value(value)
        .with_source(Source::State(model.component))
}

pub fn total_density(model: &Model) -> Field {
    field(model, "total_density", "Density of both", FieldKind::Magnitude, "vec4f(spin_at(node).w, vec3f())")
}

/// That of a Pauli matrix.
pub fn density(model: &Model, axis: usize) -> Field {
    let x = COORDINATES[axis];
    let value = format!("vec4f(spin_at(node).{x}, vec3f())");
    field(model, &format!("spin_density_{x}"), &format!("Spin density $\\sigma_{x}$"), FieldKind::Signed, &value)
}

pub fn direction(model: &Model) -> Field {
    field(model, "spin_density", "Direction of the spin", FieldKind::Vector, "vec4f(spin_at(node).xyz, 0.0)")
}

pub fn tinted(model: &Model) -> Field {
    field(model, "components", "Density of both", FieldKind::Color, "tinted_at(node)")
}

/// The integrands of the terms of the energy that the components share.
pub fn mutual(model: &Model) -> Field {
    field(model, "mutual", "Integrands", FieldKind::Signed, "mutual_at(node)")
}

/// The integrands of the spin and of the norm.
pub fn sums(model: &Model) -> Field {
    field(model, "spin", "Integrands", FieldKind::Signed, "node_share(node) * spin_at(node)")
}

/// The Bloch vector, and the norm of both.
pub fn totals(model: &Model) -> Vec<Total> {
    let along = |axis: usize| {
        let x = COORDINATES[axis];
        Total::of(&format!("spin_{x}"), &format!("Spin along {x}"), sums(model), move |all| {
            ratio(all.sum[axis], all.sum.w)
        })
    };
    (0..3).map(along).chain([Total::integral("total_norm", "Norm", sums(model), DVec4::W)]).collect()
}

fn on_sphere(kind: FieldKind, points: u32, value: &str, shader: Shader) -> Field {
    let literal = |axis: DVec3| format!("vec3f({:.6}, {:.6}, {:.6})", axis.x, axis.y, axis.z);
    let shader = shader.constant("RIGHT", literal(SPHERE_AXES[0])).constant("UP", literal(SPHERE_AXES[1]));
    Field::new("bloch_vector", "", kind, Lattice::list(points), shader).with_value(value).with_source(Source::SpinSums)
}

/// The Bloch vector, as a list of one.
pub fn mean() -> Field {
    on_sphere(FieldKind::Vector, 1, "vec4f(mean_spin(), 0.0)", Shader::new("nlse/sphere"))
}

/// The Bloch vector, its tip and the `trail` that is recorded of it.
pub fn sphere(trail: &Recording) -> Vec<Layer> {
    let layer =
        |points, value, shader, style| Layer { field: on_sphere(FieldKind::Points, points, value, shader), style };
    let plain = || Shader::new("nlse/sphere");
    vec![
        layer(ROWS + 1, "trail_at(u32(node.x))", trail.declared_in(plain().flag("TRAIL", true)), Style::Lines(Some(2))),
        layer(2, "seen(f32(node.x) * mean_spin(), 1.0)", plain(), Style::Lines(Some(4))),
        layer(1, "seen(mean_spin(), 1.0)", plain(), Style::Dots(4)),
    ]
}
