//! A box with its sides along the axes.

use glam::{BVec3, DMat3, DVec3};

use crate::formula::Interval;

/// It is flat along an axis where `half` is zero, and endless where that is infinite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cuboid {
    pub center: DVec3,
    pub half: DVec3,
}

impl Cuboid {
    pub fn between(low: DVec3, high: DVec3) -> Self {
        Self { center: low.midpoint(high), half: 0.5 * (high - low) }
    }

    pub fn point(center: DVec3) -> Self {
        Self { center, half: DVec3::ZERO }
    }

    pub fn centred(half: DVec3) -> Self {
        Self { center: DVec3::ZERO, half }
    }

    /// With x running fastest.
    pub fn corners(self) -> impl Iterator<Item = DVec3> + Clone {
        let signs = |corner: u32| DVec3::from_array([1, 2, 4].map(|bit| if corner & bit == 0 { -1.0 } else { 1.0 }));
        (0..8).map(move |corner| self.center + signs(corner) * self.half)
    }

    pub fn low(&self) -> DVec3 {
        self.center - self.half
    }

    pub fn high(&self) -> DVec3 {
        self.center + self.half
    }

    /// The axes along which it is not flat.
    pub fn extends(&self) -> BVec3 {
        self.half.cmpgt(DVec3::ZERO)
    }

    /// Its low and its high half along one axis.
    pub fn split(self, axis: usize) -> [Self; 2] {
        let shift = 0.5 * self.half[axis] * DVec3::AXES[axis];
        [self.center - shift, self.center + shift].map(|center| Self { center, half: self.half - shift })
    }

    /// Its equal parts after halving these axes.
    pub fn halves(self, axes: BVec3) -> impl Iterator<Item = Self> {
        let half = DVec3::select(axes, 0.5 * self.half, self.half);
        let centers = (0..).zip(Self { half: self.half - half, ..self }.corners());
        centers.filter(move |(corner, _)| corner & !axes.bitmask() == 0).map(move |(_, center)| Self { center, half })
    }

    /// The box round this one once it has been turned about the origin.
    pub fn turned(&self, rotation: DMat3) -> Self {
        let reach =
            |axis: usize| rotation.col(axis).map(|part| if part == 0.0 { 0.0 } else { part.abs() * self.half[axis] });
        Self { center: rotation * self.center, half: reach(0) + reach(1) + reach(2) }
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        (self.center - other.center).abs().cmple(self.half + other.half).all()
    }

    /// As the inputs of a formula. They stop a hair short of its faces, so that a jump on a face is no part of it.
    pub fn inputs(&self, time: f64) -> [Interval; 4] {
        let half = self.half * (1.0 - 1e-9);
        let along = |axis: usize| Interval::new(self.center[axis] - half[axis], self.center[axis] + half[axis]);
        [along(0), along(1), along(2), Interval::point(time)]
    }
}
