//! A `[[measure]]`: a fit to the probes' history, set beside theory.

use super::history::History;
use super::measure_unit;
use super::probe::Probe;
use super::series::Series;
use super::working;
use crate::analysis::{self, Resonance, Sample, Trend, profile};
use crate::error::Result;
use crate::formula::{Formula, Scope};
use crate::scene::common::measure::*;
use crate::scene::common::{HIDDEN, claim};
use crate::scene::{Param, Scene, Settings, Table};
use crate::solvers::Monitor;
use crate::units::Unit;

/// Times this close, relative to their size, are one time.
const SLACK: f64 = 1e-9;
/// Until its window closes, a fit that is this many tolerances off has more likely not seen enough than gone wrong.
const FAR_OFF: f64 = 3.0;

/// A measured number beside the one from theory.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Measurement {
    /// What was measured, in words.
    pub name: String,
    /// `None` while there are too few samples to fit.
    pub measured: Option<f64>,
    /// The expected value, or NaN at settings where the theory does not hold.
    pub theory: f64,
    /// The key whose edit has withdrawn the theory, if one has.
    pub withdrawn_by: Option<String>,
    /// The largest difference that counts as agreement.
    pub allowed: f64,
    /// The unit to show it in. Its numbers here are in the solver's units.
    pub unit: Unit,
    /// Whether more samples can no longer change it.
    pub settled: bool,
    /// The time at which its window opens.
    pub(crate) begins: f64,
    /// The time at which it closes, which is infinite if the scene has no end.
    pub(crate) ends: f64,
    /// The time of the last sample in it so far.
    latest: f64,
    /// Whether that is counted from some later time than the start.
    pub(crate) is_retaken: bool,
    pub(crate) is_hidden: bool,
    pub(crate) fit: Option<Fit>,
}

/// A measurement as curves over its samples.
#[derive(Clone, Debug, PartialEq)]
pub struct Fit {
    /// The times of the first and the last sample that it rests on.
    pub window: [f64; 2],
    pub trend: Trend,
    /// What the fit would be if it agreed with theory.
    pub expected: Option<Trend>,
}

impl Measurement {
    /// Whether there is a measured value, and it is within tolerance of theory.
    pub fn agrees(&self) -> bool {
        self.measured.is_some_and(|measured| (measured - self.theory).abs() <= self.allowed)
    }

    /// The measured value, once it means something: when the window has closed, or before that if the fit rests on a
    /// third of the window and has come near to theory.
    pub(crate) fn telling(&self) -> Option<f64> {
        let is_near = |measured: f64| self.theory.is_nan() || (measured - self.theory).abs() <= FAR_OFF * self.allowed;
        let is_covered = self.ends.is_infinite() || 3.0 * (self.latest - self.begins) >= self.ends - self.begins;
        self.measured.filter(|measured| self.settled || is_covered && is_near(*measured))
    }

    pub(crate) fn telling_fit(&self) -> Option<&Fit> {
        self.telling().and(self.fit.as_ref())
    }
}

#[derive(Clone)]
pub struct Measure {
    pub name: String,
    pub theory: f64,
    pub withdrawn_by: Option<String>,
    /// Its theory written out, as by [`working::lines`].
    pub working: Vec<[String; 2]>,
    pub unit: Unit,
    is_hidden: bool,
    allowed: f64,
    series: Series,
    relative_to: Option<Series>,
    /// Whether its places are degrees round a whole turn.
    is_angular: bool,
    fit: FitKind,
    window: [f64; 2],
    levels: Option<[f64; 2]>,
    band: Option<[f64; 2]>,
    at: Option<f64>,
    result: Option<Formula>,
}

impl Measure {
    pub fn read(
        table: &Table,
        scene: &Scene,
        settings: &Settings,
        (probes, monitors): (&[Probe], &[Monitor]),
        end: Option<f64>,
    ) -> Result<Self> {
        let variables = &settings.scope;
        let parse = |param: &Param, scope: &Scope| {
            Formula::parse(table.text(param)?, scope).map_err(|cause| table.error(param, cause))
        };
        let of_value = variables.clone().with_inputs(["value"]);
        let series = Series::parse(table.text(&PROBE)?, variables, probes, monitors);
        let series = series.map_err(|cause| table.error(&PROBE, cause))?;
        let relative_to =
            table.text(&RELATIVE_TO).ok().map(|text| series.parse_beside(text, variables, probes, monitors));
        let relative_to = relative_to.transpose().map_err(|cause| table.error(&RELATIVE_TO, cause))?;
        let fit = table.word(&FIT)?;
        let is_of_monitor = series.monitor().is_some();
        if relative_to.as_ref().is_some_and(|other| other.monitor().is_some() != is_of_monitor) {
            return Err(table.error(&RELATIVE_TO, "cannot set a probe against a monitor"));
        }
        if is_of_monitor && table.has(&WINDOW) {
            return Err(table.error(&WINDOW, "does not apply to a monitor, which is fitted as it stands at time.end"));
        }
        if !is_of_monitor
            && table.has(&BAND)
            && !matches!(fit, FitKind::Frequency | FitKind::Resonance | FitKind::Quality)
        {
            return Err(table.error(&BAND, "applies only to a monitor, or where fit is frequency, resonance or q"));
        }
        let monitor_of = |series: &Series| monitors.iter().find(|own| Some(own.name()) == series.monitor());
        let heading = |series: &Series| monitor_of(series).map_or("frequency", Monitor::heading);
        if relative_to.as_ref().is_some_and(|other| heading(other) != heading(&series)) {
            return Err(
                table.error(&RELATIVE_TO, "cannot set a far field or a histogram against a spectrum, or each other")
            );
        }
        let is_angular = heading(&series) == "angle";
        let band = table.interval(&BAND)?;
        if heading(&series) == "frequency" && band.is_some_and(|[low, _]| low < 0.0) {
            return Err(table.error(&BAND, "a frequency must be at least 0"));
        }
        let levels = table.numbers(&LEVELS).ok().map(|levels| [levels[0], levels[1]]);
        if levels.is_some_and(|[from, to]| from == to) {
            return Err(table.error(&LEVELS, "the two levels must differ"));
        }
        let theory = table.number(&THEORY)?;
        // What rounding leaves of a zero.
        let theory = if theory.abs() < 1e-9 * table.number(&MARGIN)? { 0.0 } else { theory };
        let withdrawn_by = claim::withdrawn_by(table).map(str::to_owned);
        let theory = if table.number(&WHEN)? == 0.0 || withdrawn_by.is_some() { f64::NAN } else { theory };
        let slot = table.slots.iter().find(|slot| slot.param.key == THEORY.key);
        let written = slot.and_then(|slot| slot.written.as_ref()?.as_str()).filter(|_| !theory.is_nan());
        let unit = measure_unit::read(table, settings, probes, monitor_of(&series))?;
        Ok(Self {
            working: written.map_or(Vec::new(), |written| working::lines(written, unit, scene, settings)),
            name: table.text(&NAME)?.to_owned(),
            theory,
            withdrawn_by,
            allowed: (table.number(&TOLERANCE)? * if table.number(&THEORY)? == 0.0 { 1.0 } else { theory.abs() })
                .max(table.number(&MARGIN)?),
            unit,
            is_hidden: table.flag(&HIDDEN),
            at: (fit == FitKind::At).then(|| table.number(&AT)).transpose()?,
            series,
            relative_to,
            is_angular,
            fit,
            window: table.interval(&WINDOW)?.unwrap_or([0.0, end.unwrap_or(f64::INFINITY)]),
            levels,
            band,
            result: table.has(&RESULT).then(|| parse(&RESULT, &of_value)).transpose()?,
        })
    }

    /// The probe that it fits, unless that is a formula.
    pub fn column(&self) -> Option<usize> {
        if let Series::Column(column) = self.series { Some(column) } else { None }
    }

    /// Whether its samples are themselves the quantity that it names.
    pub fn is_a_level(&self) -> bool {
        matches!(self.fit, FitKind::Mean | FitKind::Max | FitKind::Min | FitKind::Last)
            && self.result.is_none()
            && self.relative_to.is_none()
            && self.series.monitor().is_none()
    }

    pub fn samples(&self, history: &History, rows: impl Iterator<Item = usize>) -> Vec<Sample> {
        self.series.samples(history, rows)
    }

    /// The time from which its window is counted: `epoch`, which is the start or the last change to the physics, or
    /// else when one of its probes was last moved.
    fn origin(&self, history: &History, epoch: f64) -> f64 {
        let is_used = |column: &usize| self.relative_to.iter().chain([&self.series]).any(|series| series.uses(*column));
        (0..history.since.len()).filter(is_used).map(|column| history.since[column]).fold(epoch, f64::max)
    }

    /// The times of the samples that it fits, with some slack for rounding.
    pub fn span(&self, history: &History, epoch: f64) -> [f64; 2] {
        let [from, to] = self.window.map(|time| self.origin(history, epoch) + time);
        [from - SLACK * from.abs(), to + SLACK * to.abs()]
    }

    /// Fits the samples in the window.
    pub fn take(&self, history: &History, epoch: f64) -> Measurement {
        let span = self.span(history, epoch);
        let epoch = self.origin(history, epoch);
        let [from, to] = self.window.map(|time| epoch + time);
        let rows = history.times.partition_point(|&time| time < span[0])
            ..history.times.partition_point(|&time| time <= span[1]);
        let is_of_monitor = self.series.monitor().is_some();
        let fit = |series: &Series| {
            let mut samples = series.samples(history, rows.clone());
            if is_of_monitor {
                if self.is_angular {
                    samples = profile::turned(&samples, self.middle_angle(&samples));
                }
                let [low, high] = self.band.unwrap_or([f64::NEG_INFINITY, f64::INFINITY]);
                let band = low - SLACK * low.abs()..=high + SLACK * high.abs();
                let is_fresh = history.spectra.time > from;
                samples.retain(|[place, _]| is_fresh && band.contains(place));
            }
            self.fit(&samples)
        };
        let divisor = self.relative_to.as_ref().map_or(Some(1.0), |reference| Some(fit(reference)?.0));
        let taken = fit(&self.series).zip(divisor).map(|((value, fit), divisor)| {
            let result = |value: f64| {
                self.result.as_ref().map_or(value / divisor, |result| result.evaluate(&[value / divisor]).re)
            };
            let expected = solve(|value| result(value) - self.theory, value).filter(|_| self.fit != FitKind::Drift);
            (result(value), Fit { expected: expected.map(|value| fit.trend.with_value(value)), ..fit })
        });
        let (measured, fit) =
            taken.filter(|(value, _)| value.is_finite() && (is_of_monitor || history.is_whole(span))).unzip();
        // A run that stops at the window's end may take no sample just there.
        let next_sample = match history.times[..] {
            [.., before, last] => last + (last - before),
            [only] => only,
            [] => f64::NEG_INFINITY,
        };
        Measurement {
            name: self.name.clone(),
            measured,
            theory: self.theory,
            withdrawn_by: self.withdrawn_by.clone(),
            allowed: self.allowed,
            unit: self.unit,
            settled: if is_of_monitor { history.spectra.time >= to * (1.0 - 1e-6) } else { next_sample > span[1] },
            begins: from,
            ends: to,
            latest: history.times.last().map_or(from, |time| time.min(to)),
            is_hidden: self.is_hidden,
            is_retaken: epoch > 0.0,
            fit: fit.filter(|_| !is_of_monitor && self.has_trend()),
        }
    }

    /// The angle opposite which the circle is cut, so that the cut does not pass through what is fitted.
    fn middle_angle(&self, samples: &[Sample]) -> f64 {
        let extreme = if self.fit == FitKind::Trough { profile::trough(samples) } else { profile::peak(samples) };
        let signed = extreme.map(|angle| if angle > 180.5 { angle - 360.0 } else { angle });
        self.band.map(|[low, high]| low.midpoint(high)).or(self.at).or(signed).unwrap_or(0.0)
    }

    /// Whether its fit can be drawn over the samples.
    fn has_trend(&self) -> bool {
        use FitKind::*;
        !matches!(self.fit, At | Peak | Trough | Width | Power | Resonance | Quality)
    }

    fn fit(&self, samples: &[Sample]) -> Option<(f64, Fit)> {
        // A position is NaN until there is a signal to have one.
        let samples = &samples[samples.iter().take_while(|[_, value]| value.is_nan()).count()..];
        let samples = self.levels.map_or(samples, |levels| analysis::passage(samples, levels));
        let values = || samples.iter().map(|[_, value]| *value);
        if !values().all(f64::is_finite) {
            return None;
        }
        let level = |value: f64| (value, Trend::Level(value));
        let growth =
            |samples: &[Sample]| analysis::growth(samples).map(|rate| (rate, Trend::exponential(samples, rate)));
        let resonance = || match self.series.monitor() {
            Some(_) => Resonance::of_line(samples),
            None => Resonance::of_ringing(samples, self.band),
        };
        let logarithmic = || samples.iter().map(|&[place, value]| [place.ln(), value]).collect::<Vec<_>>();
        let (value, trend) = match self.fit {
            FitKind::At => self.at.and_then(|place| analysis::value_at(samples, place)).map(level),
            FitKind::Peak => profile::peak(samples).map(level),
            FitKind::Trough => profile::trough(samples).map(level),
            FitKind::Width => analysis::half_width(samples).map(level),
            FitKind::Power => analysis::growth(&logarithmic()).map(level),
            FitKind::Resonance => resonance().map(|found| level(found.frequency)),
            FitKind::Quality => resonance().map(|found| level(found.quality())),
            FitKind::Slope => analysis::slope(samples).map(|slope| (slope, Trend::line(samples, slope))),
            FitKind::Growth => growth(samples),
            FitKind::PeakGrowth => growth(&analysis::peaks(samples)),
            FitKind::Frequency => analysis::frequency(samples, self.band)
                .and_then(|value| Some((value, Trend::sinusoid(samples, value)?))),
            FitKind::Amplitude => {
                analysis::amplitude(samples).and_then(|value| Some((value, Trend::swing(samples, value)?)))
            }
            FitKind::Max => values().max_by(f64::total_cmp).map(level),
            FitKind::Min => values().min_by(f64::total_cmp).map(level),
            FitKind::Last => values().next_back().map(level),
            // One sample would agree with any conservation law.
            FitKind::Drift => {
                analysis::drift(samples).filter(|_| samples.len() > 1).zip(values().next().map(Trend::Level))
            }
            FitKind::Mean => analysis::mean(samples).map(level),
        }?;
        Some((value, Fit { window: [samples.first()?[0], samples.last()?[0]], trend, expected: None }))
    }
}

/// A zero of f = `excess` near `start`, by Newton's method: x ← x − f(x) / f′(x), with a forward difference for f′.
fn solve(excess: impl Fn(f64) -> f64, start: f64) -> Option<f64> {
    let mut value = start;
    for _ in 0..30 {
        let nudge = 1e-6 * value.abs().max(start.abs()).max(1e-9);
        let step = excess(value) * nudge / (excess(value + nudge) - excess(value));
        value -= step;
        if step.abs() <= 1e-3 * nudge {
            return Some(value);
        }
    }
    None
}
