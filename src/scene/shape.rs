//! Shapes as signed distances, negative inside. A shape's own x is its optical axis.

use glam::{DQuat, DVec2, DVec3, Vec2Swizzles, Vec3Swizzles};

use super::{Grid, Table};
use crate::error::Result;
use crate::formula::Formula;

/// The keys that describe a shape, for a solver to list in its own section.
pub mod keys {
    use crate::scene::{Arity, Param};

    const SHAPES: &[(&str, &str)] = &[
        ("box", "Box"),
        ("ball", "Ball or disc"),
        ("cylinder", "Cylinder"),
        ("lens", "Lens"),
        ("prism", "Prism"),
        ("polygon", "Polygon"),
        ("mirror", "Flat mirror"),
        ("parabola", "Parabolic mirror"),
        ("slits", "Wall with slits"),
        ("region", "Region by formula"),
    ];

    const fn length(
        key: &'static str,
        label: &'static str,
        shapes: &'static [&'static str],
        help: &'static str,
    ) -> Param {
        Param::number(key, label, help).at_least(0.0).unit("length").only("shape", shapes).live()
    }

    pub const SHAPE: Param =
        Param::choice("shape", "Shape", SHAPES, "Lenses, mirrors and walls face along x until turned.")
            .required()
            .live();
    pub const CENTER: Param = Param::number("center", "Centre", "For a mirror, the middle of its face.")
        .per_axis()
        .default("0")
        .unit("length")
        .live();
    pub const ANGLE: Param =
        Param::number("angle", "Angle", "Turns it anticlockwise about its centre.").default("0").unit("degrees").live();
    pub const AXIS: Param = Param::number("axis", "Turning axis", "What `angle` turns about, in 3D.")
        .arity(Arity::Exactly(3))
        .default("[0, 0, 1]")
        .live();
    pub const SIZE: Param = length("size", "Size", &["box"], "Its sides.").per_axis().spreads().default("1");
    pub const RADIUS: Param = length(
        "radius",
        "Radius",
        &["ball", "cylinder", "lens", "mirror", "parabola"],
        "For a lens or mirror, half its aperture.",
    )
    .default("1");
    pub const LENGTH: Param =
        length("length", "Length", &["cylinder", "prism", "polygon"], "Along its own z, in 3D. Endless if left out.");
    pub const THICKNESS: Param = length(
        "thickness",
        "Thickness",
        &["lens", "mirror", "parabola", "slits"],
        "On the axis. If left out, the least that will do.",
    );
    pub const CURVATURE: Param = Param::number(
        "curvature",
        "Curvature",
        "1/R of the front and back faces: positive bulges, 0 is flat, negative is hollow.",
    )
    .arity(Arity::Exactly(2))
    .spreads()
    .default("0.2")
    .unit("1/length")
    .only("shape", &["lens"])
    .live();
    pub const CONIC: Param = Param::number(
        "conic",
        "Conic constant",
        "0 makes spherical faces, −1 parabolic, and less than that hyperbolic.",
    )
    .range(-1e3, 1e3)
    .default("0")
    .only("shape", &["lens"])
    .live();
    pub const FOCAL_LENGTH: Param =
        length("focal_length", "Focal length", &["parabola"], "The focus lies this far toward −x.")
            .positive()
            .default("1");
    pub const SIDE: Param = length("side", "Side", &["prism"], "Each of the two equal sides.").default("1");
    pub const APEX: Param = Param::number("apex", "Apex angle", "Between the equal sides. The apex points along y.")
        .range(1.0, 179.0)
        .default("60")
        .unit("degrees")
        .only("shape", &["prism"])
        .live();
    pub const POINTS: Param = Param::number("points", "Corners", "`[x, y]` pairs in order, from the centre.")
        .arity(Arity::Pairs)
        .default("[[-1, -1], [1, -1], [0, 1]]")
        .unit("length")
        .only("shape", &["polygon"])
        .live();
    pub const SLITS: Param =
        Param::integer("slits", "Slits", "How many.").range(0.0, 1000.0).default("2").only("shape", &["slits"]).live();
    pub const SLIT_WIDTH: Param = length("slit_width", "Slit width", &["slits"], "Along y.").default("0.5");
    pub const SLIT_SPACING: Param =
        length("slit_spacing", "Slit spacing", &["slits"], "From centre to centre.").positive().default("2");
    pub const INSIDE: Param = Param::formula(
        "inside",
        "Inside where",
        "Above zero inside, as `abs(y) < 1 + sin(x)` is. Measured from the centre.",
    )
    .default("'hypot(x, y) < 1'")
    .only("shape", &["region"])
    .live();
    pub const COUNT: Param =
        Param::integer("count", "Copies", "Makes a regular array, which is centred and turned as a whole.")
            .per_axis()
            .range(1.0, 1000.0)
            .default("1")
            .live();
    pub const PITCH: Param = Param::number("pitch", "Pitch", "The distance between copies.")
        .per_axis()
        .spreads()
        .at_least(0.0)
        .default("1")
        .unit("length")
        .live();
}

use keys::*;

const MOST_CORNERS: usize = 256;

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
    Region(Formula),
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
        !matches!(self.form, Form::Region(_))
    }

    /// Whether it has parts so thin that one plane cannot stand for its surface within `width`.
    pub fn is_finer_than(&self, width: f64) -> bool {
        let thickness = match self.form {
            Form::Box { half } => 2.0 * half.min_element(),
            Form::Ball { radius } | Form::Cylinder { radius, .. } => radius / 3.0,
            Form::Lens { half_thickness, .. } | Form::Slits { half_thickness, .. } => 2.0 * half_thickness,
            Form::Mirror { thickness, .. } => thickness,
            Form::Polygon { .. } => f64::INFINITY,
            Form::Region(_) => 0.0,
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
                Form::Box { half: if grid.axes == 3 { half } else { half.with_z(f64::INFINITY) } }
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
            _ => Form::Region(table.formula(&INSIDE)?.clone()),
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
            Form::Region(ref inside) if inside.at(p, 0.0).re > 0.0 => f64::NEG_INFINITY,
            Form::Region(_) => f64::INFINITY,
        }
    }
}

/// How far a face falls back from its vertex at this distance from the axis, and its slope there.
fn sag(curvature: f64, conic: f64, radius: f64) -> (f64, f64) {
    let root = (1.0 - (1.0 + conic) * (curvature * radius).powi(2)).max(1e-4).sqrt();
    (curvature * radius * radius / (1.0 + root), curvature * radius / root)
}

fn polygon_distance(corners: &[DVec2], point: DVec2) -> f64 {
    let (mut nearest, mut inside) = (f64::INFINITY, false);
    for (start, end) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        let (edge, offset) = (end - start, point - start);
        let along = (offset.dot(edge) / edge.length_squared().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
        nearest = nearest.min(offset.distance(along * edge));
        inside ^= (start.y > point.y) != (end.y > point.y) && offset.x < edge.x * offset.y / edge.y;
    }
    if inside { -nearest } else { nearest }
}
