//! Matter, monitors and boxed waves that would give a wrong result.

use super::light::Light;
use crate::physics::bisection::bisect;
use crate::physics::maxwell::{MOST_SOFTENING, Model, Object};
use crate::scene::Word;
use crate::solvers::warning::called;
use crate::solvers::{Warning, launching};
use crate::text::significant;

pub fn objections(light @ Light { model, .. }: &Light) -> Vec<(String, Warning)> {
    let said =
        |path: &str, (key, text): (&str, String)| (format!("{path}.{key}"), format!("{} {text}", called(path)).into());
    let of_objects = model.objects.iter().filter_map(|object| {
        Some(said(&object.path, out_of_range(object, model).or_else(|| overdriven(object, light))?))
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
