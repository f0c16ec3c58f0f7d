//! Lays the plots of a fork's two runs over each other.

use super::{Origin, Plot, Run, curves};

/// Each run's plot of one thing, with the run's number.
pub type Stack = Vec<(usize, Plot)>;

/// The runs share one stretch of time, so that both of a fork's curves are whole.
pub fn stacks(runs: &[Run<'_>], hides_theory: bool) -> Vec<Stack> {
    let spans = runs.iter().map(|run| curves::span(run.simulation, run.measurements));
    let span = spans.reduce(|one, other| [one[0].min(other[0]), one[1].max(other[1])]).unwrap_or_default();
    let mut stacks = Vec::<Stack>::new();
    for (number, run) in runs.iter().enumerate() {
        for mut plot in curves::during(run.simulation, run.measurements, span) {
            if hides_theory || run.simulation.setup().settings.is_exercise() {
                plot.curves
                    .retain(|curve| curve.origin == Origin::Samples || curve.origin == Origin::Fit && !hides_theory);
                plot.ranges[1] = None;
            }
            let is_alike =
                |other: &Plot| (&other.name, &other.x_label, other.is_log) == (&plot.name, &plot.x_label, plot.is_log);
            match stacks.iter_mut().find(|stack| stack[0].0 != number && is_alike(&stack[0].1)) {
                Some(stack) => stack.push((number, plot)),
                None => stacks.push(vec![(number, plot)]),
            }
        }
    }
    stacks
}
