//! A `[[charge]]`: a small smooth cloud that is carried along a path.

use glam::{DVec3, IVec3};
use itertools::iproduct;

use super::keys::charge::*;
use crate::error::{Error, Result};
use crate::formula::{Formula, real};
use crate::scene::{Grid, Table};
use crate::text::significant;

/// The radius of a charge that states none, in cells.
pub const USUAL_RADIUS: f64 = 4.0;
/// Up to a plane, and in space: the cloud's half width over its radius. Next to none of it then lies past the radius.
const HALF_WIDTH: [f64; 2] = [0.84, 0.76];
/// A path's speed is checked at so many times before the run, and at every step of it.
const TIMES_CHECKED: u32 = 2048;
/// The speed at which a charge follows the hand, at most.
const FASTEST_PURSUIT: f64 = 0.9;

#[derive(Clone)]
pub struct Charge {
    pub path: String,
    pub amount: f64,
    pub radius: f64,
    center: Vec<Formula>,
}

/// The share of the cloud that lies below so many `cells` from its middle, along one axis. Its density is (1 − u²)³,
/// where u counts half widths, after a binomial filter. That removes the short waves that a fast charge would outrun.
fn cumulative(cells: f64, half_width: f64) -> f64 {
    let unfiltered = |cells: f64| {
        let u = (cells / half_width).clamp(-1.0, 1.0);
        let square = u * u;
        0.5 + u * (35.0 + square * (-35.0 + square * (21.0 - 5.0 * square))) / 32.0
    };
    0.25 * (unfiltered(cells - 1.0) + unfiltered(cells + 1.0)) + 0.5 * unfiltered(cells)
}

impl Charge {
    pub fn read(table: &Table, grid: &Grid) -> Result<Self> {
        let charge = Self {
            path: table.path.clone(),
            amount: table.number(&CHARGE)?,
            radius: table.number(&RADIUS).unwrap_or(USUAL_RADIUS * grid.widest_spacing()),
            center: table.formulas(&CENTER)?.into_iter().cloned().collect(),
        };
        match charge.radius > grid.size.length() {
            true => Err(table.error(&RADIUS, "is larger than the box")),
            false => charge.place(0.0).map(|_| charge),
        }
    }

    pub fn has_path(&self) -> bool {
        self.center.iter().any(|formula| formula.uses_input(3))
    }

    fn refusal(&self, cause: String) -> Error {
        Error::at(format!("{}.{}", self.path, CENTER.key), cause)
    }

    pub fn place(&self, time: f64) -> Result<DVec3> {
        let mut place = DVec3::ZERO;
        for (axis, formula) in self.center.iter().enumerate() {
            let lost = || self.refusal(format!("is not a finite real number at t = {}", significant(time, 4)));
            place[axis] = real(formula.at(DVec3::ZERO, time)).filter(|x| x.is_finite()).ok_or_else(lost)?;
        }
        Ok(place)
    }

    /// By a forward difference, since a path need not reach back before its start.
    pub fn velocity(&self, time: f64) -> Result<DVec3> {
        let interval = 1e-4 * self.radius;
        let [now, soon, later] = [0.0, 1.0, 2.0].map(|steps| self.place(time + steps * interval));
        let velocity = (4.0 * soon? - 3.0 * now? - later?) / (2.0 * interval);
        Ok(velocity.map(|part| if part.abs() < 1e-6 { 0.0 } else { part }))
    }

    fn require_slower_than_light(&self, speed: f64, time: f64) -> Result<()> {
        let [shown, time] = [speed, time].map(|number| significant(number, 4));
        let cause = format!("moves at {shown} c near t = {time}, and a charge must stay slower than light in a vacuum");
        if speed < 1.0 - 1e-9 { Ok(()) } else { Err(self.refusal(cause)) }
    }

    pub fn check_path(&self, end: f64) -> Result<()> {
        let interval = end / f64::from(TIMES_CHECKED);
        for time in (0..TIMES_CHECKED).map(|number| f64::from(number) * interval).filter(|_| self.has_path()) {
            let chord = self.place(time)?.distance(self.place(time + interval)?);
            self.require_slower_than_light(self.velocity(time)?.length().max(chord / interval), time)?;
        }
        Ok(())
    }

    /// In cells, before the filter widens it. There is always enough for the cloud's middle to lie between the nodes.
    pub fn half_widths(&self, grid: &Grid) -> DVec3 {
        (HALF_WIDTH[usize::from(grid.axes == 3)] * self.radius / grid.spacing() - 0.7).max(DVec3::splat(0.7))
    }

    /// The charge that it gives each node's cell from `place`. A node may come up more than once.
    pub fn shares(&self, grid: &Grid, place: DVec3) -> Vec<(IVec3, f64)> {
        let middle = (place - grid.corner()) / grid.spacing();
        let half = self.half_widths(grid);
        let along = |axis: usize| -> Vec<(i32, f64)> {
            if axis >= grid.axes {
                return vec![(0, 1.0)];
            }
            let cells = i64::from(grid.cells[axis]);
            let below = |face: f64| cumulative(face - middle[axis], half[axis]);
            let nodes = (middle[axis] - half[axis]).round() as i64 - 1..=(middle[axis] + half[axis]).round() as i64 + 1;
            let share = |node: i64| {
                let wrapped = if grid.is_periodic(axis) { node.rem_euclid(cells) } else { node };
                (0..=cells)
                    .contains(&wrapped)
                    .then(|| (wrapped as i32, below(node as f64 + 0.5) - below(node as f64 - 0.5)))
            };
            nodes.filter_map(share).collect()
        };
        let each = iproduct!(along(0), along(1), along(2));
        each.map(|(x, y, z)| (IVec3::new(x.0, y.0, z.0), self.amount * x.1 * y.1 * z.1)).collect()
    }
}

/// Where a charge is. When an edit moves its path, it pursues the new one smoothly, and slower than light.
#[derive(Clone, Copy, Default)]
pub struct Motion {
    pub place: DVec3,
    /// From the path to the charge, and the rate at which that changes.
    pub lag: DVec3,
    pub drift: DVec3,
}

impl Motion {
    pub fn is_still(&self, charge: &Charge) -> bool {
        !charge.has_path() && self.lag == DVec3::ZERO
    }

    /// After the path has changed.
    pub fn aim(&mut self, charge: &Charge, time: f64) -> Result<()> {
        let lag = self.place - charge.place(time)?;
        if lag.distance(self.lag) > 1e-9 * charge.radius {
            self.lag = lag;
        }
        Ok(())
    }

    /// A critically damped pursuit, which takes about as long as light needs to cross the cloud.
    pub fn advance(&mut self, charge: &Charge, time: f64, time_step: f64) -> Result<()> {
        let next = charge.place(time + time_step)?;
        let along_path = (next - charge.place(time)?) / time_step;
        charge.require_slower_than_light(along_path.length(), time)?;
        let response = (1.5 * charge.radius).max(4.0 * time_step);
        let wanted = (-0.5 * self.lag / response).clamp_length_max(FASTEST_PURSUIT);
        let drift = wanted.lerp(self.drift, (-2.0 * time_step / response).exp());
        self.drift = (along_path + drift).clamp_length_max(FASTEST_PURSUIT.max(along_path.length())) - along_path;
        self.lag += self.drift * time_step;
        if self.lag.length() < 1e-5 * charge.radius && self.drift.length() < 1e-5 {
            self.lag = DVec3::ZERO;
            self.drift = DVec3::ZERO;
        }
        self.place = next + self.lag;
        Ok(())
    }
}
