//! A `[[monitor]]`, read and checked.

use glam::{DVec3, Vec4};

use itertools::Itertools;

use super::frequencies::Frequencies;
use super::keys::*;
use super::surface::Surface;
use crate::error::Result;
use crate::physics::maxwell::{Kind, Model, Source};
use crate::scene::{Cuboid, Table};
use crate::solvers::warning::{Warning, called};

pub struct Monitor {
    pub path: String,
    pub name: String,
    pub label: String,
    pub kind: Reads,
    pub plot: Option<Plot>,
    pub surface: Surface,
    /// Where the reference run measures what the sources send, unless that is on the surface itself.
    pub gauge: Gauge,
    pub frequencies: Frequencies,
    /// The component of a force, or the direction at 90° in a far field's cut.
    pub direction: DVec3,
    /// Whether the reference run is needed.
    pub has_reference: bool,
    pub lobe_place: [Vec4; 2],
}

pub enum Gauge {
    Same,
    Through(Surface),
    /// The intensity at a point.
    At(DVec3),
}

impl Monitor {
    pub fn read(table: &Table, model: &Model) -> Result<Self> {
        let kind = table.word(&KIND)?;
        let region = Cuboid { center: table.vector(&CENTER)?, half: 0.5 * table.vector(&SIZE)? };
        let surface = Surface::new(region, model).map_err(|cause| table.error(&SIZE, cause))?;
        if surface.normal.is_some() && matches!(kind, Reads::Scattering | Reads::FarField | Reads::Force) {
            return Err(table.error(&SIZE, "must have no zero, as this kind of monitor needs a closed box"));
        }
        if model.grid.axes == 1 && matches!(kind, Reads::Scattering | Reads::FarField) {
            return Err(table.error(&KIND, "needs a grid with two axes or three"));
        }
        if kind == Reads::FarField && (0..model.grid.axes).any(|axis| model.grid.is_periodic(axis)) {
            return Err(table.error(&KIND, "a periodic box has no far field"));
        }
        let is_ratio = matches!(kind, Reads::Transmission | Reads::Reflection | Reads::Scattering);
        let direction = match kind {
            Reads::FarField => {
                table.vector(&TOWARD)?.with_x(0.0).try_normalize().filter(|own| model.grid.axes == 3 || own.z == 0.0)
            }
            Reads::Force => table.vector(&DIRECTION)?.try_normalize(),
            _ => Some(DVec3::X),
        };
        let param = if kind == Reads::Force { &DIRECTION } else { &TOWARD };
        let direction = direction
            .ok_or_else(|| table.error(param, "must not be zero, and for a far field must lead off the x axis"))?;
        let is_outside = |source: &Source| (source.center - region.center).abs().cmpgt(region.half).any();
        let name = table.text(&NAME)?;
        Ok(Self {
            path: table.path.clone(),
            name: name.to_owned(),
            label: table.text(&LABEL).unwrap_or(kind.label()).to_owned(),
            plot: table.word(&PLOT).ok(),
            gauge: match kind {
                Reads::Scattering => Gauge::At(region.center),
                Reads::Transmission | Reads::Reflection => gauge(&surface, model),
                _ => Gauge::Same,
            },
            frequencies: Frequencies::read(table, model, kind == Reads::FarField)?,
            has_reference: is_ratio
                || kind == Reads::FarField && (!model.lasers.is_empty() || model.sources.iter().any(is_outside)),
            lobe_place: lobe_place(region.center, model),
            kind,
            surface,
            direction,
        })
    }

    /// The key at fault and why, if its result would be wrong.
    pub fn objection(&self, model: &Model) -> Option<(String, Warning)> {
        let (key, text) = self.fault(model)?;
        Some((format!("{}.{key}", self.path), format!("{} {text}", called(&self.path)).into()))
    }

    fn fault(&self, model: &Model) -> Option<(&'static str, &'static str)> {
        let mut rhythms = model.signals().map(|signal| (signal.is_steady(), signal.repeat()));
        if !rhythms.all_equal() && !matches!(self.kind, Reads::Flux | Reads::Force) {
            let text =
                "has no true value unless the sources are all steady, or all pulses that repeat alike or not at all.";
            return Some((KIND.key, text));
        }
        let region = self.surface.region;
        let is_plain = model.object_at(region.low()).is_none_or(|object| object.is_plain_glass());
        let is_clear = || is_plain && model.is_clear_round(region, region.low());
        let text =
            "cuts through an object, or lies in one that absorbs or disperses. Its box must lie in one plain medium.";
        (matches!(self.kind, Reads::FarField | Reads::Force) && !is_clear()).then_some((SIZE.key, text))
    }

    pub fn warning(&self) -> Option<String> {
        let text = "is tuned to no frequency that the steady sources send. Change its frequencies, or send a pulse.";
        self.frequencies.summed.is_empty().then(|| format!("{} {text}", called(&self.path)))
    }

    /// Numbers that differ if its sums would.
    pub fn signature(&self) -> Vec<f64> {
        let Cuboid { center, half } = self.surface.region;
        [&[f64::from(self.kind as u32)][..], &center.to_array(), &half.to_array(), &self.frequencies.summed].concat()
    }

    /// The steps between its samples.
    pub fn interval(&self) -> u64 {
        self.frequencies.interval
    }
}

/// In an empty box no wave reaches a monitor that lies behind its source or off its path.
fn gauge(surface: &Surface, model: &Model) -> Gauge {
    let Some((source @ Source { kind: Kind::Wave(wave), .. }, axis)) = model.sources.first().zip(surface.normal) else {
        return Gauge::Same;
    };
    let Cuboid { center, half } = surface.region;
    let cell = model.grid.spacing();
    let [low, high] = model.interior();
    let ahead = (center - source.center)[axis] / wave.direction[axis];
    let is_ahead = ahead.is_finite() && ahead * wave.direction[axis].abs() > cell[axis];
    if source.is_plane_wave() {
        let far = wave.enclosure.map_or([low, high], |own| [own.low(), own.high()]);
        let way = wave.direction[axis].signum();
        let mut moved = surface.clone();
        moved.region.center[axis] = far[usize::from(way > 0.0)][axis] - 2.0 * way * cell[axis];
        let is_lit = is_ahead && way * (moved.region.center - center)[axis] >= 0.0;
        if wave.direction[axis] != 0.0 {
            return if is_lit { Gauge::Same } else { Gauge::Through(moved) };
        }
    }
    let miss = (source.center + ahead * wave.direction - center).abs();
    let is_hit = is_ahead && wave.guide.is_none() && miss.cmple(half + cell).all();
    if is_hit { Gauge::Same } else { Gauge::Through(Surface::exits(model, wave.direction)) }
}

/// The middle of a lobe and its longest radius, as shares of the box; then the box's sides over that radius.
fn lobe_place(center: DVec3, model: &Model) -> [Vec4; 2] {
    let size = model.grid.size;
    let radius = 0.95 * (0.5 * size - center.abs()).min_element();
    [center / size + 0.5, size / radius].map(|own| own.extend(0.0).as_vec4())
}
