//! How far a form reaches, and how fine it is.

use glam::{BVec3, DVec2, DVec3, Vec3Swizzles};

use super::Shape;
use super::form::{Form, bounding_box, sag};
use crate::formula::Formula;
use crate::scene::{Cuboid, Grid};

/// In cells. A finer wire or curved shell is spread out to this, and thinned to match, which bounds the work of
/// following its surface and keeps what it holds.
const FINEST_WIRE: f64 = 1.0 / 8.0;
const FINEST_SHELL: f64 = 1.0 / 64.0;

/// A shape seen as a wire.
pub struct Wire {
    /// That of the round wire with the same inductance.
    pub radius: f64,
    pub width: f64,
    /// Its axis, in the shape's own coordinates. In a plane it is one point.
    pub path: Vec<DVec3>,
}

impl Shape {
    /// `None` if it has no axis.
    pub fn wire(&self, grid: &Grid) -> Option<Wire> {
        let along = |axis: usize, half: f64, middle: DVec3| {
            let half = half.min(grid.size.length() + self.center.length());
            if grid.axes == 3 { [-half, half].map(|end| middle + end * DVec3::AXES[axis]).into() } else { vec![middle] }
        };
        let round = |radius: f64, path| Wire { radius: radius * self.opacity.sqrt(), width: 2.0 * radius, path };
        match self.form {
            Form::Ball { radius } if grid.axes == 2 => Some(round(radius, vec![DVec3::ZERO])),
            Form::Cylinder { radius, half_length } => Some(round(radius, along(2, half_length, DVec3::ZERO))),
            Form::Stroke { ref points, radius, .. } if grid.axes == 3 => {
                Some(round(radius, points.iter().map(|point| point.extend(0.0)).collect()))
            }
            Form::Ball { .. } | Form::Slits { .. } | Form::Coil(_) => None,
            _ => {
                let Cuboid { center, half } = self.bounds;
                let axis = if grid.axes == 3 { half.max_position() } else { 2 };
                let sides = [half.yz(), half.zx(), half.xy()][axis];
                // Exact for a flat strip and for a square.
                let squareness = sides.min_element() / sides.max_element().max(f64::MIN_POSITIVE);
                let radius = 0.5 * sides.element_sum() * (1.0 + 0.18 * squareness.sqrt());
                Some(Wire { radius, width: 2.0 * sides.max_element(), path: along(axis, half[axis], center) })
            }
        }
    }

    /// The width of its slits, if it has any, or else its least width; with the direction across that.
    pub fn narrowest(&self) -> (f64, DVec3) {
        let (half, axis) = match self.form {
            Form::Slits { half_width, count, .. } if count > 0.0 => (half_width, DVec3::Y),
            Form::Stroke { radius, .. } => (radius, DVec3::ONE),
            _ => (self.bounds.half.min_element(), DVec3::AXES[self.bounds.half.min_position()]),
        };
        (2.0 * half, self.to_own.transpose() * axis)
    }

    pub fn has_slits(&self) -> bool {
        matches!(self.form, Form::Slits { count, half_width, .. } if count > 0.0 && half_width > 0.0)
    }

    /// Whether it is the same all along one of the box's axes, as a slab that crosses the box is.
    pub fn is_uniform_along(&self, axis: usize, grid: &Grid) -> bool {
        let own = self.to_own.col(axis).abs();
        let own_axis = own.max_position();
        let is_straight = match self.form {
            Form::Box { .. } => true,
            Form::Mirror { bend, .. } => bend == 0.0 && own_axis > 0,
            Form::Cylinder { .. } | Form::Polygon { .. } => own_axis == 2,
            Form::Slits { .. } => own_axis == 2 || (own_axis == 1 && !self.has_slits()),
            Form::Region(ref inside, _) => !inside.uses_input(own_axis),
            _ => false,
        };
        let offset = if grid.is_periodic(axis) { 0.0 } else { self.center[axis].abs() };
        is_straight && own[own_axis] == 1.0 && self.bounds.half[own_axis] >= 0.5 * grid.size[axis] + offset
    }
}

impl Form {
    /// The form to put on this grid, and the share of it that is filled.
    pub fn spread(mut self, grid: &Grid) -> (Self, f64) {
        let widen = |size: &mut f64, cells: f64, power: i32| {
            let old = std::mem::replace(size, size.max(cells * grid.finest_spacing()));
            (old / *size).powi(power)
        };
        let opacity = match &mut self {
            Form::Cylinder { radius, .. } | Form::Stroke { radius, .. } if grid.axes == 3 => {
                widen(radius, FINEST_WIRE, 2)
            }
            Form::Mirror { thickness, bend, .. } if *bend != 0.0 => widen(thickness, FINEST_SHELL, 1),
            _ => 1.0,
        };
        (self, opacity)
    }

    /// The length to which its curved surfaces must be followed, on cells of this size.
    pub fn fineness(&self, cell: f64) -> f64 {
        match *self {
            Form::Ball { radius } | Form::Cylinder { radius, .. } | Form::Stroke { radius, .. } => 1.5 * radius,
            Form::Lens { half_thickness, .. } => (4.0 * half_thickness).max(FINEST_SHELL * cell),
            Form::Mirror { thickness, .. } => 4.0 * thickness,
            Form::Coil(coil) => (8.0 * coil.half_thickness).max(FINEST_SHELL * cell),
            _ => cell,
        }
        .min(cell)
    }

    /// Whether, of copies in a row along an axis of its own, the nearest covers all that the others do.
    pub fn is_symmetric(&self) -> bool {
        matches!(self, Form::Box { .. } | Form::Ball { .. } | Form::Cylinder { .. })
    }

    /// A region is sought within `horizon`, and is endless along an axis on which it reaches that far.
    pub fn bounds(&self, grid: &Grid, horizon: f64) -> Cuboid {
        let around = |points: &[DVec2], margin: f64, half_length: f64| {
            let [low, high] = bounding_box(points);
            Cuboid { center: low.midpoint(high).extend(0.0), half: (0.5 * (high - low) + margin).extend(half_length) }
        };
        let facing = |[front, back]: [f64; 2], radius: f64| {
            Cuboid::between(DVec3::new(front, -radius, -radius), DVec3::new(back, radius, radius))
        };
        match *self {
            Form::Box { half } => Cuboid::centred(half),
            Form::Ball { radius } => Cuboid::centred(DVec3::splat(radius)),
            Form::Cylinder { radius, half_length } => Cuboid::centred(DVec3::new(radius, radius, half_length)),
            Form::Lens { radius, half_thickness, curvature, conic } => {
                let [front, back] = curvature.map(|face| half_thickness - sag(face, conic, radius).0.min(0.0));
                facing([-front, back], radius)
            }
            Form::Polygon { ref corners, half_length } => around(corners, 0.0, half_length),
            Form::Mirror { radius, thickness, bend } => {
                facing([-bend * radius * radius, thickness * (2.0 * bend * radius).hypot(1.0)], radius)
            }
            Form::Coil(coil) => facing([-coil.half_length, coil.half_length], coil.radius + coil.half_thickness),
            Form::Slits { half_thickness, .. } => Cuboid::centred(DVec3::INFINITY.with_x(half_thickness)),
            Form::Stroke { ref points, radius, .. } => around(points, radius, radius),
            Form::Region(ref inside, scale) => {
                let Cuboid { center, half } = region_bounds(inside, grid.axes, 2.0 * horizon / scale);
                Cuboid { center: scale * center, half: scale * half }
            }
        }
    }
}

/// Shaves slabs in which the condition cannot hold off each side of a box.
fn region_bounds(inside: &Formula, axes: usize, horizon: f64) -> Cuboid {
    let used = BVec3::new(true, axes > 1, axes > 2);
    let mut ends = [-horizon, horizon].map(|end| DVec3::select(used, DVec3::splat(end), DVec3::ZERO));
    let first = ends;
    for (axis, side) in (0..2).flat_map(|_| (0..axes).flat_map(|axis| [(axis, 0), (axis, 1)])) {
        let mut depth = 0.5 * (ends[1 - side][axis] - ends[side][axis]);
        for _ in 0..16 {
            let mut slab = ends;
            slab[1 - side][axis] = ends[side][axis] + depth;
            if !may_hold(inside, Cuboid::between(slab[0], slab[1]), 3) {
                ends[side][axis] += depth;
            }
            depth *= 0.5;
        }
    }
    let is_endless = ends[0].cmpeq(first[0]) | ends[1].cmpeq(first[1]);
    let Cuboid { center, half } = Cuboid::between(ends[0], ends[1]);
    Cuboid {
        center: DVec3::select(is_endless, DVec3::ZERO, center),
        half: DVec3::select(is_endless, DVec3::INFINITY, half),
    }
}

fn may_hold(condition: &Formula, part: Cuboid, depth: u32) -> bool {
    let truth = condition.bounds(part.inputs(0.0)).re;
    let in_a_half = || part.halves(part.extends()).any(|half| may_hold(condition, half, depth - 1));
    truth.high > 0.0 && (truth.low > 0.0 || depth == 0 || in_a_half())
}
