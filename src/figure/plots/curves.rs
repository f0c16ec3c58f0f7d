//! Turns a run's history, fits and theory into plots.

use glam::DVec3;
use itertools::Itertools;

use super::{Curve, Origin, Plot, spectra};
use crate::analysis::{self, Sample, Trend};
use crate::scene::common::probe::PlotKind;
use crate::simulation::{History, Measure, Measurement, Over, Probe, Setup, Simulation};
use crate::solvers::Unit;

const MOST_POINTS: usize = 1500;
/// The most that a plot stretches, in lengths of the scene.
const MOST_LENGTHS: f64 = 5.0;
const THEORY_POINTS: usize = 400;
/// A measure's own plot reaches this many tolerances from theory at least, so that a small ripple looks small.
const TOLERANCES: f64 = 10.0;

/// Every plot of the run, with the fits of these measurements.
pub fn all(simulation: &Simulation, measurements: &[Measurement]) -> Vec<Plot> {
    during(simulation, measurements, span(simulation, measurements))
}

/// The times on show.
pub fn span(simulation: &Simulation, measurements: &[Measurement]) -> [f64; 2] {
    let setup = simulation.setup();
    // Past the scene's end the plots scroll, though for a while they stretch instead to keep a fit in view.
    let length = setup.end.filter(|end| *end > 0.0).unwrap_or(15.0 * setup.natural_speed);
    let now = simulation.time();
    let fitted = measurements.iter().flat_map(|measurement| &measurement.fit).map(|fit| fit.window[0]);
    let start = fitted.filter(|start| now - start < MOST_LENGTHS * length).fold(now - length, f64::min);
    let start = start.max(simulation.history().times.first().copied().unwrap_or(0.0));
    [start, now.max(start + length)]
}

pub fn during(simulation: &Simulation, measurements: &[Measurement], span: [f64; 2]) -> Vec<Plot> {
    let plotter = Plotter::new(simulation, measurements, span, true);
    let mut plots = spectra::all(simulation);
    plots.extend(groups(&plotter.setup.probes).iter().map(|group| plotter.of_probes(group)));
    plots.extend(plotter.of_first_measure());
    // They are drawn in f32.
    for curve in plots.iter_mut().flat_map(|plot| &mut plot.curves) {
        curve.points.retain(|[_, value]| value.abs() < 1e36);
    }
    plots
}

/// One of the plots of [`all`], with every sample of the whole run.
pub fn whole(simulation: &Simulation, measurements: &[Measurement], index: usize) -> Option<Plot> {
    let span = [simulation.history().times.first().copied().unwrap_or(0.0), simulation.time()];
    let plotter = Plotter::new(simulation, measurements, span, false);
    let of_monitors = spectra::all(simulation);
    let Some(index) = index.checked_sub(of_monitors.len()) else { return of_monitors.into_iter().nth(index) };
    let of_probes = groups(&plotter.setup.probes).get(index).map(|group| plotter.of_probes(group));
    of_probes.or_else(|| plotter.of_first_measure())
}

/// Probes share a plot when they are plotted the same way and read the same kind of thing.
fn groups(probes: &[Probe]) -> Vec<Vec<usize>> {
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for (index, probe) in probes.iter().enumerate().filter(|(_, probe)| probe.plot != PlotKind::Hidden) {
        let is_alike = |other: &Probe| {
            (&other.plot, &other.family) == (&probe.plot, &probe.family)
                && (probe.plot != PlotKind::Profile || other.coordinate() == probe.coordinate())
        };
        match groups.iter_mut().find(|group| is_alike(&probes[group[0]])) {
            Some(group) => group.push(index),
            None => groups.push(vec![index]),
        }
    }
    groups
}

struct Plotter<'a> {
    setup: &'a Setup,
    history: &'a History,
    now: f64,
    measures: Vec<(&'a Measure, &'a Measurement)>,
    /// The times on show.
    span: [f64; 2],
    first_row: usize,
    /// Whether it keeps only the points that a screen can show.
    is_thinned: bool,
}

impl<'a> Plotter<'a> {
    fn new(run: &'a Simulation, measurements: &'a [Measurement], span: [f64; 2], is_thinned: bool) -> Self {
        let measures = run.setup().measures.iter().zip(measurements).filter(|(_, taken)| !taken.is_hidden).collect();
        let first_row = run.history().times.partition_point(|&time| time < span[0]);
        Self { setup: run.setup(), history: run.history(), now: run.time(), measures, span, first_row, is_thinned }
    }

    fn of_probes(&self, group: &[usize]) -> Plot {
        let Self { setup, history, .. } = self;
        let first = &setup.probes[group[0]];
        let title = first.unit.label(if group.len() == 1 { &first.label } else { &first.family });
        let time = setup.plan.units.of("time");
        let length = setup.plan.units.of("length");
        let frequency = setup.plan.units.of("frequency");
        let (x_label, x_range, across) = match first.plot {
            PlotKind::Profile => (length.label(first.coordinate()), None, length.factor),
            PlotKind::Spectrum => (frequency.label("Frequency"), None, frequency.factor),
            _ => (time.label("$t$"), Some(self.span), time.factor),
        };
        let is_log = first.plot == PlotKind::Log;
        let mut plot =
            Plot { name: first.name.clone(), title, x_label, is_log, ranges: [x_range, None], ..Plot::default() };
        plot.is_whole = first.plot == PlotKind::Profile;
        for (order, &index) in group.iter().enumerate() {
            let probe = &setup.probes[index];
            let points = match probe.plot {
                PlotKind::Profile => {
                    let profile = history.profiles.get(index).map_or(&[][..], Vec::as_slice);
                    // Rounding must not fill the plot before the wave arrives.
                    let is_lit = !(self.is_thinned && probe.is_dark(profile));
                    profile.iter().map(|&[along, value]| [along, if is_lit { value } else { 0.0 }]).collect()
                }
                PlotKind::Spectrum if self.is_thinned => spectrum(&self.samples(index)),
                PlotKind::Spectrum => analysis::spectrum(&self.samples(index)).unwrap_or_default(),
                _ => {
                    let samples = self.samples(index);
                    let samples = probe.average.map(|span| analysis::running_mean(&samples, span)).unwrap_or(samples);
                    if self.is_thinned { thin(&samples) } else { samples }
                }
            };
            match probe.plot {
                PlotKind::Profile => {}
                PlotKind::Spectrum => self.mark_lines(&mut plot, probe, &points),
                _ => {
                    let own = self.measures.iter().filter(|(measure, _)| measure.column() == Some(index));
                    own.for_each(|(measure, measurement)| self.add_fit(&mut plot, measure, measurement, order));
                }
            }
            self.add_theories(&mut plot, index, &points);
            let has_namesake = group.iter().any(|&other| other != index && setup.probes[other].label == probe.label);
            let label = if has_namesake { format!("{} ({})", probe.label, probe.name) } else { probe.label.clone() };
            plot.add(&label, Origin::Samples, order, [points]);
        }
        plot.in_units(across, first.unit)
    }

    /// A scene with nothing else to plot has the samples of its first measure, from when that begins to be taken.
    fn of_first_measure(&self) -> Option<Plot> {
        let Self { setup, history, .. } = self;
        let &(measure, measurement) = self.measures.first()?;
        let has_plots = setup.probes.iter().any(|probe| probe.plot != PlotKind::Hidden);
        if !measure.is_a_level() || has_plots || setup.plan.is_static {
            return None;
        }
        let first = history.times.partition_point(|&time| time < measurement.begins);
        let rows = self.first_row.max(first)..history.times.len();
        let stride = if self.is_thinned { rows.len() / MOST_POINTS + 1 } else { 1 };
        let samples = measure.samples(history, rows.step_by(stride));
        let reach = TOLERANCES * measurement.allowed;
        let near_theory =
            (reach > 0.0 && !measure.theory.is_nan()).then_some([measure.theory - reach, measure.theory + reach]);
        let time = setup.plan.units.of("time");
        let [name, title] = [measure.name.clone(), measure.unit.label(&measure.name)];
        let mut plot =
            Plot { name, title, x_label: time.label("$t$"), ranges: [Some(self.span), near_theory], ..Plot::default() };
        self.add_fit(&mut plot, measure, measurement, 0);
        plot.add("Measured", Origin::Samples, 0, [samples]);
        Some(plot.in_units(time.factor, measure.unit))
    }

    fn samples(&self, column: usize) -> Vec<Sample> {
        self.history.samples(column, self.first_row).collect()
    }

    fn add_fit(&self, plot: &mut Plot, measure: &Measure, measurement: &Measurement, order: usize) {
        let on_show =
            |[from, to]: [f64; 2]| Some([from.max(self.span[0]), to.min(self.span[1])]).filter(|[from, to]| from < to);
        let over_time = measure.column().filter(|&index| self.setup.probes[index].is_against_time());
        let has_own_curve =
            self.setup.theories.iter().any(|own| over_time.map(Over::Probe).as_ref() == Some(&own.over));
        plot.is_fitted = true;
        let Some(fit) = measurement.telling_fit() else {
            let level = (measure.is_a_level() && !has_own_curve).then_some(Trend::Level(measure.theory));
            return plot.add("Theory", Origin::Theory, 0, level.iter().flat_map(|level| level.pieces(self.span)));
        };
        let Some(window) = on_show(fit.window) else { return };
        plot.windows.push(window);
        plot.add("Fit", Origin::Fit, order, fit.trend.pieces(window));
        // Theory reaches past the window, where the fit would otherwise hide it.
        let overhang = 0.3 * (window[1] - window[0]);
        let expected = if measure.is_a_level() { Some(Trend::Level(measure.theory)) } else { fit.expected };
        let reach = match expected {
            Some(Trend::Level(_) | Trend::Swing { .. }) => Some(self.span),
            Some(Trend::Sinusoid { .. }) | None => None,
            Some(_) => on_show([window[0] - overhang, window[1] + overhang]),
        };
        if let Some((expected, reach)) = expected.zip(reach).filter(|_| !has_own_curve) {
            plot.add("Theory", Origin::Theory, 0, expected.pieces(reach));
        }
    }

    /// Upright lines at the frequencies that were fitted to, and expected of, whatever reads the same as `probe`.
    fn mark_lines(&self, plot: &mut Plot, probe: &Probe, spectrum: &[Sample]) {
        let top = spectrum.iter().map(|[_, y]| *y).fold(0.0, f64::max);
        let is_alike =
            |measure: &Measure| measure.column().is_some_and(|column| self.setup.probes[column].reads_as(probe));
        for (_, measurement) in self.measures.iter().filter(|(measure, _)| is_alike(measure)) {
            plot.is_fitted = true;
            let Some(fit) = measurement.telling_fit() else { continue };
            let trends = [("Fit", Origin::Fit, Some(fit.trend)), ("Theory", Origin::Theory, fit.expected)];
            for (label, origin, trend) in trends {
                if let Some(Trend::Sinusoid { frequency, .. }) = trend {
                    plot.add(label, origin, 0, [vec![[frequency, 0.0], [frequency, top]]]);
                }
            }
        }
    }

    fn add_theories(&self, plot: &mut Plot, index: usize, samples: &[Sample]) {
        let &Self { setup, now, .. } = self;
        let probe = &setup.probes[index];
        let (mut label, mut order) = ("Theory", 0);
        let [from, to] = probe.place().unwrap_or_default();
        let steps = if self.is_thinned { THEORY_POINTS } else { THEORY_POINTS.max(samples.len().saturating_sub(1)) };
        for (number, theory) in setup.theories.iter().filter(|theory| theory.over == Over::Probe(index)).enumerate() {
            if !theory.label.is_empty() {
                (label, order) = (&theory.label, number);
            }
            let points = match (probe.plot, samples) {
                (PlotKind::Profile, [[first, _], .., [last, _]]) => {
                    let place = |along: f64| DVec3::lerp(from, to, (along - first) / (last - first));
                    theory.graph([*first, *last], steps, |along| (place(along), now))
                }
                (PlotKind::Profile, _) => Vec::new(),
                _ => theory.graph(self.span, steps, |time| (from, time)),
            };
            plot.add(label, Origin::Theory, order, points.split(|[_, value]| value.is_nan()).map(<[Sample]>::to_vec));
        }
    }
}

impl Plot {
    pub(super) fn add(
        &mut self,
        label: &str,
        origin: Origin,
        order: usize,
        pieces: impl IntoIterator<Item = Vec<Sample>>,
    ) {
        for mut points in pieces {
            points.retain(|[_, value]| value.is_finite());
            if origin == Origin::Samples || !points.is_empty() {
                self.curves.push(Curve { label: label.to_owned(), origin, order, points });
            }
        }
    }

    /// Also puts the samples first, then the fits, then theory.
    pub(super) fn in_units(mut self, across: f64, up: Unit) -> Self {
        for point in self.curves.iter_mut().flat_map(|curve| &mut curve.points) {
            *point = [point[0] * across, point[1] * up.factor];
        }
        self.windows.iter_mut().chain(&mut self.ranges[0]).flatten().for_each(|end| *end *= across);
        self.curves.sort_by_key(|curve| curve.origin as u8);
        self
    }
}

/// The part of the latest samples' spectrum that has anything in it.
fn spectrum(samples: &[Sample]) -> Vec<Sample> {
    let lines = analysis::spectrum(&samples[samples.len().saturating_sub(4 * MOST_POINTS)..]).unwrap_or_default();
    let strongest = lines.iter().map(|[_, amplitude]| *amplitude).fold(0.0, f64::max);
    let mut strong = (0..lines.len()).filter(|&line| lines[line][1] >= 0.02 * strongest);
    let first = strong.next().unwrap_or(0);
    let last = strong.next_back().unwrap_or(first);
    thin(&lines[first - first / 4..lines.len().min(last + last / 4 + 1)])
}

/// Keeps each stretch's lowest and highest sample, so that a fast oscillation still shows its full swing.
fn thin(samples: &[Sample]) -> Vec<Sample> {
    let extremes = samples.chunks(samples.len().div_ceil(MOST_POINTS / 2).max(1)).flat_map(|chunk| {
        let (low, high) =
            chunk.iter().position_minmax_by(|a, b| a[1].total_cmp(&b[1])).into_option().unwrap_or_default();
        [low.min(high), low.max(high)].map(|offset| chunk[offset])
    });
    extremes.dedup().collect()
}
