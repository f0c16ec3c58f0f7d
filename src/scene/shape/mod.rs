//! Shapes as signed distances, negative inside. A shape's own x is its optical axis.

pub mod keys;

use glam::{DQuat, DVec2, DVec3, UVec3, Vec2Swizzles, Vec3Swizzles};

use super::{Grid, Table};
use crate::error::Result;
use crate::formula::Formula;
use keys::*;

pub const MOST_CORNERS: usize = 256;

#[derive(Clone, Debug)]
enum Form {
    Box {
        half: DVec3,
    },
    Ball {
        radius: f64,
    },
    Cylinder {
        radius: f64,
        half_length: f64,
    },
    Lens {
        radius: f64,
        half_thickness: f64,
        curvature: [f64; 2],
        conic: f64,
    },
    Polygon {
        corners: Vec<DVec2>,
        half_length: f64,
    },
    /// The face is x = −bend·ρ².
    Mirror {
        radius: f64,
        thickness: f64,
        bend: f64,
    },
    Slits {
        half_thickness: f64,
        count: f64,
        half_width: f64,
        spacing: f64,
    },
    /// With its scale.
    Region(Formula, f64),
    Stroke {
        points: Vec<DVec2>,
        radius: f64,
        /// The box round the points. Farther than `near` from it, the distance to the box will do.
        bounds: [DVec2; 2],
        near: f64,
    },
}

#[derive(Clone, Debug)]
pub struct Shape {
    pub center: DVec3,
    form: Form,
    to_own: DQuat,
    count: DVec3,
    pitch: DVec3,
    /// The box's size on its periodic axes, across whose edges the shape goes on; zero on the others.
    period: DVec3,
}

impl Shape {
    /// Boxes, mirrors and walls are made at least `thinnest` thick, so that the grid cannot miss them.
    pub fn read(table: &Table, grid: &Grid, thinnest: f64) -> Result<Self> {
        let axis = table.vector(&AXIS)?.try_normalize().filter(|axis| grid.axes == 3 || axis.xy() == DVec2::ZERO);
        let axis = axis.ok_or_else(|| table.error(&AXIS, "must not be zero, and in 2D must lie along z"))?;
        let (count, pitch) = (table.vector(&COUNT)?.max(DVec3::ONE), table.vector(&PITCH)?);
        if (count.cmpgt(DVec3::ONE) & pitch.cmpeq(DVec3::ZERO)).any() {
            return Err(table.error(&PITCH, "must be above 0 on each axis that has copies"));
        }
        Ok(Self {
            center: table.vector(&CENTER)?,
            form: Form::read(table, grid, thinnest)?,
            to_own: DQuat::from_axis_angle(axis, -table.number(&ANGLE)?.to_radians()),
            count,
            pitch,
            period: DVec3::from_array(
                [0, 1, 2].map(|axis| if axis < grid.axes && grid.is_periodic(axis) { grid.size[axis] } else { 0.0 }),
            ),
        })
    }

    /// A region by formula tells only inside from outside: its distance is ±∞.
    pub fn has_distance(&self) -> bool {
        !matches!(self.form, Form::Region(..))
    }

    /// Whether it has parts so thin that one plane cannot stand for its surface within `width`.
    pub fn is_finer_than(&self, width: f64) -> bool {
        let thickness = match self.form {
            Form::Box { half } => 2.0 * half.min_element(),
            Form::Ball { radius } | Form::Cylinder { radius, .. } => radius / 3.0,
            Form::Lens { half_thickness, .. } | Form::Slits { half_thickness, .. } => 2.0 * half_thickness,
            Form::Mirror { thickness, .. } => thickness,
            Form::Polygon { .. } => f64::INFINITY,
            Form::Region(..) => 0.0,
            Form::Stroke { radius, .. } => 2.0 * radius,
        };
        thickness < width
    }

    /// The centres of the array's corner copies; for a lone shape, its centre.
    pub fn outermost_centers(&self) -> impl Iterator<Item = DVec3> {
        let reach = 0.5 * (self.count - 1.0) * self.pitch;
        let signs =
            (0..8).map(|corner| DVec3::from_array([1, 2, 4].map(|bit| if corner & bit == 0 { -1.0 } else { 1.0 })));
        signs.map(move |sign| self.center + self.to_own.inverse() * (sign * reach))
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
        if high - low == UVec3::ONE {
            return if distance <= margin {
                visit(low, distance)
            };
        }
        if distance - 0.5 * first.distance(last) <= margin || !self.has_distance() {
            let axis = (high - low).max_position();
            let half = UVec3::AXES[axis] * ((high - low)[axis] / 2);
            self.cover([low, low + (high - low) * (1 - UVec3::AXES[axis]) + half], position, margin, visit);
            self.cover([low + half, high], position, margin, visit);
        }
    }

    pub fn distance(&self, point: DVec3) -> f64 {
        nearest_copy(point - self.center, self.period, DVec3::INFINITY, &|offset| {
            let pitch = DVec3::select(self.count.cmpgt(DVec3::ONE), self.pitch, DVec3::ZERO);
            nearest_copy(self.to_own * offset, pitch, self.count, &|own| self.form.distance(own))
        })
    }
}

/// The least distance to the copies on either side of `point`, in a centred array. A pitch of zero means one copy.
fn nearest_copy(point: DVec3, pitch: DVec3, count: DVec3, distance: &dyn Fn(DVec3) -> f64) -> f64 {
    let Some(axis) = (0..3).find(|&axis| pitch[axis] > 0.0) else { return distance(point) };
    let reach = 0.5 * (count[axis] - 1.0);
    let parity = if reach.is_finite() { reach.fract() } else { 0.0 };
    let below = (point[axis] / pitch[axis] - parity).floor() + parity;
    let to_copy = |copy: f64| {
        let (mut point, mut rest) = (point, pitch);
        point[axis] -= copy.clamp(-reach, reach) * pitch[axis];
        rest[axis] = 0.0;
        nearest_copy(point, rest, count, distance)
    };
    to_copy(below).min(to_copy(below + 1.0))
}

impl Form {
    fn read(table: &Table, grid: &Grid, thinnest: f64) -> Result<Self> {
        let half_length =
            if grid.axes == 3 { 0.5 * table.number(&LENGTH).unwrap_or(f64::INFINITY) } else { f64::INFINITY };
        let thickness = table.number(&THICKNESS).unwrap_or(2.0 * grid.finest_spacing()).max(thinnest);
        Ok(match table.text(&SHAPE)? {
            "box" => {
                let half = 0.5 * table.vector(&SIZE)?.max(DVec3::splat(thinnest));
                Form::Box {
                    half: DVec3::from_array([0, 1, 2].map(|n| if n < grid.axes { half[n] } else { f64::INFINITY })),
                }
            }
            "ball" => Form::Ball { radius: table.number(&RADIUS)? },
            "cylinder" => Form::Cylinder { radius: table.number(&RADIUS)?, half_length },
            "lens" => {
                let (radius, curvature) = (table.number(&RADIUS)?, table.vector(&CURVATURE)?.xy());
                let conic = table.number(&CONIC)?;
                if (1.0 + conic) * (curvature.abs().max_element() * radius).powi(2) > 1.0 {
                    return Err(
                        table.error(&CURVATURE, "is too strong for the aperture: a sphere's can be 1/radius at most")
                    );
                }
                let sharp_rim =
                    curvature.to_array().iter().map(|&c| sag(c, conic, radius).0).sum::<f64>().max(thickness);
                let half_thickness = 0.5 * table.number(&THICKNESS).unwrap_or(sharp_rim);
                Form::Lens { radius, half_thickness, curvature: curvature.into(), conic }
            }
            "prism" => {
                let (across, height) =
                    (table.number(&SIDE)? * DVec2::from_angle(0.5 * table.number(&APEX)?.to_radians()).yx()).into();
                let corners = [(-across, -0.5 * height), (across, -0.5 * height), (0.0, 0.5 * height)];
                Form::Polygon { corners: corners.map(DVec2::from).into(), half_length }
            }
            "polygon" => {
                let corners: Vec<DVec2> = table.numbers(&POINTS)?.chunks(2).map(DVec2::from_slice).collect();
                if !(3..=MOST_CORNERS).contains(&corners.len()) {
                    return Err(table.error(&POINTS, format!("a polygon has from 3 to {MOST_CORNERS} corners")));
                }
                Form::Polygon { corners, half_length }
            }
            "mirror" | "parabola" => {
                let bend = table.number(&FOCAL_LENGTH).map_or(0.0, |focal_length| 0.25 / focal_length);
                Form::Mirror { radius: table.number(&RADIUS)?, thickness, bend }
            }
            "slits" => Form::Slits {
                half_thickness: 0.5 * thickness,
                count: table.number(&SLITS)?,
                half_width: 0.5 * table.number(&SLIT_WIDTH)?,
                spacing: table.number(&SLIT_SPACING)?,
            },
            "stroke" => {
                let points: Vec<DVec2> = table.numbers(&POINTS)?.chunks(2).map(DVec2::from_slice).collect();
                if !(1..=MOST_CORNERS).contains(&points.len()) {
                    return Err(table.error(&POINTS, format!("a stroke has from 1 to {MOST_CORNERS} points")));
                }
                let bounds =
                    points.iter().fold([points[0]; 2], |[low, high], point| [low.min(*point), high.max(*point)]);
                let radius = table.number(&RADIUS)?.max(0.5 * thinnest);
                Form::Stroke { points, radius, bounds, near: radius + 8.0 * grid.cell_diagonal() }
            }
            _ => Form::Region(table.formula(&INSIDE)?.clone(), table.number(&SCALE)?),
        })
    }

    /// Exact near a smooth surface; elsewhere it may fall short, but keeps its sign.
    fn distance(&self, p: DVec3) -> f64 {
        let off_axis = p.yz().length();
        match *self {
            Form::Box { half } => (p.abs() - half).max_element(),
            Form::Ball { radius } => p.length() - radius,
            Form::Cylinder { radius, half_length } => (p.xy().length() - radius).max(p.z.abs() - half_length),
            Form::Lens { radius, half_thickness, curvature, conic } => {
                let face = |outward: f64, curvature: f64| {
                    let (sag, slope) = sag(curvature, conic, off_axis.min(radius));
                    (outward - half_thickness + sag) / slope.hypot(1.0)
                };
                face(-p.x, curvature[0]).max(face(p.x, curvature[1])).max(off_axis - radius)
            }
            Form::Polygon { ref corners, half_length } => {
                polygon_distance(corners, p.xy()).max(p.z.abs() - half_length)
            }
            Form::Mirror { radius, thickness, bend } => {
                let depth = (p.x + bend * off_axis * off_axis) / (2.0 * bend * off_axis).hypot(1.0);
                (-depth).max(depth - thickness).max(off_axis - radius)
            }
            Form::Slits { half_thickness, count, half_width, spacing } => {
                let (pitch, copies) = (DVec3::Y * spacing, DVec3::splat(count));
                let open = count > 0.0 && half_width > 0.0;
                let to_slit =
                    if open { nearest_copy(p, pitch, copies, &|q| q.y.abs() - half_width) } else { f64::INFINITY };
                (p.x.abs() - half_thickness).max(-to_slit)
            }
            Form::Region(ref inside, scale) if inside.at(p / scale, 0.0).re > 0.0 => f64::NEG_INFINITY,
            Form::Region(..) => f64::INFINITY,
            Form::Stroke { ref points, radius, bounds: [low, high], near } => {
                let to_bounds = p.xy().distance(p.xy().clamp(low, high));
                let to_line = |pair: &[DVec2]| segment_distance([pair[0], pair[1]], p.xy());
                let in_plane = match to_bounds > near {
                    true => to_bounds,
                    false => points.windows(2).map(to_line).fold(p.xy().distance(points[0]), f64::min),
                };
                in_plane.hypot(p.z) - radius
            }
        }
    }
}

/// How far a face falls back from its vertex at this distance from the axis, and its slope there.
fn sag(curvature: f64, conic: f64, radius: f64) -> (f64, f64) {
    let root = (1.0 - (1.0 + conic) * (curvature * radius).powi(2)).max(1e-4).sqrt();
    (curvature * radius * radius / (1.0 + root), curvature * radius / root)
}

pub fn segment_distance([start, end]: [DVec2; 2], point: DVec2) -> f64 {
    let (edge, offset) = (end - start, point - start);
    offset.distance((offset.dot(edge) / edge.length_squared().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0) * edge)
}

fn polygon_distance(corners: &[DVec2], point: DVec2) -> f64 {
    let (mut nearest, mut inside) = (f64::INFINITY, false);
    for (start, end) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        let (edge, offset) = (end - start, point - start);
        nearest = nearest.min(segment_distance([*start, *end], point));
        inside ^= (start.y > point.y) != (end.y > point.y) && offset.x < edge.x * offset.y / edge.y;
    }
    if inside { -nearest } else { nearest }
}
