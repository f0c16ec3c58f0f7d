//! The keys of `[view]`.

use super::*;

pub const SHOW: Param = shown("show", "Picture", Kind::Text, "The view that opens; `describe SCENE` lists them.");
pub const RANGE: Param = shown(
    "range",
    "Range", Kind::Number,
    "Fixes that view's colour bar, the vertical axis of its top panel, or the energies of its ladder. By default a range grows and never shrinks.",
).unit(ANY_UNIT).arity(Arity::Exactly(2));
pub const COLORS: Param = shown(
    "colors",
    "Colours mean",
    Kind::Text,
    "Words for the colours at the low and the high end of that view's colour bar. An empty one is left out.",
)
.arity(Arity::Exactly(2));
pub const BOOST: Param =
    shown("boost", "Boost", Kind::Number, "Bends the colour map to bring out weak values; the colour bar shows how.")
        .range(0.0, 1000.0)
        .default("0");
pub const CAMERA: Param = shown(
    "camera",
    "Camera",
    Kind::Number,
    "In 3D: the angle round z from the −y side, and the height above the xy plane.",
)
.arity(Arity::Exactly(2))
.default("[25, 22]")
.unit("degrees");
pub const MAGNIFICATION: Param =
    shown("magnification", "Magnification", Kind::Number, "In 3D: how much the middle of the box is magnified.")
        .range(0.5, 20.0)
        .default("1");
pub const SLICES: Param =
    shown("slices", "Slices", Kind::Number, "In 3D: where the slices cross x, y and z. One outside the box is hidden.")
        .per_axis()
        .default("0")
        .unit("length");
pub const LEVEL: Param =
    shown("level", "Level", Kind::Number, "In 3D: the share of the range at which a surface lies, or fog turns thick.")
        .range(0.01, 0.99)
        .default("0.4");
pub const FLUX: Param = shown(
    "flux",
    "Flux a line",
    Kind::Number,
    "What each of that view's field lines stands for. By default it follows the largest charge, or the field's range.",
)
.positive()
.unit(ANY_UNIT);
pub const CONTROLS: Param =
    shown("controls", "Controls", Kind::Text, "Dotted keys to show beside the sliders, such as `grid.boundary`.")
        .arity(Arity::Any);
pub const SECTION: Section =
    Section::table("view", "View", &[SHOW, RANGE, COLORS, BOOST, CAMERA, MAGNIFICATION, SLICES, LEVEL, FLUX, CONTROLS]);
