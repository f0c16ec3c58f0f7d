//! A plane wave that is held in a box: the total-field/scattered-field method on a closed surface.
//!
//! The incident wave runs on a line of its own, whose spacing gives it the grid's numerical dispersion along its
//! direction at every frequency (Guiffaut and Mahdjoubi, 2000). So even a short pulse stays plane at any angle.

use std::ops::Range;

use glam::{DVec3, IVec3};

use super::source::Source;
use crate::scene::{Cuboid, Grid};

/// The points at the end of the line, in which the wave dies away.
pub const ABSORBER_POINTS: u32 = 48;
/// The points of the line to each side of those that are read, for cubic interpolation.
const SPARE_POINTS: f64 = 3.0;
/// Amid layers, a wave may lag by so many crossings of the region: enough for silicon, or for a round trip in glass.
const LONGEST_LAG: f64 = 5.0;
/// A pulse's copies lie further apart the longer it is, up to so many half-widths of the region.
const LONGEST_PULSE: f64 = 40.0;

#[derive(Clone)]
pub struct Enclosure {
    /// The waves that it carries, which differ only in frequency and amplitude.
    pub sources: Range<usize>,
    /// Its faces lie a quarter of a cell from the nodes.
    pub region: Cuboid,
    /// Whether its faces lie in one medium or in flat layers, as the method requires.
    pub is_clear: bool,
    pub strata: Option<Strata>,
    /// The refractive index of the medium in which the wave sets out.
    pub index: f64,
    pub direction: DVec3,
    /// The line's spacing, its length in points, and where it starts.
    pub spacing: f64,
    pub points: u32,
    pub origin: DVec3,
    /// Where the wave keeps time with the source's signal: the source's centre, or the corner of its sheet that leads.
    pub start: DVec3,
    /// How much earlier the wave passes the origin of the line than that.
    pub lead: f64,
}

/// Flat layers that run out through an enclosure's sides.
#[derive(Clone)]
pub struct Strata {
    /// The axis that is normal to the layers, and to the launching sheet.
    pub axis: usize,
    /// The way along it that the wave goes, as ±1.
    pub way: f64,
    /// A node in each column whose layers count: one in 3D, and in 2D one at each side if they differ, as at a knife edge.
    pub feet: Vec<IVec3>,
}

impl Strata {
    pub fn normal(&self) -> DVec3 {
        self.way * DVec3::AXES[self.axis]
    }

    /// The share that the column of this number has in the wave at a point. Of two, one fades smoothly into the other.
    pub fn share(&self, number: usize, point: DVec3, region: Cuboid) -> f64 {
        if self.feet.len() == 1 {
            return 1.0;
        }
        let across = 1 - self.axis;
        let offset = ((point - region.center)[across] / region.half[across]).clamp(-1.0, 1.0);
        let toward = if number == 0 { -offset } else { offset };
        0.5 + 0.5 * (std::f64::consts::FRAC_PI_2 * toward).sin()
    }
}

impl Enclosure {
    /// For a `source` that travels along `direction`, in a medium of this `index`.
    pub fn new(
        source: &Source,
        direction: DVec3,
        sources: Range<usize>,
        (strata, region): (Option<Strata>, Cuboid),
        index: f64,
        grid: &Grid,
    ) -> Self {
        let cell = grid.per_axis(|axis| grid.spacing()[axis]);
        let spacing = (direction * direction * cell).length();
        let spare = (direction * cell).abs().max_element() + SPARE_POINTS * spacing;
        let mut start = source.center;
        let mut lag = 0.0;
        if let Some(Strata { axis, .. }) = strata {
            start = region.center - direction.signum() * region.half;
            start[axis] = source.center[axis];
            lag = longest_lag(source, region, axis);
        }
        let farthest = (region.center - start).dot(direction) + region.half.dot(direction.abs()) + lag;
        Self {
            points: ((farthest.max(0.0) + 2.0 * spare) / spacing).ceil() as u32 + ABSORBER_POINTS,
            origin: start - spare * direction,
            lead: spare * index,
            start,
            sources,
            region,
            is_clear: true,
            strata,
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

/// As the length that the incident wave travels meanwhile.
pub fn longest_lag(source: &Source, region: Cuboid, axis: usize) -> f64 {
    2.0 * LONGEST_LAG * region.half[axis] + source.signal.peak_time().min(LONGEST_PULSE * region.half.max_element())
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
