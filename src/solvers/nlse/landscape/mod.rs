//! `[[landscape]]`: the textbook's potentials, ready to be placed by hand. The smooth ones join the potential's formula.
//! Coulomb centres and drawn curves are tabulated with the walls.

mod coulomb;

use glam::{DVec2, DVec3};

use super::schema::landscape::*;
use crate::error::Result;
use crate::formula::{COORDINATES, Formula, Scope};
use crate::scene::{Grid, Settings, Table};
pub use coulomb::Coulomb;

/// The potential with every harmonic well, step and lattice added. `a` is that of the equation.
pub fn add_to(potential: Formula, settings: &Settings, grid: &Grid, a: f64) -> Result<Formula> {
    settings.list(&SECTION).iter().try_fold(potential, |rest, table| with_term(rest, table, grid, a))
}

fn with_term(rest: Formula, table: &Table, grid: &Grid, a: f64) -> Result<Formula> {
    let mut scope = Scope::spacetime();
    let center = table.vector(&CENTER).unwrap_or_default();
    let mut sum_over_axes = |factors: DVec3, term: fn(String) -> String| {
        let along = |(axis, x): (usize, &&str)| {
            scope.define(&format!("{x}0"), center[axis].into());
            scope.define(&format!("k{x}"), factors[axis].into());
            term(format!("k{x}*({x} - {x}0)"))
        };
        COORDINATES.iter().enumerate().take(grid.axes).map(along).collect::<Vec<_>>().join(" + ")
    };
    let (factor, term) = match table.word(&KIND)? {
        Form::Harmonic => (0.25 / a, sum_over_axes(table.vector(&FREQUENCY)?, |x| format!("({x})^2"))),
        Form::Step => {
            let direction = table.vector(&DIRECTION)?.try_normalize();
            let direction = direction.ok_or_else(|| table.error(&DIRECTION, "must not be zero"))?;
            (table.number(&HEIGHT)?, format!("step({})", sum_over_axes(direction, |x| x)))
        }
        Form::Lattice => {
            let waves = std::f64::consts::PI / table.vector(&SPACING)?;
            (table.number(&HEIGHT)?, sum_over_axes(waves, |x| format!("sin({x})^2")))
        }
        Form::Coulomb | Form::Curve => return Ok(rest),
    };
    scope.define("rest", rest);
    scope.define("factor", factor.into());
    Formula::parse(&format!("rest + factor*({term})"), &scope).map_err(|cause| table.error(&KIND, cause))
}

/// The entries of one kind.
pub fn of_form(settings: &Settings, form: Form) -> impl Iterator<Item = &Table> {
    settings.list(&SECTION).iter().filter(move |table| table.word(&KIND) == Ok(form))
}

/// A potential on a line, straight between its points.
pub struct Curve(Vec<DVec2>);

impl Curve {
    pub fn read(table: &Table, grid: &Grid) -> Result<Self> {
        if grid.axes > 1 {
            return Err(table.error(&KIND, "\"curve\" needs a grid of one axis"));
        }
        let shift = table.vector(&CENTER)?.x * DVec2::X;
        let points: Vec<_> = table.numbers(&POINTS)?.chunks(2).map(|pair| DVec2::from_slice(pair) + shift).collect();
        if points.len() < 2 || !points.is_sorted_by_key(|point| point.x) {
            return Err(table.error(&POINTS, "needs two points or more, in order from left to right"));
        }
        Ok(Self(points))
    }

    /// Its integral between two places, and the length that it covers there.
    pub fn integral(&self, [from, to]: [f64; 2]) -> DVec2 {
        let first = self.0.partition_point(|point| point.x <= from).saturating_sub(1);
        let segments = self.0[first..].array_windows().take_while(|[left, _]| left.x < to);
        let part = |[left, right]: &[DVec2; 2]| {
            let [start, end] = [left.x.max(from), right.x.min(to)];
            let middle = left.lerp(*right, (0.5 * (start + end) - left.x) / (right.x - left.x));
            if end > start { (end - start) * middle.with_x(middle.y).with_y(1.0) } else { DVec2::ZERO }
        };
        segments.map(part).sum()
    }

    pub fn lowest(&self) -> f64 {
        self.0.iter().map(|point| point.y).fold(f64::INFINITY, f64::min)
    }
}
