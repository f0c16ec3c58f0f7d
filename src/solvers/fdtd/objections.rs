//! Sources that cannot launch the wave that they describe, and matter and monitors that would give a wrong result.

use std::f64::consts::TAU;

use glam::DVec3;

use super::light::Light;
use crate::formula::COORDINATES;
use crate::physics::bisection::bisect;
use crate::physics::maxwell::currents::{fitting_direction, joins_up};
use crate::physics::maxwell::{GaussianBeam, Kind, MOST_SOFTENING, Model, Object, Source, Wave};
use crate::scene::{Edit, Word};
use crate::solvers::warning::called;
use crate::solvers::{Button, Warning};
use crate::text::{listed, significant};

/// The share of its amplitude by which a wave may be out.
const TOLERANCE: f64 = 0.05;
/// In wavelengths. A narrower beam is partly evanescent.
const NARROWEST_WAIST: f64 = 0.7;
const MOST_ANGLES_LISTED: usize = 5;
/// A launching sheet is searched for objects along so many rays from its centre, in space.
const RAYS: u32 = 16;

pub fn objections(light @ Light { model, .. }: &Light) -> Vec<(String, Warning)> {
    let of_source = |source: &Source| {
        let Kind::Wave(wave @ Wave { enclosure: None, .. }) = &source.kind else { return None };
        let wavenumber = Some(model.wavenumber_at(source)).filter(|wavenumber| *wavenumber > 0.0)?;
        let checks = [tight_beam, clipped_beam, broken_seam, crossed_sheet];
        let (key, text, remedy) = checks.iter().find_map(|check| check(source, wave, model, wavenumber))?;
        let key = format!("{}.{key}", source.path);
        let remedy = remedy.map(|(label, value)| Button { label: label.into(), edits: vec![Edit::set(&key, value)] });
        Some((key, Warning { text: format!("{} {text}", called(&source.path)), remedy }))
    };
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
    model.sources.iter().filter_map(of_source).chain(of_enclosures).chain(of_objects).chain(of_monitors).collect()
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

/// The source's key, the rest of a sentence on it, and a button that sets that key.
type Objection = Option<(&'static str, String, Option<(&'static str, toml_edit::Value)>)>;

/// The sheet holds a paraxial beam, whose slanting parts stray from their paraxial phase on the way to the focus.
fn tight_beam(_: &Source, wave: &Wave, model: &Model, k: f64) -> Objection {
    let beam = wave.beam?;
    let reaches = |waist: &f64| GaussianBeam { waist: *waist, ..beam }.share_at_focus(k, model.grid.axes - 1, |_| 1.0);
    let waists = std::iter::successors(Some(beam.waist.max(NARROWEST_WAIST * TAU / k)), |waist| Some(1.02 * waist));
    let least = waists.take_while(|waist| waist.is_finite()).find(|waist| reaches(waist) >= 1.0 - TOLERANCE)?;
    let enough = significant(1.02 * least, 3);
    let text = format!(
        "is focused too tightly for a Gaussian beam, and would fall well short of its amplitude. \
         With this wavelength and focus, a waist of {enough} will do."
    );
    let remedy = enough.parse::<f64>().ok().map(|waist| ("Widen the waist", waist.into()));
    (beam.waist < least).then_some(("waist", text, remedy))
}

/// Far from its focus a beam is wide, and what the box cuts off it is missing there.
fn clipped_beam(source: &Source, wave: &Wave, model: &Model, k: f64) -> Objection {
    let beam = wave.beam?;
    let [low, high] = model.interior();
    let lost = |axis: usize| {
        let across = (1.0 - wave.direction[axis].powi(2)).sqrt();
        let room = match model.grid.is_periodic(axis) {
            true => [0.5 * model.grid.size[axis]; 2],
            false => [source.center[axis] - low[axis], high[axis] - source.center[axis]],
        };
        room.map(|room| if across > 1e-9 { beam.clipped_share(k, room / across) } else { 0.0 }).iter().sum::<f64>()
    };
    let lost: f64 = (0..model.grid.axes).map(lost).sum();
    let text = format!(
        "has a radius of {} where it sets out, so the box cuts it off, and it would fall short of its amplitude. \
         Bring its focus nearer, or widen the box.",
        significant(beam.radius_at_launch(k), 3)
    );
    (beam.rayleigh_lengths(k, 0.0) < -1.0 && lost > 2.0 * TOLERANCE).then_some(("focus", text, None))
}

/// A slanting sheet that runs on into other matter, or out behind a wall, launches a second wave there.
fn crossed_sheet(source: &Source, wave: &Wave, model: &Model, k: f64) -> Objection {
    let grid = &model.grid;
    let normal = wave.sheet_normal(grid);
    let [low, high] = model.interior();
    let is_fed_all_round = model.enclosures.iter().any(|own| model.sources[own.sources.start].path == source.path);
    if normal.abs().max_element() > 1.0 - 1e-6 || is_fed_all_round {
        return None;
    }
    let omega = TAU * source.signal.frequency;
    let index = |point| model.object_at(point).map_or(1.0.into(), |own| own.index(point, omega, source.polarization));
    let step = 0.5 * grid.finest_spacing();
    let reach = wave.beam.map_or(f64::INFINITY, |beam| 1.5 * beam.radius_at_launch(k));
    let first = normal.cross(DVec3::Z).normalize();
    let rays = if grid.axes == 2 { 2 } else { RAYS };
    let culprit = (0..rays).find_map(|ray| {
        let way = first.rotate_axis(normal, TAU * f64::from(ray) / f64::from(rays)) * grid.per_axis(|_| 1.0);
        let distances = (1..).map(|count| step * f64::from(count)).take_while(|distance| *distance < reach);
        let points = distances.map(|distance| source.center + distance * way);
        let mut wall = None;
        points.take_while(|point| point.clamp(low, high) == *point).find_map(|point| {
            let object = model.object_at(point);
            if object.is_some_and(Object::conducts) {
                wall = object;
                return None;
            }
            let is_unlike = (index(point) / index(source.center) - 1.0).norm() > 2.0 * TOLERANCE;
            let is_lit =
                source.profile.at(point, 0.0).norm() > TOLERANCE * source.profile.at(source.center, 0.0).norm();
            wall.or(object.or(model.object_at(source.center)).filter(|_| is_unlike)).filter(|_| is_lit)
        })
    })?;
    let text = format!(
        "sets out from a slanting sheet that crosses the surface of {}, and would launch a second wave beyond it. \
         Move the source away, use a beam, or make the axis along that surface periodic.",
        called(&culprit.path).replacen("The", "the", 1)
    );
    Some(("center", text, None))
}

/// A slanting wave must be in step with itself across a periodic edge, unless it has faded out there.
fn broken_seam(source: &Source, wave: &Wave, model: &Model, k: f64) -> Objection {
    let grid = &model.grid;
    let field = |axis: usize, offset: f64| {
        let mut point = source.center + offset * DVec3::AXES[axis];
        point[axis] -= grid.size[axis] * (point[axis] / grid.size[axis] * (1.0 - 1e-9)).round();
        let radius = offset * (1.0 - wave.direction[axis].powi(2)).sqrt();
        let envelope = wave.beam.map_or(1.0, |beam| (-(radius / beam.radius_at_launch(k)).powi(2)).exp());
        envelope * source.profile.at(point, 0.0).norm()
    };
    let is_broken = |&axis: &usize| {
        let size = grid.size[axis];
        let peak = (-16..16).map(|part| field(axis, f64::from(part) / 32.0 * size)).fold(0.0, f64::max);
        let mismatch = 2.0 * (0.5 * k * wave.direction[axis] * size).sin().abs();
        let is_slanted = wave.direction[axis].abs() > 1e-6;
        is_slanted && (source.is_plane_wave() || mismatch * field(axis, 0.5 * size) > 2.0 * TOLERANCE * peak)
    };
    let axis = wave.seams(grid).find(is_broken).filter(|_| !joins_up(source, wave, model))?;

    let wavelengths = k * grid.size[axis] / TAU;
    let nearest = (wave.direction[axis].abs() * wavelengths).round() as usize;
    let orders = (nearest.saturating_sub(MOST_ANGLES_LISTED / 2)..).take(MOST_ANGLES_LISTED);
    let sines = orders.map(|order| order as f64 / wavelengths);
    let angles: Vec<f64> = sines.filter(|sine| *sine < 1.0).map(|sine| sine.asin().to_degrees()).collect();
    let text = format!(
        "slants by {}° along {}, which is periodic, so it would not join up across the edge, and would break into \
         several waves. These angles fit: {}.",
        significant(wave.direction[axis].abs().asin().to_degrees(), 4),
        COORDINATES[axis],
        listed(&angles, 4).replace(',', "°,") + "°"
    );
    let direction = fitting_direction(wave, grid, k).unwrap_or(wave.sheet_normal(grid));
    let value = direction.to_array()[..grid.axes].iter().map(|part| (part * 1e6).round() / 1e6).collect();
    Some(("direction", text, Some(("Use the nearest angle that fits", value))))
}
