//! A `[[curve]]`: traces the branches of a dispersion relation, to draw over the ω-k spectrum.

use glam::DVec2;
use rayon::prelude::*;

use super::schema::curve::{NAME, RELATION};
use crate::error::Result;
use crate::formula::{Formula, Scope};
use crate::physics::bisection::bisect;
use crate::scene::Table;
use crate::solvers::Mark;

const COLUMNS: usize = 120;
const ROWS: usize = 100;
/// A root further than this share of the height from every branch starts a new one.
const LONGEST_JUMP: f64 = 0.08;

/// The curve within these ranges of k and ω.
pub fn trace(table: &Table, variables: &Scope, [k, omega]: [[f64; 2]; 2]) -> Result<Mark> {
    let scope = variables.clone().with_inputs(["k", "omega"]);
    let relation = Formula::parse(table.text(&RELATION)?, &scope).map_err(|cause| table.error(&RELATION, cause))?;
    let column = |n: usize| {
        let k = k[0] + (k[1] - k[0]) * (n as f64 + 0.5) / COLUMNS as f64;
        roots(|omega| relation.evaluate(&[k, omega]).re, omega).map(|omega| DVec2::new(k, omega)).collect()
    };
    let columns: Vec<Vec<DVec2>> = (0..COLUMNS).into_par_iter().map(column).collect();

    let (mut open, mut closed): (Vec<Vec<DVec2>>, Vec<_>) = Default::default();
    for column in columns {
        let mut continued = Vec::new();
        for root in column {
            let gap = |&index: &usize| open[index].last().map_or(f64::MAX, |last| (last.y - root.y).abs());
            let nearest = (0..open.len()).min_by(|a, b| gap(a).total_cmp(&gap(b)));
            let nearest = nearest.filter(|index| gap(index) < LONGEST_JUMP * (omega[1] - omega[0]));
            let mut branch = nearest.map_or_else(Vec::new, |index| open.remove(index));
            branch.push(root);
            continued.push(branch);
        }
        closed.extend(std::mem::replace(&mut open, continued));
    }
    closed.extend(open);
    Ok(Mark::Curve { label: table.text(&NAME)?.to_owned(), points: closed.join(&DVec2::NAN) })
}

/// Where the function changes sign by passing through zero, and not through a pole.
fn roots(function: impl Fn(f64) -> f64, [low, high]: [f64; 2]) -> impl Iterator<Item = f64> {
    // Starting a hair above the bottom keeps the samples off round numbers, where poles tend to be.
    let samples = (0..=ROWS).map(|row| low + (high - low) * (row as f64 + 1e-3) / ROWS as f64);
    let samples: Vec<[f64; 2]> = samples.map(|x| [x, function(x)]).collect();
    (0..ROWS).filter_map(move |row| {
        let [[start, first], [end, second]] = [samples[row], samples[row + 1]];
        let [below, above] = (first * second < 0.0).then(|| bisect([start, end], 14, |x| function(x) * first > 0.0))?;
        (function(below).abs() <= first.abs() && function(above).abs() <= second.abs()).then_some(below)
    })
}
