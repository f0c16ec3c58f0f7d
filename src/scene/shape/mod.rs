//! Shapes as signed distances, negative inside. A shape's own x is its optical axis.

mod copies;
mod extent;
mod form;
pub mod keys;
mod surfaces;

use glam::{DMat3, DVec2, DVec3, UVec3, Vec3Swizzles};

use super::{Cuboid, Grid, Table};
use crate::error::Result;
pub use copies::{Instance, Relation};
pub use extent::Wire;
use form::Form;
pub use form::{Coil, MOST_CORNERS, bounding_box, segment_distance};
use keys::*;

/// Of a shape's copies and periodic images, no more than this many may reach one cell.
const MOST_OVERLAPPING: f64 = 4096.0;

#[derive(Clone, Debug)]
pub struct Shape {
    pub center: DVec3,
    form: Form,
    /// The share of the form that is filled: less than 1 where something very fine has been spread out.
    pub opacity: f64,
    to_own: DMat3,
    count: DVec3,
    pitch: DVec3,
    /// The box's size on its periodic axes, across whose edges the shape goes on; zero on the others.
    period: DVec3,
    /// The box round one copy, in its own coordinates.
    bounds: Cuboid,
    /// From the centre, where a point must lie for this periodic image to count. Endless for an endless shape.
    claim: Cuboid,
}

impl Shape {
    /// It is made at least `thinnest` thick, unless it is a polygon, a lens or a region.
    pub fn read(table: &Table, grid: &Grid, thinnest: f64) -> Result<Self> {
        let axis = table.vector(&AXIS)?.try_normalize().filter(|axis| grid.axes == 3 || axis.xy() == DVec2::ZERO);
        let axis = axis.ok_or_else(|| table.error(&AXIS, "must not be zero, and in 2D must lie along z"))?;
        let (count, pitch) = (table.vector(&COUNT)?.max(DVec3::ONE), table.vector(&PITCH)?);
        if (count.cmpgt(DVec3::ONE) & pitch.cmpeq(DVec3::ZERO)).any() {
            return Err(table.error(&PITCH, "must be above 0 on each axis that has copies"));
        }
        // Quarter turns are made exact.
        let to_own = DMat3::from_axis_angle(axis, -table.number(&ANGLE)?.to_radians()).to_cols_array();
        let to_own = to_own.map(|entry| if (entry - entry.round()).abs() < 1e-14 { entry.round() } else { entry });
        let pitch = DVec3::select(count.cmpgt(DVec3::ONE), pitch, DVec3::ZERO);
        let form = Form::read(table, grid, thinnest)?;
        let shape = Self::new(form, table.vector(&CENTER)?, DMat3::from_cols_array(&to_own), [count, pitch], grid);
        if shape.copies_in_a_cell(grid) > MOST_OVERLAPPING {
            let cause = format!(
                "more than {MOST_OVERLAPPING} of its copies and periodic images reach one cell; \
                 make it smaller, or space its copies more widely"
            );
            return Err(table.error(&SHAPE, cause));
        }
        Ok(shape)
    }

    /// A plain box, which goes on across periodic edges.
    pub fn cuboid(center: DVec3, size: DVec3, grid: &Grid) -> Self {
        Self::new(Form::cuboid(size, grid), center, DMat3::IDENTITY, [DVec3::ONE, DVec3::ZERO], grid)
    }

    fn new(form: Form, center: DVec3, to_own: DMat3, [count, pitch]: [DVec3; 2], grid: &Grid) -> Self {
        let (form, opacity) = form.spread(grid);
        let period = grid.per_axis(|axis| if grid.is_periodic(axis) { grid.size[axis] } else { 0.0 });
        let bounds = form.bounds(grid, grid.size.length() + center.length() + (count * pitch).length());
        let mut shape = Self { center, form, opacity, to_own, count, pitch, period, bounds, claim: bounds };
        shape.claim = shape.image_claim();
        shape
    }

    /// One of its own directions, as it lies in the box.
    pub fn turned(&self, direction: DVec3) -> DVec3 {
        self.to_own.transpose() * direction
    }

    /// A region by formula tells only inside from outside: its distance is ±∞.
    pub fn has_distance(&self) -> bool {
        !matches!(self.form, Form::Region(..))
    }

    /// The copies along each of its own axes.
    pub fn count(&self) -> DVec3 {
        self.count
    }

    pub fn coil(&self) -> Option<Coil> {
        if let Form::Coil(coil) = self.form { Some(coil) } else { None }
    }

    /// The radius, if it is a cylinder with no ends.
    pub fn endless_cylinder(&self) -> Option<f64> {
        if let Form::Cylinder { radius, half_length: f64::INFINITY } = self.form { Some(radius) } else { None }
    }

    /// How far one copy reaches from its centre, toward a direction in the box.
    pub fn reach(&self, direction: DVec3) -> f64 {
        let along = |share: f64| self.form.distance(share * (self.to_own * direction)) < 0.0;
        let bound = self.bounds.half.map(|half| if half.is_finite() { half } else { 0.0 }).length();
        (0..=64).map(|step| bound * f64::from(step) / 64.0).rfind(|share| along(*share)).unwrap_or(0.0)
    }

    pub fn is_stroke(&self) -> bool {
        matches!(self.form, Form::Stroke { .. })
    }

    /// Visits, with its distance, each node from `low` up to `high` that is inside or within `margin` of the shape.
    pub fn cover(
        &self,
        [low, high]: [UVec3; 2],
        position: &impl Fn(UVec3) -> DVec3,
        margin: f64,
        visit: &mut impl FnMut(UVec3, f64),
    ) {
        let [first, last] = [low, high - 1].map(position);
        let distance = self.distance(first.midpoint(last));
        let is_one_node = high - low == UVec3::ONE;
        if is_one_node && distance <= margin {
            visit(low, distance);
        } else if !is_one_node && (distance - 0.5 * first.distance(last) <= margin || !self.has_distance()) {
            let axis = (high - low).max_position();
            let half = UVec3::AXES[axis] * ((high - low)[axis] / 2);
            self.cover([low, low + (high - low) * (1 - UVec3::AXES[axis]) + half], position, margin, visit);
            self.cover([low + half, high], position, margin, visit);
        }
    }
}
