//! The lengths that a grid must resolve: wavelengths, along each axis that the waves use, and openings in metal.

use std::f64::consts::TAU;

use glam::DVec3;

use super::light::Light;
use crate::physics::bisection::bisect;
use crate::physics::maxwell::{Kind, Material, Media, Model, Object, Source, USUAL_RADIUS, object_at};
use crate::physics::wavenumber::wavenumber;
use crate::scene::Cuboid;
use crate::solvers::Need;
use crate::solvers::warning::{called, mentioned};
use crate::text::significant;

/// With fewer cells a wavelength, a wave is over 5% slow, and its energy over 15%.
const FEWEST_CELLS: f64 = 5.5;
/// With fewer than these it runs, with a warning.
const DOUBTFUL_CELLS: f64 = 7.0;
/// In a plane, and in space.
const GOOD_CELLS: [f64; 2] = [24.0, 14.0];
/// The fewest across a slit or a hole, and the number chosen.
const CELLS_AN_OPENING: [f64; 2] = [1.5, 8.0];

const FEWEST_CELLS_A_RADIUS: f64 = 2.5;
/// Along the longest side, in a plane and in space: no more than these are chosen for a steady field's sake.
const MOST_STEADY_CELLS: [f64; 2] = [512.0, 80.0];
/// From this ε or μ, a curved surface's error is of first order in the cell, so an object is given all those cells.
const STRONG_CONTRAST: f64 = 10.0;
/// From this ε or μ, the field within a shell is over 15% out unless it has the first of these cells across its wall,
/// or the second along its radius.
const SHIELDING_CONTRAST: f64 = 100.0;
const CELLS_A_SHIELD: [f64; 2] = [1.6, 25.0];

/// A wave as it sets out.
struct Launch {
    name: String,
    omega: f64,
    /// The refractive index where it starts.
    index: f64,
    /// The largest part of its wave vector along each axis, there.
    wave_vector: DVec3,
}

pub fn needs(light @ Light { model, .. }: &Light) -> Vec<Need> {
    let sources = model.sources.iter().filter(|source| source.amplitude != 0.0).map(|source| of_source(source, light));
    let initial = model.initial_formulas().map(|(component, formula)| {
        let wave_vector = wavenumber(formula, &model.grid);
        let index = model
            .object_at(DVec3::ZERO)
            .map_or(1.0, |own| own.index(DVec3::ZERO, wave_vector.max_element(), DVec3::Z).re)
            .max(1.0);
        let name = format!("The starting {}", crate::text::plain(component.label()));
        Launch { name, omega: wave_vector.max_element() / index, index, wave_vector }
    });
    let launches: Vec<Launch> = sources.chain(initial).filter(|launch| launch.omega > 0.0).collect();
    let waves =
        launches.iter().flat_map(|launch| [Some(wavelengths(launch, light)), harmonic(launch, light)]).flatten();
    let layers = DVec3::from_array(model.layers.map(|[low, high]| f64::from(low + high)));
    let room = Need { widest: DVec3::INFINITY, good: model.grid.size / (4.0 * layers), cause: String::new() };
    waves.chain(openings(model)).chain(steady(model)).chain(shields(model)).chain([room]).collect()
}

/// The sources whose waves the grid carries, but poorly.
pub fn doubts(light @ Light { model, .. }: &Light) -> impl Iterator<Item = String> {
    model.sources.iter().filter_map(|source| {
        let widest = wavelengths(&of_source(source, light), light).widest;
        let cells = (0..model.grid.axes).map(|axis| FEWEST_CELLS * widest[axis] / model.grid.spacing()[axis]);
        let cells = cells.fold(f64::INFINITY, f64::min);
        (FEWEST_CELLS..DOUBTFUL_CELLS).contains(&cells).then(|| {
            let name = called(&source.path);
            let cells = significant(cells, 2);
            format!("{name} has only {cells} cells a wavelength, so it travels too slowly. Add cells or lower its frequency.")
        })
    })
}

fn of_source(source: &Source, Light { model, end, .. }: &Light) -> Launch {
    let grid = &model.grid;
    let omega = TAU * source.signal.highest_frequency(*end);
    let index = model.index_at(source, omega).re.max(1.0);
    let k = omega * index;
    let of_profile = wavenumber(&source.profile, grid);
    let wave_vector = match &source.kind {
        Kind::Wave(wave) => {
            let spread = wave.beam.map_or(if wave.guide.is_some() { 0.5 * k } else { 0.0 }, |beam| 2.0 / beam.waist);
            let across = (1.0 - wave.direction * wave.direction).abs().map(f64::sqrt);
            (k * wave.direction.abs() + spread * across + of_profile).min(DVec3::splat(k))
        }
        Kind::Current { extent, .. } => {
            let fills_axis =
                extent.abs().cmpge(grid.size * (1.0 - 1e-9)) & extent.abs().cmpeq(DVec3::splat(extent.length()));
            DVec3::select(fills_axis, of_profile.min(DVec3::splat(k)), spreading(k, model))
        }
    };
    Launch { name: called(&source.path), omega, index, wave_vector }
}

/// The wave vectors of a wave that goes every way. None travels along a period shorter than its wavelength.
fn spreading(wavenumber: f64, model: &Model) -> DVec3 {
    let is_too_short = |axis: usize| model.grid.is_periodic(axis) && wavenumber * model.grid.size[axis] < TAU;
    DVec3::from_array([0, 1, 2].map(|axis| if is_too_short(axis) { 0.0 } else { wavenumber }))
}

/// Objects shorten a wave, and turn it along every axis on which they are not uniform.
fn wavelengths(launch: &Launch, light @ Light { model, .. }: &Light) -> Need {
    let indices = model.objects.iter().map(|object| (highest_index(object, launch.omega, light), object));
    let densest = indices.filter(|(index, _)| *index > launch.index).max_by(|a, b| a.0.total_cmp(&b.0));
    let k = launch.omega * densest.map_or(launch.index, |(index, _)| index);
    let is_even =
        |object: &Object, axis| object.shape.is_uniform_along(axis, &model.grid) && !object.varies_along(axis);
    let is_uniform = |axis| model.objects.iter().all(|object| is_even(object, axis));
    let turned = DVec3::select([0, 1, 2].map(is_uniform).into(), DVec3::ZERO, spreading(k, model));
    // A medium that fills the box shortens the wave too, if the field raises its index.
    let raised =
        model.objects.iter().any(Object::is_nonlinear).then(|| launch.wave_vector * k / (launch.omega * launch.index));
    let turned = turned.max(raised.unwrap_or_default());
    let wavelengths = TAU / launch.wave_vector.max(turned);
    let place = densest.map_or(String::new(), |(_, object)| format!(" in {}", mentioned(&object.path)));
    let cause = format!(
        "{} has a wavelength of {}{place}, and with under {FEWEST_CELLS} cells to it a wave lags or stalls.",
        launch.name,
        significant(TAU / k, 3)
    );
    Need::spanning(wavelengths, [FEWEST_CELLS, GOOD_CELLS[model.grid.axes - 2]], cause)
}

/// χ² doubles the frequency. The third harmonic of a Kerr medium is weak, and only guides the choice of cells.
fn harmonic(launch: &Launch, light @ Light { model, .. }: &Light) -> Option<Need> {
    let doubles = model.objects.iter().any(|object| object.is_nonlinear() && object.stiffest.chi2 != 0.0);
    let (word, times) = if doubles { ("second", 2.0) } else { ("third", 3.0) };
    let name = format!("{}'s {word} harmonic", launch.name);
    let higher =
        Launch { name, omega: times * launch.omega, index: launch.index, wave_vector: times * launch.wave_vector };
    let need = model.objects.iter().any(Object::is_nonlinear).then(|| wavelengths(&higher, light))?;
    Some(if doubles { need } else { Need { good: 2.0 * need.good, ..need }.advisory() })
}

/// Of a wave that travels within it. None does in a metal, nor in a sheet that is thin beside its own wavelength.
fn highest_index(object: &Object, omega: f64, light @ Light { model, .. }: &Light) -> f64 {
    let index_at = |point: DVec3| {
        let material = object.material(point);
        // In a crystal the slower wave has E along the axis, or across it.
        let fields = object.crystal.map_or([DVec3::Z; 2], |own| [own.axis, own.axis.any_orthonormal_vector()]);
        let [first, second] = fields.map(|field| object.index(point, omega, field));
        let index = if first.re > second.re && first.im <= 0.5 * first.re || second.im > 0.5 * second.re {
            first
        } else {
            second
        };
        let raised =
            if material.kerr > 0.0 { material.mu * material.kerr * light.expected_field().powi(2) } else { 0.0 };
        let index = if raised > 0.0 { (index * index + raised.min(index.norm_sqr() * 3.0)).sqrt() } else { index };
        let width = TAU / (FEWEST_CELLS * omega * index.re);
        if object.conductor
            || index.im > 0.5 * index.re
            || object.shape.narrowest().0 < 0.4 * width && !object.shape.has_slits()
        {
            return 0.0;
        }
        if !object.is_graded() {
            return index.re;
        }
        let around = Cuboid { center: point, half: model.grid.cuboid().half.min(DVec3::splat(0.5 * width)) };
        let media = Media::new(model);
        let mean = media.average(&media.stack(), around, 2).map_or(material, |mixture| mixture.material);
        if mean.epsilon * mean.mu < 0.4 * material.epsilon * material.mu { 0.0 } else { index.re }
    };
    object.densest_at.map(index_at).into_iter().fold(0.0, f64::max)
}

/// A charge that moves must be smooth on the grid, or it radiates as it passes each cell. Objects only guide the choice.
fn steady(model: &Model) -> impl Iterator<Item = Need> {
    let finest = model.grid.size.max_element() / MOST_STEADY_CELLS[model.grid.axes - 2];
    let charges = model.charges.iter().map(move |charge| {
        let cause = format!(
            "{} has a radius of {}, and would radiate at every cell that it passed.",
            called(&charge.path),
            significant(charge.radius, 3)
        );
        let need = Need::spanning(DVec3::splat(charge.radius), [FEWEST_CELLS_A_RADIUS, USUAL_RADIUS], cause);
        if charge.has_path() { need } else { Need { good: need.good.max(DVec3::splat(finest)), ..need }.advisory() }
    });
    let objects = model.objects.iter().filter(|_| model.has_steady_field()).map(move |object| {
        let Material { epsilon, mu, .. } = object.stiffest;
        let is_strong = !object.conducts() && epsilon.max(mu) >= STRONG_CONTRAST;
        let good = DVec3::splat(if is_strong { finest } else { (object.shape.narrowest().0 / 24.0).max(finest) });
        Need { widest: DVec3::INFINITY, good, cause: String::new() }
    });
    charges.chain(objects)
}

/// A hole in matter of high ε or μ, with a thin wall round it, in a steady field.
fn shields(model: &Model) -> impl Iterator<Item = Need> {
    model.objects.iter().enumerate().filter_map(|(index, hole)| {
        let shell = object_at(model.objects[..index].iter(), hole.shape.center, 0.0)?;
        let [outer, inner] = [shell, hole].map(|object| object.stiffest);
        let contrasts = [
            (model.is_electrostatic() && !shell.conducts() && !hole.conducts(), outer.epsilon / inner.epsilon),
            (model.is_magnetostatic(), outer.mu / inner.mu),
        ];
        let contrast =
            contrasts.into_iter().filter_map(|(acts, contrast)| acts.then_some(contrast)).reduce(f64::max)?;
        let ways = DVec3::AXES[..model.grid.axes].iter().flat_map(|axis| [*axis, -*axis]);
        let walls = ways.map(|way| {
            let point = |length: f64| hole.shape.center + length * way;
            let [reach, _] =
                bisect([0.0, 2.0 * hole.shape.reach(way)], 40, |own| hole.shape.distance(point(own)) < 0.0);
            -shell.shape.distance(point(reach))
        });
        let wall = walls.filter(|wall| *wall > 0.0).reduce(f64::min)?;
        let widest = (wall / CELLS_A_SHIELD[0]).max(0.5 * hole.shape.narrowest().0 / CELLS_A_SHIELD[1]);
        let cause = format!(
            "{} has a wall only {} thick, and would shield the hole in it too weakly.",
            called(&shell.path),
            significant(wall, 3)
        );
        let need = Need { widest: DVec3::splat(widest), good: DVec3::splat(0.9 * widest), cause };
        (contrast >= SHIELDING_CONTRAST && shell.shape.has_distance()).then_some(need)
    })
}

/// Slits in a conductor, and holes cut in one, close if they are narrower than the cells.
fn openings(model: &Model) -> impl Iterator<Item = Need> {
    let under = |index: usize| object_at(model.objects[..index].iter(), model.objects[index].shape.center, 0.0);
    let is_opening = move |(index, object): &(usize, &Object)| match object.conductor {
        true => object.shape.has_slits(),
        false => under(*index).is_some_and(|under| under.conductor),
    };
    model.objects.iter().enumerate().filter(is_opening).filter_map(|(_, object)| {
        let (width, across) = object.shape.narrowest();
        let name = called(&object.path);
        let cause = format!("{name} is an opening {} wide in metal, which they would close.", significant(width, 3));
        (width > 0.0).then(|| Need::spanning(width / across.abs(), CELLS_AN_OPENING, cause))
    })
}
