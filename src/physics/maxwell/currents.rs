//! Turns a source into currents on the grid, each a complex multiple of the source's signal.

use std::collections::BTreeMap;

use glam::{DVec3, IVec3};
use itertools::iproduct;
use num_complex::Complex64;
use rayon::prelude::*;

use super::dispersion::{differenced, fitting_direction, joins_up, on_grid};
use super::enclosure::{Enclosure, Strata, longest_lag};
use super::layered_wave::LayeredWave;
use super::model::Model;
use super::source::{Kind, Source, Wave};
use super::transfer_matrix::{Column, Part};
use super::waveguide::GuidedMode;
use super::yee::Component;
use crate::error::{Error, Result};
use crate::physics::raster::sample;
use crate::scene::{Cuboid, Grid};

const LINE_SAMPLES_PER_CELL: f64 = 16.0;
/// A part of a wave that is weaker than this gets no currents.
const FAINTEST: f64 = 1e-6;

/// What a source adds to the rate of change of one component at one node.
pub struct Drive {
    pub component: Component,
    pub node: IVec3,
    pub rate: Complex64,
    /// For an enclosed wave, the point of its line whose field stands in for the signal.
    pub place: Option<f64>,
}

/// With an enclosure, they are for a wave of unit amplitude.
pub fn drives(source: &Source, enclosure: Option<&Enclosure>, model: &Model) -> Result<Vec<Drive>> {
    let grid = &model.grid;
    let mut drives = match &source.kind {
        Kind::Current { extent, magnetic } => current(source, grid, *extent, *magnetic),
        Kind::Wave(wave @ Wave { guide: Some(guide), .. }) => {
            let mode = GuidedMode::new(source, guide, wave.direction, model)?;
            surface(Some((source.center, wave.sheet_normal(grid))), None, model, |component, node| {
                let point = component.position(grid, node);
                let profile = sample(&source.profile, grid, grid.cell_around(point));
                (source.amplitude * profile * mode.field(component, node, point - source.center), 0.0)
            })
        }
        Kind::Wave(wave) => match enclosure {
            Some(enclosure @ Enclosure { strata: Some(strata), .. }) => {
                layered(source, wave, enclosure, strata, model)?
            }
            _ => {
                let incident = Incident::new(source, wave, model);
                let sheet = wave.enclosure.is_none().then(|| (source.center, wave.sheet_normal(grid)));
                surface(sheet, enclosure, model, |component, node| match enclosure {
                    Some(own) => (incident.unit(component), own.place(component.position(grid, node))),
                    None => (incident.field(component, component.position(grid, node)), 0.0),
                })
            }
        },
    };
    drives.retain_mut(|drive| {
        let free = drive.component.free_node(grid, drive.node).filter(|_| drive.rate != Complex64::ZERO);
        free.map(|node| drive.node = node).is_some()
    });
    match drives.iter().all(|drive| drive.rate.norm() < 1e30) {
        true => Ok(drives),
        false => Err(Error::at(format!("{}.profile", source.path), "is not finite everywhere on the source")),
    }
}

/// Shares each piece of the segment among the nodes around it, so that it moves smoothly and keeps its strength.
fn current(source: &Source, grid: &Grid, extent: DVec3, magnetic: bool) -> Vec<Drive> {
    let pieces = ((extent / grid.spacing()).length() * LINE_SAMPLES_PER_CELL).round().max(1.0);
    let strength = if extent == DVec3::ZERO { 1.0 } else { 2.0 * extent.length() / pieces };
    let density = source.amplitude * strength / grid.spacing().element_product();
    let mut drives = Vec::new();
    for axis in (0..3).filter(|&axis| source.polarization[axis] != 0.0) {
        let component = Component { magnetic, axis };
        for piece in 0..pieces as usize {
            let point = source.center + extent * ((piece as f64 + 0.5) / pieces - 0.5);
            let place = component.lattice(grid).locate(point);
            let stretch = Cuboid { center: point, half: 0.5 * extent.abs() / pieces };
            let rate = -density * source.polarization[axis] * sample(&source.profile, grid, stretch);
            drives.extend((0..1 << grid.axes).map(|corner| {
                let node = place.floor().as_ivec3() + (IVec3::splat(corner) >> IVec3::new(0, 1, 2) & IVec3::ONE);
                let rate = rate * (1.0 - (place - node.as_dvec3()).abs()).element_product();
                Drive { component, node, rate, place: None }
            }));
        }
    }
    drives
}

/// The wave that a sheet is to launch, with the grid's own dispersion so that none of it goes backward.
struct Incident<'a> {
    source: &'a Source,
    wave: &'a Wave,
    grid: &'a Grid,
    direction: DVec3,
    wavenumber: Complex64,
    impedance: Complex64,
    /// Unit vectors along the energy's flow on the grid, along E, and along H.
    frame: [DVec3; 3],
}

impl<'a> Incident<'a> {
    fn new(source: &'a Source, wave: &'a Wave, model: &'a Model) -> Self {
        let grid = &model.grid;
        let mut direction = wave.direction;
        let (mut wavenumber, impedance) = on_grid(source, direction, model);
        // A direction that fits the period is corrected for the grid's dispersion, so as to fit exactly.
        for _ in 0..if joins_up(source, wave, model) { 3 } else { 0 } {
            direction = fitting_direction(wave, grid, wavenumber.re).unwrap_or(direction);
            wavenumber = on_grid(source, direction, model).0;
        }
        let forward = differenced(wavenumber.norm() * direction, grid.spacing()).normalize();
        let electric = source.polarization.reject_from(forward).normalize();
        let frame = [forward, electric, forward.cross(electric)];
        Self { source, wave, grid, direction, wavenumber, impedance, frame }
    }

    fn field(&self, component: Component, point: DVec3) -> Complex64 {
        let k = self.wavenumber;
        let offset = self.grid.nearest_image(point - self.source.center, self.wave.seams(self.grid));
        let ahead = offset.dot(self.direction);
        let across = offset - ahead * self.direction;
        let plane = [Complex64::ONE, Complex64::ZERO];
        let [on_axis, exponent] =
            self.wave.beam.map_or(plane, |beam| beam.envelope(k.norm(), ahead, self.grid.axes - 1));
        let envelope = on_axis * (exponent * across.length_squared()).exp();
        // This gives a beam the field along its axis that keeps it free of divergence.
        let tilt = 2.0 * Complex64::I * exponent / k.norm();
        let profile = sample(&self.source.profile, self.grid, self.grid.cell_around(point));
        let carrier = (Complex64::I * k * ahead).exp();
        self.source.amplitude * profile * envelope * self.polarized(component, across, tilt) * carrier
    }

    /// A component of a plane wave of unit amplitude, where its phase is zero.
    fn unit(&self, component: Component) -> Complex64 {
        self.source.profile.at(DVec3::ZERO, 0.0) * self.polarized(component, DVec3::ZERO, Complex64::ZERO)
    }

    /// A component's share of a wave of unit E, which leans by `tilt` for each length `across` from its axis.
    fn polarized(&self, component: Component, across: DVec3, tilt: Complex64) -> Complex64 {
        let [forward, e, h] = self.frame;
        let along = |vector: DVec3| vector[component.axis] + tilt * across.dot(vector) * forward[component.axis];
        let [first, second] = if component.magnetic { [h, -e] } else { [e, h] };
        let scale = if component.magnetic { self.impedance.inv() } else { Complex64::ONE };
        scale * (along(first) + Complex64::I * self.wave.ellipticity * along(second)) / self.wave.ellipticity.hypot(1.0)
    }
}

/// One for each column of the `strata`.
fn layered_waves<'a>(
    source: &'a Source,
    wave: &Wave,
    region: Cuboid,
    strata: &'a Strata,
    model: &'a Model,
) -> Result<Vec<LayeredWave<'a>>> {
    let incident = Incident::new(source, wave, model);
    let light = (wave.direction, [0, 1, 2].map(|axis| incident.unit(Component::e(axis))));
    let columns = strata.feet.iter().map(|foot| Column::new(model, source, strata, *foot, light));
    let longest = longest_lag(source, region, strata.axis);
    columns.map(|column| Ok(LayeredWave::new(column?, &source.signal, model.grid.axes, longest))).collect()
}

/// The share of its amplitude by which the echoes in flat layers would be out, at worst across a pulse's band.
pub fn echo_error(source: &Source, wave: &Wave, model: &Model) -> Option<f64> {
    let Enclosure { strata: Some(strata), region, .. } = model.enclosure_of(source)? else { return None };
    layered_waves(source, wave, *region, strata, model).ok()?.iter().map(|wave| wave.error).reduce(f64::max)
}

/// The faces feed in all that the layers do to the wave. The sheet launches only the incident part, and lets the rest by.
fn layered(source: &Source, wave: &Wave, enclosure: &Enclosure, strata: &Strata, model: &Model) -> Result<Vec<Drive>> {
    let along_layers = wave.direction.reject_from(strata.normal());
    let mut drives = Vec::new();
    for (number, column) in layered_waves(source, wave, enclosure.region, strata, model)?.iter().enumerate() {
        // A steady wave has its phase at the source's centre, as it would with no layers.
        let lead = if source.signal.is_steady() { (source.center - enclosure.start).dot(along_layers) } else { 0.0 };
        let phase = Complex64::cis(-column.wavenumber * lead);
        let parts = [Part::Onward, Part::Reflected].into_iter();
        for (part, copy) in parts.flat_map(|part| (0..column.count(part)).map(move |copy| (part, copy))) {
            let sheet = (part == Part::Onward).then(|| (source.center, strata.normal()));
            drives.extend(surface(sheet, Some(enclosure), model, |component, node| {
                let point = component.position(&model.grid, node);
                let (field, lag) = column.at(part, copy, component, point);
                let field = phase * field * strata.share(number, point, enclosure.region);
                let on_sheet = point - (point - source.center).project_onto(strata.normal());
                let place = enclosure.place(on_sheet) + lag / enclosure.spacing;
                (if field.norm() < FAINTEST { Complex64::ZERO } else { field }, place)
            }));
        }
    }
    Ok(drives)
}

/// The total-field/scattered-field method: the grid holds the wave within any enclosure, and ahead of any `sheet`, which
/// is a point and a normal. Each difference that reaches across that surface is corrected by the `incident` field, which
/// comes with its place on the enclosure's line.
fn surface(
    sheet: Option<(DVec3, DVec3)>,
    enclosure: Option<&Enclosure>,
    model: &Model,
    incident: impl Fn(Component, IVec3) -> (Complex64, f64) + Sync,
) -> Vec<Drive> {
    let grid = &model.grid;
    let holds_wave = |point: DVec3| {
        let is_ahead =
            sheet.is_none_or(|(through, normal)| (point - through).dot(normal) > -1e-6 * grid.finest_spacing());
        f64::from(is_ahead && enclosure.is_none_or(|own| own.holds(point, grid)))
    };
    let faces = enclosure.iter().flat_map(|own| [own.region.low(), own.region.high()]);
    let faces = faces.flat_map(|corner| (0..grid.axes).map(move |axis| (corner, DVec3::AXES[axis])));
    let straddles = |component: Component, node: IVec3| {
        let here = holds_wave(component.position(grid, node));
        let is_own = enclosure.is_none() || component.free_node(grid, node) == Some(node);
        is_own && component.curl(grid, node).any(|(other, theirs, _)| holds_wave(other.position(grid, theirs)) != here)
    };
    let mut near = Vec::new();
    for ((through, normal), component) in iproduct!(faces.chain(sheet), model.mode.components()) {
        let steepest = (normal * grid.spacing()).abs().max_position();
        let mut lattice = component.lattice(grid);
        lattice.counts[steepest] = 1;
        near.par_extend((0..lattice.len() as usize).into_par_iter().flat_map_iter(|index| {
            let foot = lattice.node(index).as_ivec3();
            let height = (component.position(grid, foot) - through).dot(normal) / (normal * grid.spacing())[steepest];
            let nodes = (-1..=1)
                .map(move |shift| foot + IVec3::AXES[steepest] * ((-height).round() as i32).saturating_add(shift));
            nodes.filter(|node| straddles(component, *node)).map(|node| (component, node.to_array()))
        }));
    }
    // A node at a corner is near several faces.
    near.par_sort_unstable();
    near.dedup();
    let corrections = |(component, node): (Component, [i32; 3])| {
        let node = IVec3::from(node);
        let here = holds_wave(component.position(grid, node));
        let (holds_wave, incident) = (&holds_wave, &incident);
        component.curl(grid, node).filter_map(move |(other, theirs, weight)| {
            let jump = here - holds_wave(other.position(grid, theirs));
            let (field, place) = (jump != 0.0).then(|| incident(other, theirs))?;
            // The line's H lies half a point ahead of its E.
            let place = enclosure.map(|_| place - if other.magnetic { 0.5 } else { 0.0 });
            Some(Drive { component, node, rate: jump * weight * field, place })
        })
    };
    near.into_par_iter().flat_map_iter(corrections).collect()
}

/// √∫|J|² of the currents, which bounds how fast they can feed the fields.
pub fn norm(drives: &[Drive], grid: &Grid) -> f64 {
    let mut sums: BTreeMap<_, Complex64> = BTreeMap::new();
    for drive in drives {
        *sums.entry((drive.component, drive.node.to_array())).or_default() += drive.rate;
    }
    (sums.values().map(Complex64::norm_sqr).sum::<f64>() * grid.spacing().element_product()).sqrt()
}
