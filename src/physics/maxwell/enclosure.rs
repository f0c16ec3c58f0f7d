//! A plane wave that is held in a box: the total-field/scattered-field method on a closed surface.
//!
//! The incident wave runs on a line of its own, whose spacing gives it the grid's numerical dispersion along its
//! direction at every frequency (Guiffaut and Mahdjoubi, 2000). So even a short pulse stays plane at any angle.

use std::ops::Range;

use glam::DVec3;

use super::source::Source;
use crate::scene::{Cuboid, Grid};

/// The points at the end of the line, in which the wave dies away.
pub const ABSORBER_POINTS: u32 = 48;
/// The points of the line to each side of those that are read, for cubic interpolation.
const SPARE_POINTS: f64 = 3.0;

#[derive(Clone)]
pub struct Enclosure {
    /// The waves that it carries, which differ only in frequency and amplitude.
    pub sources: Range<usize>,
    /// Its faces lie a quarter of a cell from the nodes.
    pub region: Cuboid,
    /// Whether the medium is the same all over its faces, as the method requires.
    pub is_clear: bool,
    /// The refractive index of that medium.
    pub index: f64,
    pub direction: DVec3,
    /// The line's spacing, its length in points, and where it starts.
    pub spacing: f64,
    pub points: u32,
    pub origin: DVec3,
    /// How much earlier the wave passes the start of the line than the source's centre.
    pub lead: f64,
}

impl Enclosure {
    /// For a `source` that travels along `direction`, in a medium of this `index`.
    pub fn new(
        source: &Source,
        direction: DVec3,
        sources: Range<usize>,
        region: Cuboid,
        index: f64,
        grid: &Grid,
    ) -> Self {
        let cell = grid.per_axis(|axis| grid.spacing()[axis]);
        let spacing = (direction * direction * cell).length();
        let spare = (direction * cell).abs().max_element() + SPARE_POINTS * spacing;
        let farthest = (region.center - source.center).dot(direction) + region.half.dot(direction.abs());
        Self {
            points: ((farthest.max(0.0) + 2.0 * spare) / spacing).ceil() as u32 + ABSORBER_POINTS,
            origin: source.center - spare * direction,
            lead: spare * index,
            sources,
            region,
            is_clear: true,
            index,
            direction,
            spacing,
        }
    }

    /// Where a point lies along the line, in its points.
    pub fn place(&self, point: DVec3) -> f64 {
        (point - self.origin).dot(self.direction) / self.spacing
    }

    pub fn holds(&self, point: DVec3, grid: &Grid) -> bool {
        (0..grid.axes).all(|axis| (point - self.region.center)[axis].abs() < self.region.half[axis])
    }
}

/// All that lies within the absorbing layers. A wave along one axis of a periodic box needs no enclosure.
pub fn whole_box([low, high]: [DVec3; 2], layers: [[u32; 2]; 3], direction: DVec3, grid: &Grid) -> Option<Cuboid> {
    let absorbs = |axis: &usize| layers[*axis].iter().all(|cells| *cells > 0);
    let suits = |axis: usize| absorbs(&axis) || grid.is_periodic(axis) && direction[axis] == 0.0;
    // The first half cell of a thick layer is too weak to matter, and then the nodes on its face are inside.
    let outward = |axis: usize| match layers[axis][0] {
        0 => 0.0,
        1..6 => -0.25,
        _ => 0.25,
    };
    let margin = grid.per_axis(outward) * grid.spacing();
    ((0..grid.axes).all(suits) && (0..grid.axes).filter(absorbs).count() > 1)
        .then(|| Cuboid::between(low - margin, high + margin))
}

/// The nearest box whose faces meet no component. Where it fills a periodic axis, it has no faces.
pub fn between_nodes(asked: Cuboid, grid: &Grid) -> Cuboid {
    let snapped = |corner: DVec3| {
        let half_cells = 2.0 * (corner - grid.corner()) / grid.spacing();
        grid.per_axis(|axis| grid.point_at(0.5 * half_cells.floor() + 0.25)[axis])
    };
    let mut region = Cuboid::between(snapped(asked.low()), snapped(asked.high()));
    for axis in (0..grid.axes).filter(|&axis| grid.fills_period(asked, axis)) {
        region.center[axis] = 0.0;
        region.half[axis] = 0.5 * grid.size[axis] + 2.0 * grid.spacing()[axis];
    }
    region
}
