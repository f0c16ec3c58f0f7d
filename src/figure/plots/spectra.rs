//! The monitors' plots.

use glam::DVec3;
use itertools::Itertools;

use super::{Origin, Plot};
use crate::analysis::{Sample, extent};
use crate::simulation::{Over, Simulation};
use crate::solvers::{Across, Monitor, Outcomes};

const THEORY_POINTS: usize = 720;
/// A spectrum of no more lines than this shows each as a spike, and one of more shows dots.
const MOST_SPIKES: usize = 8;

/// Monitors share a plot when they give the same kind of thing against the same axis.
pub fn all(simulation: &Simulation) -> Vec<Plot> {
    let shown = simulation.setup().plan.monitors.iter().filter(|monitor| !monitor.is_hidden).collect_vec();
    let is_alike = |a: &Monitor, b: &Monitor| match (a.across, b.across) {
        (Across::Outcomes(_), Across::Outcomes(_)) => a.path == b.path,
        _ => (a.family, a.across, a.is_log) == (b.family, b.across, b.is_log),
    };
    let firsts =
        shown.iter().enumerate().filter(|(index, own)| !shown[..*index].iter().any(|other| is_alike(own, other)));
    let group =
        |(_, first): (usize, &&Monitor)| shown.iter().copied().filter(|other| is_alike(first, other)).collect_vec();
    firsts.map(group).map(|group| plot(simulation, &group)).collect()
}

/// The outline of its bars, which are empty until there is an outcome. What is expected of a continuum is a curve.
fn histogram(points: &[Sample], outcomes: Outcomes) -> Vec<Sample> {
    let points = points.iter().map(|&[place, value]| [place, if value.is_finite() { value } else { 0.0 }]);
    let bar = |half: f64| {
        move |[place, value]: Sample| {
            [[place - half, 0.0], [place - half, value], [place + half, value], [place + half, 0.0]]
        }
    };
    match (outcomes.is_discrete, outcomes.is_forecast) {
        (false, true) => points.collect(),
        (false, false) => points.map(bar(0.5 * outcomes.width)).flat_map(|[_, left, right, _]| [left, right]).collect(),
        (true, is_forecast) => points.flat_map(bar(if is_forecast { 0.4 } else { 0.28 } * outcomes.width)).collect(),
    }
}

fn plot(simulation: &Simulation, group: &[&Monitor]) -> Plot {
    let setup = simulation.setup();
    let first = group[0];
    let (x_label, across) = match first.across {
        Across::Frequency => (setup.plan.units.of("frequency"), "Frequency"),
        Across::Wavelength => (setup.plan.units.of("length"), "Wavelength"),
        Across::Angle | Across::Polar => (crate::units::Unit::new("°", 1.0), "Angle"),
        Across::Outcomes(outcomes) => (outcomes.unit, outcomes.label),
    };
    let (x_label, factor) = (x_label.label(across), x_label.factor);
    let placed = |place: f64| if first.across == Across::Wavelength { place.recip() } else { place };
    let on_axis = |points: &[Sample]| {
        let points = points.iter().map(|&[place, value]| [placed(place), value]);
        points.filter(|[place, _]| place.is_finite()).collect_vec()
    };
    let is_own_name = group.len() == 1 && (first.is_ratio || first.field.label != "Flux");
    let [low, high] = extent(group.iter().flat_map(|monitor| monitor.places.iter().copied())).unwrap_or([1.0; 2]);
    let margin = if first.is_lines { (0.06 * (high - low)).max(0.03 * high).min(0.5 * low) } else { 0.0 };
    let margin = if let Across::Outcomes(outcomes) = first.across { 0.5 * outcomes.width } else { margin };
    let span = [low - margin, high + margin];
    let mut plot = Plot {
        name: first.name().to_owned(),
        title: first.unit.label(if is_own_name { &first.field.label } else { first.family }),
        is_log: first.is_log,
        is_polar: first.across == Across::Polar,
        is_whole: true,
        is_filled: matches!(first.across, Across::Outcomes(_)),
        is_discrete: matches!(first.across, Across::Outcomes(outcomes) if outcomes.is_discrete),
        ranges: [extent(span.map(placed)).filter(|ends| ends[1].is_finite()), None],
        x_label,
        ..Plot::default()
    };
    for (order, monitor) in group.iter().enumerate() {
        let mut points = on_axis(simulation.history().spectra.of(monitor.name()));
        let lit = points.iter().filter(|[_, value]| value.is_finite() && (monitor.is_ratio || *value != 0.0));
        if monitor.is_lines {
            let lit = lit.copied().collect_vec();
            let spikes = lit.iter().flat_map(|&[place, value]| [[place, 0.0], [place, value], [place, 0.0]]);
            plot.is_dotted |= lit.len() > MOST_SPIKES;
            points = if lit.len() > MOST_SPIKES { lit } else { spikes.collect() };
        }
        match monitor.across {
            Across::Outcomes(outcomes) if outcomes.is_forecast => {
                plot.add(&monitor.field.label, Origin::Theory, 1, [histogram(&points, outcomes)]);
            }
            Across::Outcomes(outcomes) => {
                plot.add(&monitor.field.label, Origin::Samples, 0, [histogram(&points, outcomes)])
            }
            _ => plot.add(&monitor.field.label, Origin::Samples, order, [points]),
        }

        let own = setup.theories.iter().filter(|theory| theory.over == Over::Monitor(monitor.name().to_owned()));
        for (number, theory) in own.enumerate() {
            let points = on_axis(&theory.graph(span, THEORY_POINTS, |place| (DVec3::X * place, simulation.time())));
            let label = if theory.label.is_empty() { "Theory" } else { &theory.label };
            let pieces = points.split(|[_, value]| value.is_nan()).map(<[Sample]>::to_vec);
            plot.add(label, Origin::Theory, if theory.label.is_empty() { 0 } else { order + number }, pieces);
        }
    }
    plot.in_units(factor, first.unit)
}
