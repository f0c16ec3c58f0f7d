//! A detector or a measurement, as the scene describes it.

use std::f64::consts::PI;

use glam::DVec3;

use super::schema::measurement::*;
use crate::error::Result;
use crate::scene::{Edit, Grid, Settings, Table, Word};
use crate::solvers::Button;
use crate::text::significant;

/// In cells. A narrower packet would hold waves that the grid does not carry.
const POSITION_CELLS: f64 = 3.0;
const FINEST_POSITION: f64 = 1.5;
/// Over the box's shortest side. With a finer one the packet would be wider than the box.
const MOMENTUM_WAVES: f64 = 12.0;
const FINEST_MOMENTUM: f64 = 1.0;
/// An event that falls due within this share of its time is taken now.
const ROUNDING: f64 = 1e-9;

/// What there is to measure.
pub struct Apparatus<'a> {
    pub grid: &'a Grid,
    pub levels: Option<usize>,
    pub is_spinor: bool,
    pub has_links: bool,
}

#[derive(Clone, PartialEq)]
pub struct Instrument {
    /// Its entry in the scene.
    pub path: String,
    pub name: String,
    pub seed: u32,
    pub bins: u32,
    pub range: [f64; 2],
    pub is_hidden: bool,
    pub form: Form,
}

#[derive(Clone, PartialEq)]
pub enum Form {
    Screen(Screen),
    /// With its rate.
    Density(f64),
    Measurement(Measurement),
}

#[derive(Clone, Copy, PartialEq)]
pub struct Screen {
    pub corner: DVec3,
    /// In a plane, the second is zero.
    pub sides: [DVec3; 2],
    pub particles: f64,
}

#[derive(Clone, PartialEq)]
pub struct Measurement {
    pub observable: Observable,
    label: String,
    pub resolution: f64,
    /// For spin, as a unit vector.
    pub axis: DVec3,
    pub first: Option<f64>,
    pub every: Option<f64>,
    pub resets: bool,
    pub presses: f64,
}

impl Instrument {
    pub fn read_all(settings: &Settings, apparatus: &Apparatus) -> Result<Vec<Self>> {
        let detectors = settings.list(&DETECTORS).iter().map(|table| (table, read_detector(table, apparatus.grid)));
        let measurements = settings.list(&MEASUREMENTS).iter();
        let measurements =
            measurements.map(|table| (table, Measurement::read(table, apparatus).map(Form::Measurement)));
        detectors.chain(measurements).map(|(table, form)| Self::read(table, form?, apparatus)).collect()
    }

    fn read(table: &Table, form: Form, apparatus: &Apparatus) -> Result<Self> {
        let grid = apparatus.grid;
        let bins = table.number(&BINS)? as u32;
        let given = table.interval(&RANGE)?;
        let about_zero = |reach: f64| (bins, given.unwrap_or([-reach, reach]));
        let (bins, range) = match &form {
            Form::Screen(screen) => (bins, given.unwrap_or(screen.ends())),
            Form::Density(_) => about_zero(0.5 * grid.size.x),
            Form::Measurement(own) => match (own.observable, apparatus.levels.unwrap_or(0) as u32) {
                (Observable::Position, _) => about_zero(0.5 * grid.size.x),
                (Observable::Momentum, _) => about_zero(PI / (3.0 * grid.spacing().x)),
                (Observable::Energy, levels) => (levels + 1, [0.5, f64::from(levels) + 1.5]),
                (Observable::Spin, _) => (2, [-2.0, 2.0]),
            },
        };
        Ok(Self {
            path: table.path.clone(),
            name: table.text(&NAME)?.to_owned(),
            seed: table.number(&SEED)? as u32,
            bins,
            range,
            is_hidden: table.flag(&HIDDEN),
            form,
        })
    }

    pub fn measurement(&self) -> Option<&Measurement> {
        if let Form::Measurement(own) = &self.form { Some(own) } else { None }
    }

    /// Detectors find positions.
    pub fn observable(&self) -> Observable {
        self.measurement().map_or(Observable::Position, |own| own.observable)
    }

    /// Whether what the other has counted still holds for this one.
    pub fn counts_as(&self, other: &Self) -> bool {
        let is_same = match (&self.form, &other.form) {
            (Form::Screen(own), Form::Screen(other)) => (own.corner, own.sides) == (other.corner, other.sides),
            (Form::Density(_), Form::Density(_)) => true,
            (Form::Measurement(own), Form::Measurement(other)) => {
                (own.observable, own.resolution, own.axis) == (other.observable, other.resolution, other.axis)
            }
            _ => false,
        };
        is_same && (&self.name, self.seed, self.bins, self.range) == (&other.name, other.seed, other.bins, other.range)
    }

    /// For a measurement, the edit that makes it once more.
    pub fn button(&self) -> Option<Button> {
        let own = self.measurement()?;
        let edits = vec![Edit::set(format!("{}.{}", self.path, PRESSES.key), own.presses as i64 + 1)];
        Some(Button { label: own.label.clone(), edits })
    }
}

fn read_detector(table: &Table, grid: &Grid) -> Result<Form> {
    if table.word::<Source>(&KIND)? == Source::Density {
        return Ok(Form::Density(table.number(&RATE)?));
    }
    if grid.axes == 1 {
        return Err(table.error(&KIND, "a screen needs a plane or space; on a line, draw from the \"density\""));
    }
    if let Some(end) = [&FROM, &TO].into_iter().find(|end| table.vector(end).is_ok_and(|at| !grid.contains(at))) {
        return Err(table.error(end, "lies outside the box"));
    }
    let corner = table.vector(&FROM)?;
    let span = table.vector(&TO)? - corner;
    let along: Vec<DVec3> =
        DVec3::AXES.into_iter().map(|axis| axis * span).filter(|side| *side != DVec3::ZERO).collect();
    let sides = match (grid.axes, &along[..]) {
        (2, [_, ..]) => [span, DVec3::ZERO],
        (2, []) => return Err(table.error(&TO, "must differ from the other end")),
        (_, &[first, second]) => [first, second],
        _ => return Err(table.error(&TO, "must differ from the other corner along just two axes")),
    };
    Ok(Form::Screen(Screen { corner, sides, particles: table.number(&PARTICLES)? }))
}

impl Screen {
    /// The direction of its first side, turned so that the coordinate along it grows with the box's.
    pub fn along(&self) -> DVec3 {
        let side = self.sides[0].normalize();
        side * side[side.abs().max_position()].signum()
    }

    fn ends(&self) -> [f64; 2] {
        let [from, to] = [self.corner, self.corner + self.sides[0]].map(|end| end.dot(self.along()));
        [from.min(to), from.max(to)]
    }

    /// Away from the middle of the box.
    pub fn normal(&self) -> DVec3 {
        let normal = self.sides[0].cross(self.sides[1].normalize_or(DVec3::Z)).normalize();
        if normal.dot(self.corner) < 0.0 { -normal } else { normal }
    }
}

impl Measurement {
    fn read(table: &Table, apparatus: &Apparatus) -> Result<Self> {
        let grid = apparatus.grid;
        let observable: Observable = table.word(&OBSERVABLE)?;
        let lack = match observable {
            Observable::Energy if apparatus.levels.is_none() => Some("needs nlse.eigenstates"),
            Observable::Spin if !apparatus.is_spinor => Some("needs [nlse.second]"),
            Observable::Momentum if apparatus.has_links => {
                Some("cannot be measured with a vector potential or in Bloch states, where it depends on the gauge")
            }
            _ => None,
        };
        if let Some(lack) = lack {
            return Err(table.error(&OBSERVABLE, format!("\"{}\" {lack}", observable.word())));
        }
        let cell = grid.widest_spacing();
        let shortest = (0..grid.axes).map(|axis| grid.size[axis]).fold(f64::INFINITY, f64::min);
        let [usual, least, most] = match observable {
            Observable::Position => [POSITION_CELLS * cell, FINEST_POSITION * cell, f64::INFINITY],
            Observable::Momentum => {
                let most = 0.5 / (FINEST_POSITION * cell);
                [(MOMENTUM_WAVES / shortest).min(most), (FINEST_MOMENTUM / shortest).min(most), most]
            }
            _ => [0.0; 3],
        };
        let resolution = table.number(&RESOLUTION).unwrap_or(usual);
        if !(least..=most).contains(&resolution) {
            let (bound, limit) = if resolution < least { ("at least", least) } else { ("at most", most) };
            let cause = format!("must be {bound} {}, or the grid could not hold what is left", significant(limit, 3));
            return Err(table.error(&RESOLUTION, cause));
        }
        let every = table.number(&EVERY).ok();
        let resets = table.flag(&RESET);
        let first = table.number(&AT).ok().or(every.map(|every| if resets { 0.5 * every } else { every }));
        if resets && first.zip(every).is_some_and(|(first, every)| first > every) {
            return Err(table.error(&AT, "must be within \"every\", the length of one trial"));
        }
        let [polar, azimuth, _] = table.vector(&AXIS).unwrap_or_default().map(f64::to_radians).to_array();
        Ok(Self {
            observable,
            label: table.text(&LABEL).map_or_else(|_| format!("Measure {}", observable.word()), str::to_owned),
            resolution,
            axis: DVec3::new(polar.sin() * azimuth.cos(), polar.sin() * azimuth.sin(), polar.cos()),
            first,
            every,
            resets,
            presses: table.number(&PRESSES)?,
        })
    }

    /// When it measures, and when it prepares the state afresh.
    pub fn timetables(&self) -> [Timetable; 2] {
        let every = self.every.unwrap_or(f64::MAX);
        [self.first, self.every.filter(|_| self.resets)]
            .map(|first| Timetable { first: first.unwrap_or(f64::MAX), every })
    }

    /// The spread of wave numbers that it leaves, or adds.
    pub fn wavenumber(&self) -> f64 {
        if self.observable == Observable::Position { 1.0 / self.resolution } else { self.resolution }
    }
}

#[derive(Clone, Copy)]
pub struct Timetable {
    first: f64,
    every: f64,
}

impl Timetable {
    /// The events that have fallen due.
    pub fn due_by(self, time: f64) -> u64 {
        let late = time * (1.0 + ROUNDING) - self.first;
        if late < 0.0 { 0 } else { (late / self.every) as u64 + 1 }
    }

    /// When the last event fell due after one time and by the other, if any did.
    pub fn last_within(self, from: f64, to: f64) -> Option<f64> {
        let due = self.due_by(to);
        (due > self.due_by(from)).then(|| self.first + (due - 1) as f64 * self.every)
    }

    /// A time just short of the next.
    pub fn next_after(self, time: f64) -> f64 {
        (self.first + self.due_by(time) as f64 * self.every) * (1.0 - 2.0 * ROUNDING)
    }
}
