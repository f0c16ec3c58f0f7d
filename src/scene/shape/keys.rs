//! The keys that describe a shape, for a solver to list in its own section.

use glam::DVec3;

use crate::scene::{Arity, Handle, Param, Word, words};

words! {
    pub enum ShapeKind {
        Box = "box" => "Box",
        Ball = "ball" => "Ball or disc",
        Cylinder = "cylinder" => "Cylinder",
        Lens = "lens" => "Lens",
        Prism = "prism" => "Prism",
        Polygon = "polygon" => "Polygon",
        Mirror = "mirror" => "Flat mirror",
        Parabola = "parabola" => "Parabolic mirror",
        Slits = "slits" => "Wall with slits",
        Coil = "coil" => "Coil or ring",
        Region = "region" => "Region by formula",
        Stroke = "stroke" => "Stroke",
    }
}

const fn length(key: &'static str, label: &'static str, shapes: &'static [&'static str], help: &'static str) -> Param {
    Param::number(key, label, help).at_least(0.0).unit("length").only("shape", shapes).live()
}

pub const SHAPE: Param =
    Param::choice("shape", "Shape", ShapeKind::CHOICES, "Lenses, mirrors, walls and coils face along x until turned.")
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
    &["ball", "cylinder", "lens", "mirror", "parabola", "coil", "stroke"],
    "For a lens or mirror, half its aperture; for a coil, to the middle of the winding; for a stroke, half its width.",
)
.default("1");
pub const LENGTH: Param = length(
    "length",
    "Length",
    &["cylinder", "prism", "polygon", "coil"],
    "Along its own z, in 3D, and endless if left out. A coil's is along x, and by default its thickness.",
);
pub const THICKNESS: Param = length(
    "thickness",
    "Thickness",
    &["lens", "mirror", "parabola", "slits", "coil"],
    "On the axis, or of a coil's winding. If left out, the least that will do.",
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
pub const CONIC: Param =
    Param::number("conic", "Conic constant", "0 makes spherical faces, −1 parabolic, and less than that hyperbolic.")
        .range(-1e3, 1e3)
        .default("0")
        .only("shape", &["lens"])
        .live();
pub const FOCAL_LENGTH: Param =
    length("focal_length", "Focal length", &["parabola"], "The focus lies this far toward −x.").positive().default("1");
pub const SIDE: Param = length("side", "Side", &["prism"], "Each of the two equal sides.").default("1");
pub const APEX: Param = Param::number("apex", "Apex angle", "Between the equal sides. The apex points along y.")
    .range(1.0, 179.0)
    .default("60")
    .unit("degrees")
    .only("shape", &["prism"])
    .live();
pub const POINTS: Param = Param::number(
    "points",
    "Corners",
    "Up to 256 `[x, y]` pairs in order, from the centre. A stroke runs through them.",
)
.arity(Arity::Pairs)
.default("[[-1, -1], [1, -1], [0, 1]]")
.unit("length")
.only("shape", &["polygon", "stroke"])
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
pub const SCALE: Param = length("scale", "Scale", &["region"], "Enlarges it.").positive().default("1");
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

pub const HANDLES: &[Handle] = &[
    Handle::Place(CENTER.key),
    Handle::Turn(ANGLE.key, AXIS.key),
    Handle::Outline,
    Handle::Sides(SIZE.key, 0.5),
    Handle::Length(RADIUS.key, DVec3::Y),
    Handle::When(
        SHAPE.key,
        &["cylinder", "prism", "polygon"],
        &Handle::InSpace(&Handle::Length(LENGTH.key, DVec3::new(0.0, 0.0, 0.5))),
    ),
    Handle::When(SHAPE.key, &["coil"], &Handle::Length(LENGTH.key, DVec3::new(-0.5, 0.0, 0.0))),
    Handle::When(SHAPE.key, &["mirror", "parabola"], &Handle::Length(THICKNESS.key, DVec3::X)),
    Handle::When(SHAPE.key, &["lens"], &Handle::Length(THICKNESS.key, DVec3::new(0.5, 0.0, 0.0))),
    Handle::Bulge(CURVATURE.key, RADIUS.key),
    Handle::Length(FOCAL_LENGTH.key, DVec3::NEG_X),
    Handle::Length(SIDE.key, DVec3::new(0.0, 0.433, 0.0)),
    Handle::Corners(POINTS.key),
    Handle::Length(SLIT_SPACING.key, DVec3::new(0.0, -0.5, 0.0)),
    Handle::Beyond(SLIT_WIDTH.key, SLIT_SPACING.key, DVec3::new(0.0, 0.5, 0.0)),
    Handle::Length(SCALE.key, DVec3::Y),
];

/// The parameters of a list of shapes: a name, the shape's own, and then these.
macro_rules! with_shape {
    ($($param:expr),*) => {{
        use $crate::scene::shape::keys::*;
        &[
            $crate::scene::common::NAME, SHAPE, CENTER, SIZE, RADIUS, LENGTH, THICKNESS, CURVATURE, CONIC, FOCAL_LENGTH,
            SIDE, APEX, POINTS, SLITS, SLIT_WIDTH, SLIT_SPACING, INSIDE, SCALE, ANGLE, AXIS, COUNT, PITCH, $($param),*
        ]
    }};
}
pub(crate) use with_shape;
