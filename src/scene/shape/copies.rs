//! A shape's copies, in its array and across periodic edges.

use glam::{BVec3, DMat3, DVec3, IVec3};
use itertools::iproduct;

use super::Shape;
use super::form::Form;
use crate::formula::Formula;
use crate::scene::{Cuboid, Grid};

/// One copy of a shape.
#[derive(Clone, Copy)]
pub struct Instance<'a> {
    pub shape: &'a Shape,
    /// Whole periods from the shape itself to this image of it.
    pub shift: DVec3,
    /// Its place in the array, in the shape's own coordinates.
    offset: DVec3,
}

/// Where a box lies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Relation {
    Outside,
    Inside,
    /// The surface may pass through it.
    Cut,
}

fn indices([low, high]: [DVec3; 2]) -> impl Iterator<Item = DVec3> + Clone {
    let counts = (high - low + 1.0).max(DVec3::ZERO).as_ivec3();
    iproduct!(0..counts.z, 0..counts.y, 0..counts.x).map(move |(z, y, x)| low + IVec3::new(x, y, z).as_dvec3())
}

/// The whole numbers k for which `claim`, moved by k times `pitch`, reaches `region`; or those round them too.
fn reaching(region: Cuboid, claim: Cuboid, pitch: DVec3, with_neighbours: bool) -> [DVec3; 2] {
    let [low, high] = [region.low() - claim.high(), region.high() - claim.low()].map(|end| end / pitch);
    let ends = if with_neighbours { [low.floor(), high.ceil()] } else { [(low - 1e-9).ceil(), (high + 1e-9).floor()] };
    ends.map(|end| DVec3::select(pitch.cmpgt(DVec3::ZERO), end, DVec3::ZERO))
}

impl Shape {
    /// From the array's centre to that of its last copy.
    pub(super) fn array_reach(&self) -> DVec3 {
        0.5 * (self.count - 1.0) * self.pitch
    }

    /// The periodic axes along which it is endless. There it is cut off half a period from its centre.
    fn is_cut_off(&self) -> BVec3 {
        !self.claim.half.is_finite_mask() & self.period.cmpgt(DVec3::ZERO)
    }

    pub(super) fn image_claim(&self) -> Cuboid {
        let from_own = self.to_own.transpose();
        let mut claim = self.bounds.turned(from_own);
        for axis in (0..3).filter(|&axis| self.period[axis] > 0.0 && claim.half[axis].is_finite()).collect::<Vec<_>>() {
            let is_along_own_axis = self.to_own.col(axis).abs().max_element() == 1.0;
            if self.form.is_symmetric() && is_along_own_axis || matches!(self.form, Form::Ball { .. }) {
                claim.half[axis] = claim.half[axis].min(0.5 * self.period[axis]);
            }
        }
        Cuboid { half: claim.half + Cuboid::centred(self.array_reach()).turned(from_own).half, ..claim }
    }

    /// Where a point must lie for the array's first copy to count.
    fn array_claim(&self) -> Cuboid {
        let half = if self.form.is_symmetric() { self.bounds.half.min(0.5 * self.pitch) } else { self.bounds.half };
        Cuboid { center: self.bounds.center - self.array_reach(), half }
    }

    fn images(&self, region: Cuboid, with_neighbours: bool) -> [DVec3; 2] {
        let region = Cuboid { center: region.center - self.center, ..region };
        let is_cut_off = self.is_cut_off();
        let claim = Cuboid {
            center: DVec3::select(is_cut_off, DVec3::ZERO, self.claim.center),
            half: DVec3::select(is_cut_off, 0.5 * self.period, self.claim.half),
        };
        let [strict, wide] = [false, with_neighbours].map(|is_wide| reaching(region, claim, self.period, is_wide));
        [0, 1].map(|end| DVec3::select(is_cut_off, strict[end], wide[end]))
    }

    fn array_copies(&self, region: Cuboid, shift: DVec3, with_neighbours: bool) -> [DVec3; 2] {
        let own = Cuboid { center: region.center - shift - self.center, ..region }.turned(self.to_own);
        reaching(own, self.array_claim(), self.pitch, with_neighbours)
            .map(|end| end.clamp(DVec3::ZERO, self.count - 1.0))
    }

    fn instances(&self, region: Cuboid, with_neighbours: bool) -> impl Iterator<Item = Instance<'_>> {
        // The shape itself comes first, so that where it overlaps an image its formulas are not shifted.
        let is_own_period = Cuboid { center: self.center, half: 0.5 * self.period }.overlaps(&region);
        let ranges = self.images(region, with_neighbours);
        let has_itself = !self.is_cut_off().any() || is_own_period || (ranges[0] * ranges[1]).max_element() <= 0.0;
        let images = indices(ranges).filter(|image| *image != DVec3::ZERO);
        has_itself.then_some(DVec3::ZERO).into_iter().chain(images).flat_map(move |image| {
            let shift = image * self.period;
            let copies = indices(self.array_copies(region, shift, with_neighbours));
            copies.map(move |copy| Instance { shape: self, shift, offset: copy * self.pitch - self.array_reach() })
        })
    }

    /// Every copy that may reach into the region.
    pub fn copies(&self, region: Cuboid) -> impl Iterator<Item = Instance<'_>> {
        self.instances(region, false)
    }

    /// The signed distance to the nearest copy.
    pub fn distance(&self, point: DVec3) -> f64 {
        let distances = self.instances(Cuboid::point(point), true).map(|copy| self.form.distance(copy.own(point)));
        distances.fold(f64::INFINITY, f64::min)
    }

    pub(super) fn copies_in_a_cell(&self, grid: &Grid) -> f64 {
        let cell = grid.cell_around(self.center);
        let count = |[low, high]: [DVec3; 2]| (high - low + 1.0).max(DVec3::ONE).element_product();
        count(self.images(cell, false)) * count(self.array_copies(cell, DVec3::ZERO, false))
    }
}

impl Instance<'_> {
    pub fn own(&self, point: DVec3) -> DVec3 {
        self.shape.to_own * (point - self.shift - self.shape.center) - self.offset
    }

    pub(super) fn own_box(&self, region: Cuboid) -> Cuboid {
        Cuboid { center: self.own(region.center), half: region.turned(self.shape.to_own).half }
    }

    /// The period to which an endless shape is cut off.
    pub(super) fn window(&self) -> Cuboid {
        let half = DVec3::select(self.shape.is_cut_off(), 0.5 * self.shape.period, DVec3::INFINITY);
        Cuboid { center: self.shape.center + self.shift, half }
    }

    /// Its surface belongs to it, to within `slack`.
    pub fn contains(&self, point: DVec3, slack: f64) -> bool {
        self.window().overlaps(&Cuboid { center: point, half: DVec3::splat(slack) })
            && self.shape.form.distance(self.own(point)) <= slack
    }

    pub fn relation(&self, region: Cuboid, slack: f64) -> Relation {
        let own = self.own_box(region);
        let window = self.window();
        let padded = |region: Cuboid| Cuboid { half: region.half + slack, ..region };
        if !padded(own).overlaps(&self.shape.bounds) || !padded(region).overlaps(&window) {
            return Relation::Outside;
        }
        let reach = region.half.length();
        let around = |reach: f64| {
            let distance = self.shape.form.distance(own.center);
            [distance - reach, distance + reach]
        };
        let [least, most] = match self.shape.form {
            Form::Region(ref inside, scale) => {
                let truth = inside.bounds(Cuboid { center: own.center / scale, half: own.half / scale }.inputs(0.0)).re;
                [0.5 - truth.high, 0.5 - truth.low].map(|side| side * f64::INFINITY)
            }
            Form::Box { half } => [-own.half, own.half].map(|reach| (own.center.abs() + reach - half).max_element()),
            // A face's distance holds only near it, on the scale of its curvature.
            Form::Lens { curvature: [front, back], .. } if reach * front.abs().max(back.abs()) > 0.2 => [-reach, reach],
            Form::Mirror { bend, .. } if reach * bend > 0.1 => [-reach, reach],
            Form::Lens { .. } | Form::Mirror { .. } => around(1.5 * reach),
            _ => around(reach),
        };
        let is_in_window = ((region.center - window.center).abs() + region.half).cmple(window.half + slack).all();
        match (least > slack, most < 0.0 && is_in_window) {
            (true, _) => Relation::Outside,
            (_, true) => Relation::Inside,
            _ => Relation::Cut,
        }
    }

    /// For a region by formula: its condition, the box in that formula's coordinates, and the turn back from those.
    pub fn condition(&self, region: Cuboid) -> Option<(&Formula, Cuboid, DMat3)> {
        let Form::Region(inside, scale) = &self.shape.form else { return None };
        let Cuboid { center, half } = self.own_box(region);
        Some((inside, Cuboid { center: center / scale, half: half / scale }, self.shape.to_own.transpose()))
    }

    /// Where a point of its own lies in the box.
    pub fn place(&self, own: DVec3) -> DVec3 {
        self.shape.to_own.transpose() * (own + self.offset) + self.shape.center + self.shift
    }
}
