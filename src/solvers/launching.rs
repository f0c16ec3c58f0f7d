//! Sources that cannot launch the wave that they describe, in light or in a plasma.

use std::f64::consts::TAU;

use glam::DVec3;
use itertools::iproduct;

use super::warning::{called, mentioned};
use super::{Button, Warning};
use crate::formula::COORDINATES;
use crate::physics::maxwell::currents::echo_error;
use crate::physics::maxwell::dispersion::{fitting_direction, joins_up};
use crate::physics::maxwell::{GaussianBeam, Kind, Model, Object, Source, Wave};
use crate::scene::Edit;
use crate::text::{listed, significant};

/// The share of its amplitude by which a wave may be out.
const TOLERANCE: f64 = 0.05;
/// In wavelengths. A narrower beam is partly evanescent.
const NARROWEST_WAIST: f64 = 0.7;
const MOST_ANGLES_LISTED: usize = 5;
/// A launching sheet is searched for objects along so many rays from its centre, in space.
const RAYS: u32 = 16;
/// The box is searched for shadow at so many points along each axis.
const SHADOW_POINTS: u32 = 16;

/// Each with the key at fault.
pub fn objections(model: &Model) -> impl Iterator<Item = (String, Warning)> {
    let of_source = |source: &Source| {
        let Kind::Wave(wave @ Wave { enclosure: None, .. }) = &source.kind else { return None };
        let wavenumber = Some(model.wavenumber_at(source)).filter(|wavenumber| *wavenumber > 0.0)?;
        let checks = [tight_beam, clipped_beam, broken_seam, cast_shadow, crossed_sheet, lost_echoes];
        let (key, text, remedy) = checks.iter().find_map(|check| check(source, wave, model, wavenumber))?;
        let key = format!("{}.{key}", source.path);
        let remedy = remedy.map(|(label, value)| Button { label: label.into(), edits: vec![Edit::set(&key, value)] });
        Some((key, Warning { text: format!("{} {text}", called(&source.path)), remedy }))
    };
    let of_sources = model.sources.iter().filter(|_| model.grid.axes > 1).filter_map(of_source);
    of_sources.chain(model.objects.iter().filter_map(|object| unmatched_array(object, model)))
}

/// The layer is matched only to what is uniform across it, so it reflects the Bloch waves of an array.
fn unmatched_array(object: &Object, model: &Model) -> Option<(String, Warning)> {
    let is_near = |source: &&Source| {
        let is_local = !matches!(source.kind, Kind::Wave(Wave { guide: None, .. }));
        is_local && object.shape.distance(source.center) * source.signal.frequency < 1.0
    };
    let is_array = object.shape.count().max_element() > 1.0 && !model.is_static;
    let source = model.sources.iter().filter(|_| is_array).find(is_near)?;
    let text = format!(
        "{} is an array that runs into the absorbing layer, which would reflect the waves that {} sends along it. \
         Lower its count, so that it ends inside the box, or make that axis periodic.",
        called(&object.path),
        mentioned(&source.path)
    );
    model.has_copy_in_layer(object).then(|| (format!("{}.count", object.path), text.into()))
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
    if normal.abs().max_element() > 1.0 - 1e-6 || model.enclosure_of(source).is_some() {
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
        mentioned(&culprit.path)
    );
    Some(("center", text, None))
}

/// A slanting plane wave that cannot be fed in through the sides is only as wide as its sheet.
fn cast_shadow(source: &Source, wave: &Wave, model: &Model, _: f64) -> Objection {
    if !source.is_plane_wave() || model.enclosure_of(source).is_some() {
        return None;
    }
    let normal = wave.sheet_normal(&model.grid);
    let [low, high] = model.interior();
    let shares = (0..SHADOW_POINTS).map(|index| (f64::from(index) + 0.5) / f64::from(SHADOW_POINTS));
    let points = iproduct!(shares.clone(), shares.clone(), shares).map(|share| low + (high - low) * DVec3::from(share));
    let paths = points.map(|point| (point, (point - source.center).dot(normal) / wave.direction.dot(normal)));
    let starts: Vec<DVec3> =
        paths.filter(|(_, path)| *path > 0.0).map(|(point, path)| point - path * wave.direction).collect();
    let is_missing = |start: &&DVec3| {
        let is_aside = |axis: usize| wave.direction[axis].abs() > 1e-9 && normal[axis].abs() < 1.0 - 1e-9;
        model.is_in_layer(DVec3::select([0, 1, 2].map(is_aside).into(), **start, low.midpoint(high)))
    };
    let dark = starts.iter().filter(is_missing).count() as f64 / starts.len().max(1) as f64;
    let way_out = match model.has_particles {
        true => "Use a beam, or a periodic axis",
        false => {
            "It must set out in a uniform, transparent medium, toward flat layers that are not crystals and run right \
             through the absorbing layer. Otherwise use a beam, or a periodic axis"
        }
    };
    let percent = 100.0 * dark;
    let text = format!(
        "slants, but cannot come in through the sides, and would leave {percent:.0}% of the box in shadow. {way_out}."
    );
    (dark > TOLERANCE).then_some(("direction", text, None))
}

/// The sides feed in only so many delayed copies of a signal.
fn lost_echoes(source: &Source, wave: &Wave, model: &Model, _: f64) -> Objection {
    let error = (!source.signal.is_steady()).then(|| echo_error(source, wave, model))??;
    let way_out =
        if source.signal.is_pulse() { "Lengthen the pulse" } else { "Give a duration in place of the waveform" };
    let text = format!(
        "slants onto layers whose response changes too much across its band to be fed in through the sides, and would \
         be {:.0}% out. {way_out}, or use steady light or a beam.",
        100.0 * error
    );
    (error > if source.signal.is_pulse() { 0.5 } else { 2.0 } * TOLERANCE).then_some(("direction", text, None))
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
