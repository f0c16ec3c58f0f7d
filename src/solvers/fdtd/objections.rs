//! Matter, monitors and boxed waves that would give a wrong result.

use super::light::Light;
use crate::ops::Lattice;
use crate::physics::bisection::bisect;
use crate::physics::maxwell::{MOST_SOFTENING, Model, Object};
use crate::scene::Word;
use crate::solvers::warning::called;
use crate::solvers::{Warning, launching};
use crate::text::significant;

/// A side of the box is searched for surfaces at about this many points, however fine the grid.
const POINTS_A_SIDE: usize = 4096;

pub fn objections(light @ Light { model, .. }: &Light) -> Vec<(String, Warning)> {
    let said =
        |path: &str, (key, text): (&str, String)| (format!("{path}.{key}"), format!("{} {text}", called(path)).into());
    let of_objects = model.objects.iter().filter_map(|object| {
        let fault = out_of_range(object, model).or_else(|| overdriven(object, light));
        Some(said(&object.path, fault.or_else(|| bent_by_layer(object, model))?))
    });
    let of_monitors = light.monitors.iter().filter_map(|monitor| monitor.objection(model));
    let of_enclosures = model.enclosures.iter().filter(|own| !own.is_clear).map(|own| {
        let text = "has a box that cuts through an object, or lies in one that absorbs or disperses, so the wave would leak from it.";
        said(&model.sources[own.sources.start].path, ("size", text.to_owned()))
    });
    launching::objections(model).chain(of_enclosures).chain(of_objects).chain(of_monitors).collect()
}

/// A named material's constants hold only where they were measured.
fn out_of_range(object: &Object, model: &Model) -> Option<(&'static str, String)> {
    let named = object.named?;
    let [shortest, longest] = named.wavelengths();
    let stray = model.source_frequencies().map(f64::recip).find(|own| !(shortest..=longest).contains(own))?;
    let [stray, shortest, longest] = [stray, shortest, longest].map(|own| significant(own * named.micrometres, 4));
    let name = named.substance.word();
    Some((
        "material",
        format!("is of {name}, whose constants hold from {shortest} to {longest} µm, and the light has {stray} µm."),
    ))
}

/// Where dD/dE falls toward zero, light has no finite speed and E no single value.
fn overdriven(object: &Object, light: &Light) -> Option<(&'static str, String)> {
    let material = object.stiffest;
    let field = object
        .is_nonlinear()
        .then(|| light.expected_field())
        .filter(|field| material.softening(*field) > MOST_SOFTENING)?;
    let [most, _] = bisect([0.0, field], 50, |field| material.softening(field) < MOST_SOFTENING);
    let [field, most] = [field, most].map(|own| significant(own, 3));
    let text = format!(
        "is so nonlinear that a field of {field} would take over half of its ε, and the run would turn unstable. \
         It can bear a field of {most}: lower the amplitude or the coefficient."
    );
    Some((if material.chi2 == 0.0 { "kerr" } else { "chi2" }, text))
}

/// For a steady field the layer is stretched along its own axis, so what slants through it is bent far out of shape.
/// An applied field feels that shape, however far away.
fn bent_by_layer(object: &Object, model: &Model) -> Option<(&'static str, String)> {
    let grid = &model.grid;
    let is_polarized = model.is_applied[0] && object.is_dielectric() || model.is_applied[1] && object.is_permeable();
    let slants_through = |(axis, end): (usize, usize)| {
        let mut side = Lattice::on(grid, [false; 3]);
        side.counts[axis] = 1;
        let count = side.len() as usize;
        let face = model.interior()[end][axis];
        let deep = face + 0.9 * (grid.cuboid().half[axis].copysign(face) - face);
        let distances = (0..count).step_by(count.div_ceil(POINTS_A_SIDE)).map(|index| {
            [face, deep].map(|depth| {
                let mut point = side.position(side.node(index));
                point[axis] = depth;
                object.shape.distance(point)
            })
        });
        let mut inside_deep = distances.filter(|[_, deep]| *deep < 0.0);
        inside_deep.any(|[face, _]| face > grid.widest_spacing())
    };
    let text = "slants through the absorbing layer, which continues it along an axis instead, so the applied field would \
                bend wrongly. End it inside the box, or turn the field in its place.";
    (is_polarized && model.lined_sides().any(slants_through)).then(|| ("center", text.to_owned()))
}
