//! One copy of a shape, in its own coordinates.

use glam::{DVec2, DVec3, Vec3Swizzles};
use itertools::Itertools;

use super::keys::*;
use crate::error::Result;
use crate::formula::Formula;
use crate::scene::{Grid, Table};

pub const MOST_CORNERS: usize = 256;

/// A ring of rectangular section round x.
#[derive(Clone, Copy, Debug)]
pub struct Coil {
    pub radius: f64,
    pub half_thickness: f64,
    pub half_length: f64,
}

#[derive(Clone, Debug)]
pub enum Form {
    Coil(Coil),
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
    /// The condition that holds inside, and its scale.
    Region(Formula, f64),
    Stroke {
        points: Vec<DVec2>,
        radius: f64,
        /// The box round the points. Farther than `near` from it, the distance to the box will do.
        bounds: [DVec2; 2],
        near: f64,
    },
}

impl Form {
    pub fn read(table: &Table, grid: &Grid, thinnest: f64) -> Result<Self> {
        let half_length =
            if grid.axes == 3 { 0.5 * table.number(&LENGTH).unwrap_or(f64::INFINITY) } else { f64::INFINITY };
        let thickness = table.number(&THICKNESS).unwrap_or(2.0 * grid.finest_spacing()).max(thinnest);
        // What is to be a cell thick must reach a node, wherever it lies.
        let least_radius = if thinnest >= grid.finest_spacing() { 0.75 * grid.finest_spacing() } else { 0.0 };
        let rounded = |radius: f64| if radius > 0.0 { radius.max(least_radius) } else { 0.0 };
        let points = |fewest: usize, shape: &str, parts: &str| {
            let points: Vec<DVec2> = table.numbers(&POINTS)?.chunks(2).map(DVec2::from_slice).collect();
            match (fewest..=MOST_CORNERS).contains(&points.len()) {
                true => Ok(points),
                false => Err(table.error(&POINTS, format!("{shape} has from {fewest} to {MOST_CORNERS} {parts}"))),
            }
        };
        Ok(match table.word(&SHAPE)? {
            ShapeKind::Box => Form::cuboid(table.vector(&SIZE)?.max(DVec3::splat(thinnest)), grid),
            ShapeKind::Ball => Form::Ball { radius: rounded(table.number(&RADIUS)?) },
            ShapeKind::Cylinder => Form::Cylinder { radius: rounded(table.number(&RADIUS)?), half_length },
            ShapeKind::Lens => {
                let radius = table.number(&RADIUS)?;
                let curvature = table.vector(&CURVATURE)?.xy();
                let conic = table.number(&CONIC)?;
                if (1.0 + conic) * (curvature.abs().max_element() * radius).powi(2) > 1.0 {
                    let cause = "is too strong for the aperture: a sphere's can be 1/radius at most";
                    return Err(table.error(&CURVATURE, cause));
                }
                let sharp_rim =
                    curvature.to_array().iter().map(|&c| sag(c, conic, radius).0).sum::<f64>().max(thickness);
                let half_thickness = 0.5 * table.number(&THICKNESS).unwrap_or(sharp_rim);
                Form::Lens { radius, half_thickness, curvature: curvature.into(), conic }
            }
            ShapeKind::Prism => {
                let half_apex = 0.5 * table.number(&APEX)?.to_radians();
                let DVec2 { x: height, y: across } = table.number(&SIDE)? * DVec2::from_angle(half_apex);
                let corners = [(-across, -0.5 * height), (across, -0.5 * height), (0.0, 0.5 * height)];
                Form::Polygon { corners: corners.map(DVec2::from).into(), half_length }
            }
            ShapeKind::Polygon => Form::Polygon { corners: points(3, "a polygon", "corners")?, half_length },
            ShapeKind::Mirror | ShapeKind::Parabola => {
                let bend = table.number(&FOCAL_LENGTH).map_or(0.0, |focal_length| 0.25 / focal_length);
                Form::Mirror { radius: table.number(&RADIUS)?, thickness, bend }
            }
            ShapeKind::Slits => Form::Slits {
                half_thickness: 0.5 * thickness,
                count: table.number(&SLITS)?,
                half_width: 0.5 * table.number(&SLIT_WIDTH)?,
                spacing: table.number(&SLIT_SPACING)?,
            },
            ShapeKind::Coil => Form::Coil(Coil {
                radius: table.number(&RADIUS)?,
                half_thickness: 0.5 * thickness,
                half_length: 0.5 * table.number(&LENGTH).unwrap_or(thickness).max(thinnest),
            }),
            ShapeKind::Stroke => {
                let points = points(1, "a stroke", "points")?;
                let radius = table.number(&RADIUS)?.max(0.5 * thinnest);
                let near = radius + 8.0 * grid.cell_diagonal();
                Form::Stroke { bounds: bounding_box(&points), points, radius, near }
            }
            ShapeKind::Region => Form::Region(table.formula(&INSIDE)?.is_positive(), table.number(&SCALE)?),
        })
    }

    /// A box with these sides, endless along the grid's unused axes.
    pub fn cuboid(size: DVec3, grid: &Grid) -> Self {
        Form::Box { half: DVec3::select(grid.cuboid().extends(), 0.5 * size, DVec3::INFINITY) }
    }

    /// The signed distance. It is exact near a smooth surface; elsewhere it may fall short, but keeps its sign.
    pub fn distance(&self, p: DVec3) -> f64 {
        let off_axis = p.yz().length();
        match *self {
            Form::Box { half } => (p.abs() - half).max_element(),
            Form::Coil(coil) => {
                ((off_axis - coil.radius).abs() - coil.half_thickness).max(p.x.abs() - coil.half_length)
            }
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
                let is_open = count > 0.0 && half_width > 0.0;
                let reach = 0.5 * (count - 1.0);
                let nearest = ((p.y / spacing + reach).round().min(count - 1.0).max(0.0) - reach) * spacing;
                let to_slit = if is_open { (p.y - nearest).abs() - half_width } else { f64::INFINITY };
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

pub fn bounding_box(points: &[DVec2]) -> [DVec2; 2] {
    points.iter().fold([points[0]; 2], |[low, high], point| [low.min(*point), high.max(*point)])
}

/// The sag of a conic face, cρ² / (1 + √(1 − (1 + k)c²ρ²)), and its slope.
pub fn sag(curvature: f64, conic: f64, radius: f64) -> (f64, f64) {
    let root = (1.0 - (1.0 + conic) * (curvature * radius).powi(2)).max(1e-4).sqrt();
    (curvature * radius * radius / (1.0 + root), curvature * radius / root)
}

pub fn segment_distance([start, end]: [DVec2; 2], point: DVec2) -> f64 {
    let (edge, offset) = (end - start, point - start);
    offset.distance((offset.dot(edge) / edge.length_squared().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0) * edge)
}

/// The sign is by the even–odd rule.
fn polygon_distance(corners: &[DVec2], point: DVec2) -> f64 {
    let edges = || corners.iter().copied().circular_tuple_windows::<(DVec2, DVec2)>();
    let nearest = edges().map(|edge| segment_distance(edge.into(), point)).fold(f64::INFINITY, f64::min);
    let straddling = edges().filter(|(start, end)| (start.y > point.y) != (end.y > point.y));
    let crossings = straddling.filter(|(a, b)| point.x - a.x < (b.x - a.x) * (point.y - a.y) / (b.y - a.y));
    if crossings.count() % 2 == 1 { -nearest } else { nearest }
}
