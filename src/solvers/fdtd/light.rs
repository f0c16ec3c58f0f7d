//! A scene of light, read and checked.

use itertools::Itertools;

use super::bunch::Bunch;
use super::meter;
use super::schema::fdtd::{self, Polarization};
use super::schema::{electrons, grid};
use super::sizes::Sizes;
use crate::error::Result;
use crate::physics::maxwell::keys::{charge, object, source};
use crate::physics::maxwell::{Component, Kind, Mode, Model, Object, Source, enclosures};
use crate::physics::profile::{Profile, peak};
use crate::scene::common::time;
use crate::scene::{Grid, Settings};
use crate::solvers::choose_time_step;
use crate::solvers::fourier::{self, Monitor};
use crate::units::Dimension;

/// The share of the CFL limit that a default step takes.
const COURANT: f64 = 0.9;
/// Radians that an oscillation may turn in a default step, which puts its frequency out by 0.5% at most.
pub const LARGEST_TURN: f64 = 0.25;

pub struct Light {
    pub model: Model,
    /// Whether the scene leaves the time step to be chosen.
    pub chooses_step: bool,
    pub end: Option<f64>,
    /// The time over which intensity is averaged.
    pub average: f64,
    /// The period over which the intensity is averaged instead, if the light beats and the scene gives no time.
    pub beat: Option<f64>,
    /// The frequency whose amplitude and phase are taken, if the scene gives one.
    pub tuned: Option<f64>,
    pub monitors: Vec<Monitor>,
    pub bunches: Vec<Bunch>,
    /// The upper end of the electrons' spectrum, if the scene sets one.
    pub spectrum: Option<f64>,
    /// The unit of length, if the scene has an SI scale.
    pub metres: Option<f64>,
}

impl Light {
    pub fn read(settings: &Settings) -> Result<Self> {
        let light = Self::unmonitored(settings)?;
        if light.model.is_static {
            return Ok(Self { bunches: Vec::new(), ..light });
        }
        let monitors = settings.list(&fourier::keys::SECTION).iter().map(|table| Monitor::read(table, &light.model));
        Ok(Self { monitors: monitors.collect::<Result<_>>()?, ..light })
    }

    /// Monitors have to fit the cells, so they are left out until those are chosen.
    pub fn unmonitored(settings: &Settings) -> Result<Self> {
        let own = settings.table(&fdtd::SECTION);
        let grid = Grid::read(settings.grid(), &grid::BOUNDARY)?;
        let mode = if grid.axes == 3 { Mode::Full } else { polarization(settings)? };
        let initial = Profile::each(own.table(&fdtd::INITIAL), fdtd::COMPONENTS);
        let initial = initial.map(|profile| profile.filter(|profile| !profile.is_zero()));
        for absent in Component::all().filter(|component| !mode.has(*component)) {
            if let Some(profile) = &initial[absent.index()] {
                return Err(profile.error(mode.lacks(absent)));
            }
        }
        let mut model = Model::read(settings, &grid, mode, initial)?;
        model.enclosures = enclosures(&model);
        model.is_static = own.flag(&fdtd::STATIC);
        let applied = [fdtd::APPLIED_E, fdtd::APPLIED_B].map(|param| own.table(&fdtd::APPLIED)?.vector(&param).ok());
        model.is_applied = applied.map(|field| field.is_some());
        [model.applied_e, model.applied_b] = applied.map(Option::unwrap_or_default);
        check_charge_units(settings)?;
        let limit = model.stability_limit(0.0);
        let default = (COURANT * limit).min(LARGEST_TURN / ringing_frequency(&model));
        model.time_step = choose_time_step(settings, limit, default)?;

        let tables = settings.list(&electrons::SECTION);
        let by_default = || tables.iter().filter(|table| table.text(&electrons::NAME) == Ok("electrons"));
        let unnamed = by_default().find(|table| !table.is_written(&electrons::NAME));
        if let Some(unnamed) = unnamed.filter(|_| by_default().count() > 1) {
            return Err(unnamed.error(&electrons::NAME, "missing; with several bunches, each needs a name"));
        }
        let times = settings.table(&time::SECTION);
        let slowest = model.source_frequencies().min_by(f64::total_cmp);
        let average = slowest.map_or(2.0 * grid.size.max_element(), |frequency| 3.0 / frequency);
        let lines = model.sources.iter().tuple_windows().filter(|(a, b): &(&Source, &Source)| a.lamp == b.lamp);
        let gaps = lines.map(|(a, b)| (a.signal.frequency - b.signal.frequency).abs()).filter(|gap| *gap > 0.0);
        let average = gaps.map(f64::recip).chain(model.beat).map(|beat| 3.0 * beat).fold(average, f64::max);
        Ok(Self {
            beat: model.beat.filter(|_| !own.has(&fdtd::AVERAGE)),
            tuned: own.number(&fdtd::FREQUENCY).ok(),
            monitors: Vec::new(),
            chooses_step: !times.has(&time::STEP),
            end: times.number(&time::END).ok(),
            average: own.number(&fdtd::AVERAGE).unwrap_or(average),
            bunches: tables.iter().map(|table| Bunch::read(table, &grid)).collect::<Result<_>>()?,
            spectrum: own.number(&fdtd::SPECTRUM).ok(),
            metres: settings.units().size_of(Dimension::LENGTH),
            model,
        })
    }

    pub fn phasor_frequency(&self) -> f64 {
        self.tuned.or(self.model.source_frequencies().next()).unwrap_or(self.average.recip())
    }

    /// The peak field of the strongest source that sends a wave of a stated amplitude. A point's amplitude is a current.
    /// Light of several lines counts as one wave of the same power.
    pub fn incident_field(&self) -> Option<f64> {
        let states_field = |waves: &&[Source]| match &waves[0].kind {
            Kind::Wave(_) => true,
            Kind::Current { extent, .. } => self.model.grid.axes == 2 && extent.length() > 0.0,
        };
        let sources = self.model.sources.chunk_by(|a, b| a.path == b.path).filter(states_field);
        let amplitudes = sources.map(|waves| waves.iter().map(|wave| wave.amplitude).fold(0.0, f64::hypot));
        amplitudes.max_by(f64::total_cmp).filter(|field| *field > 0.0)
    }

    /// What the waves will bring and what is there at the start.
    pub fn expected_field(&self) -> f64 {
        let model = &self.model;
        let waves = model.sources.iter().filter(|source| matches!(source.kind, Kind::Wave(_)));
        let initial = model.initial_formulas().map(|(_, formula)| peak(formula, None, &model.grid));
        let steady = if model.is_magnetostatic() { Sizes::of(model).magnetic } else { 0.0 };
        waves.map(|source| source.amplitude.abs()).sum::<f64>() + initial.fold(0.0, f64::max) + steady
    }

    pub fn electron_count(&self) -> u32 {
        self.bunches.iter().map(|bunch| bunch.species.count).sum()
    }
}

/// In a plane: the components that the scene asks for, and those that its steady sources make.
fn polarization(settings: &Settings) -> Result<Mode> {
    let own = settings.table(&fdtd::SECTION);
    let objects = settings.list(&object::SECTION);
    let is_applied = |param| own.table(&fdtd::APPLIED).is_some_and(|applied| applied.has(param));
    let magnets = || objects.iter().filter_map(|table| table.vector(&object::MAGNETIZATION).ok());
    let needs_te = !settings.list(&charge::SECTION).is_empty()
        || objects.iter().any(|table| table.has(&object::VOLTAGE))
        || is_applied(&fdtd::APPLIED_E)
        || magnets().any(|magnetization| magnetization.z != 0.0);
    let needs_tm = objects.iter().any(|table| table.has(&object::CURRENT))
        || is_applied(&fdtd::APPLIED_B)
        || magnets().count() > 0;
    let has_sources = !settings.list(&source::SECTION).is_empty();
    let is_asked = own.is_written(&fdtd::POLARIZATION) || has_sources || own.has(&fdtd::INITIAL);
    Ok(match own.word(&fdtd::POLARIZATION)? {
        Polarization::Tm if !needs_te => Mode::Tm,
        Polarization::Tm if !needs_tm && !is_asked => Mode::Te,
        Polarization::Te if !needs_tm => Mode::Te,
        // With all six, the sources would drive another component by default.
        Polarization::Te if has_sources => {
            let cause = "\"te\" has no H in the plane, which currents and magnets make; choose \"both\"";
            return Err(own.error(&fdtd::POLARIZATION, cause));
        }
        _ => Mode::Full,
    })
}

/// A charge's dimension hangs on the number of axes, which its key does not know.
fn check_charge_units(settings: &Settings) -> Result<()> {
    let wanted = if settings.axes == 2 { Dimension::CHARGE / Dimension::LENGTH } else { Dimension::CHARGE };
    for table in settings.list(&charge::SECTION).iter().chain(settings.list(&meter::keys::SECTION)) {
        let slot = table.slots.iter().find(|slot| slot.param.key == charge::CHARGE.key);
        let Some(text) = slot.and_then(|slot| slot.written.as_ref()?.as_str()) else { continue };
        let found = settings.scope.dimension_of(text).ok().filter(|found| found.has_units);
        if found.is_some() && !settings.list(&electrons::SECTION).is_empty() {
            return Err(table.error(
                &charge::CHARGE,
                "takes a bare number in a scene with electrons, whose own charge sets the units",
            ));
        }
        if let Some(given) = found.and_then(|found| found.sure()).filter(|given| *given != wanted) {
            let example = if settings.axes == 2 { "1 nC/m" } else { "1 nC" };
            return Err(table.error(
                &charge::CHARGE,
                format!("\"{text}\" is {given}, but this takes {wanted}, such as \"{example}\""),
            ));
        }
    }
    Ok(())
}

/// The highest frequency of the plasmas that a starting field lies in, and so sets oscillating.
fn ringing_frequency(model: &Model) -> f64 {
    let is_struck = |object: &&Object| {
        let is_there = |field| peak(field, Some(&object.shape), &model.grid) > 0.01 * peak(field, None, &model.grid);
        model.initial_formulas().any(|(_, field)| is_there(field))
    };
    let plasmas = model.objects.iter().filter(|object| object.stiffest.plasma_frequency > 0.0).filter(is_struck);
    plasmas.map(|object| object.stiffest.plasma_frequency / object.stiffest.epsilon.min(1.0).sqrt()).fold(0.0, f64::max)
}
