//! The smooth surfaces that bound a shape, each as a function that is zero on it.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::form::Form;
use super::{Instance, segment_distance};
use crate::scene::Cuboid;

type Visit<'a> = dyn FnMut(&dyn Fn(DVec3) -> f64) + 'a;

impl Instance<'_> {
    /// Visits every surface that may pass through the region. Some may run on past the shape, or lie within it.
    pub fn surfaces(&self, region: Cuboid, visit: &mut Visit<'_>) {
        let window = self.window();
        for axis in (0..3).filter(|&axis| window.half[axis].is_finite()) {
            visit(&|point| point[axis] - window.low()[axis]);
            visit(&|point| point[axis] - window.high()[axis]);
        }
        let center = self.own(region.center);
        let reach = region.half.length();
        let is_flat = center.z == 0.0 && self.own_box(region).half.z == 0.0;
        self.shape.form.surfaces(center, reach, is_flat, &mut |surface| visit(&|point| surface(self.own(point))));
    }

    /// The length to which its curved surfaces must be followed, on cells of this size.
    pub fn fineness(&self, cell: f64) -> f64 {
        self.shape.form.fineness(cell)
    }
}

fn slab(axis: usize, middle: f64, half: f64, visit: &mut Visit<'_>) {
    for level in [middle - half, middle + half].into_iter().filter(|level| level.is_finite()) {
        visit(&|p| p[axis] - level);
    }
}

impl Form {
    fn surfaces(&self, center: DVec3, reach: f64, is_flat: bool, visit: &mut Visit<'_>) {
        let rim = |radius: f64, visit: &mut Visit<'_>| {
            if (center.yz().length() - radius).abs() <= reach {
                visit(&|p| p.yz().length_squared() - radius * radius);
            }
        };
        match *self {
            Form::Box { half } => (0..3).for_each(|axis| slab(axis, 0.0, half[axis], visit)),
            Form::Ball { radius } => visit(&|p| p.length_squared() - radius * radius),
            Form::Cylinder { radius, half_length } => {
                visit(&|p| p.xy().length_squared() - radius * radius);
                slab(2, 0.0, half_length, visit);
            }
            Form::Lens { radius, half_thickness, curvature, conic } => {
                for (side, curvature) in [-1.0, 1.0].into_iter().zip(curvature) {
                    // The conic c (ρ² + (1 + k) s²) = 2s, where s is the depth behind the vertex.
                    visit(&|p| {
                        let depth = half_thickness - side * p.x;
                        curvature * (p.yz().length_squared() + (1.0 + conic) * depth * depth) - 2.0 * depth
                    });
                }
                rim(radius, visit);
            }
            Form::Polygon { ref corners, half_length } => {
                for (&start, &end) in corners.iter().zip(corners.iter().cycle().skip(1)) {
                    if segment_distance([start, end], center.xy()) <= reach {
                        visit(&|p| (end - start).perp_dot(p.xy() - start));
                    }
                }
                slab(2, 0.0, half_length, visit);
            }
            Form::Mirror { radius, thickness, bend } => {
                let face = |p: DVec3| p.x + bend * p.yz().length_squared();
                visit(&face);
                visit(&|p| face(p) - thickness * (2.0 * bend * p.yz().length()).hypot(1.0));
                rim(radius, visit);
            }
            Form::Slits { half_thickness, count, half_width, spacing } => {
                slab(0, 0.0, half_thickness, visit);
                let index = |y: f64| y / spacing + 0.5 * (count - 1.0);
                let first = index(center.y - reach - half_width).ceil().max(0.0);
                let last = index(center.y + reach + half_width).floor().min(count - 1.0);
                for slit in first as i64..=last as i64 {
                    slab(1, (slit as f64 - 0.5 * (count - 1.0)) * spacing, half_width, visit);
                }
            }
            Form::Coil(coil) => {
                slab(0, 0.0, coil.half_length, visit);
                [-1.0, 1.0].into_iter().for_each(|side| rim(coil.radius + side * coil.half_thickness, visit));
            }
            Form::Region(..) => {}
            // Seen from close by, the outline of a stroke is one surface.
            Form::Stroke { radius, .. } if 2.0 * reach < radius => visit(&|p| self.distance(p)),
            Form::Stroke { ref points, radius, .. } => {
                let is_near = |pair: [DVec2; 2]| segment_distance(pair, center.xy()).hypot(center.z) <= radius + reach;
                for &point in points.iter().filter(|point| is_near([**point; 2])) {
                    visit(&|p| p.distance_squared(point.extend(0.0)) - radius * radius);
                }
                for pair in points.windows(2).filter(|pair| pair[0] != pair[1] && is_near([pair[0], pair[1]])) {
                    let across = |p: DVec3| (pair[1] - pair[0]).normalize().perp_dot(p.xy() - pair[0]);
                    if is_flat {
                        [-radius, radius].into_iter().for_each(|side| visit(&|p| across(p) - side));
                    } else {
                        visit(&|p| across(p).powi(2) + p.z * p.z - radius * radius);
                    }
                }
            }
        }
    }
}
