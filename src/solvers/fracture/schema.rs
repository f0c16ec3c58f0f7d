//! The keys of a fracture scene.

use crate::scene::common;
use crate::scene::shape::keys::{HANDLES, with_shape};
use crate::scene::{Boundary, Icon, Kind, Param, Scaling, Schema, Section, Tool, Word, words};

pub const SCHEMA: Schema = Schema { axes: (2, 2), sections: &[GRID, FRACTURE, PATCHES], scaling: Scaling::None };

pub const CELLS: Param = Param {
    help: "Fibres along each axis: a power of two from 16 to 2048.",
    is_incidental: false,
    ..common::grid::CELLS
}
.required();
pub const BOUNDARY: Param = common::grid::boundary(&[Boundary::Open.choice(), Boundary::Periodic.choice()], "'open'");
pub const GRID: Section = Section::table("grid", "Grid", &[CELLS, BOUNDARY]);

pub const SOFTNESS: Param = Param::number("softness", "Softness", "β: the fibres' stiffness over the block's.")
    .range(0.0, 1e4)
    .default("1")
    .live();
pub const GRADIENT: Param =
    Param::number("gradient", "Gradient", "Added to a threshold for each row.").range(0.0, 1e3).default("0").live();
words! {
    pub enum Loading {
        Displacement = "displacement" => "By displacement",
        Load = "load" => "By load",
    }
}
pub const CONTROL: Param = Param::choice(
    "control",
    "Control",
    Loading::CHOICES,
    "An avalanche is the breaks that come before this passes its highest value so far.",
)
.default("'displacement'");
pub const NOTCH: Param = Param::integer("notch", "Notch", "Rows broken at the start.").range(0.0, 2047.0).default("0");
pub const PRELOAD: Param = Param::number("preload", "Preload", "Fibres with a lower threshold than this start broken.")
    .at_least(0.0)
    .default("0");
pub const THRESHOLDS: Param = Param::text(
    "thresholds",
    "Thresholds",
    "`uniform` from 0 to 1, `weibull`, or the path of a `.npy` array `[y, x]`, relative to the scene file.",
)
.default("'uniform'");
pub const MODULUS: Param =
    Param::number("modulus", "Weibull modulus", "Higher is less scattered.").range(0.5, 100.0).default("5");
pub const SEED: Param = Param::integer("seed", "Seed", "Picks the sample of thresholds.")
    .range(0.0, 4_294_967_295.0)
    .default("1")
    .incidental();
pub const PRECONDITION: Param =
    Param::new("precondition", "Precondition", Kind::Flag, "Twice the work an iteration, for far fewer of them.")
        .default("true")
        .live()
        .incidental();
pub const WARM_START: Param =
    Param::new("warm_start", "Warm start", Kind::Flag, "Begins each solve from the last one's forces.")
        .default("true")
        .live()
        .incidental();
pub const FRACTURE: Section = Section::table(
    "fracture",
    "Fibres",
    &[SOFTNESS, GRADIENT, CONTROL, NOTCH, PRELOAD, THRESHOLDS, MODULUS, SEED, PRECONDITION, WARM_START],
);

pub const TOUGHNESS: Param = Param::number(
    "toughness",
    "Toughness",
    "Multiplies the thresholds; 0 cuts the fibres. Later patches cover earlier ones, so 1 erases.",
)
.range(0.0, 1e3)
.required()
.live();
pub const PATCHES: Section = Section::list("patch", "Patch", 512, with_shape![TOUGHNESS]).handles(HANDLES).tools(&[
    Tool::new("disc", "Tough disc", Icon::Ball, "shape = 'ball', radius = '=L/12', toughness = 3"),
    Tool::new("bar", "Tough bar", Icon::Box, "shape = 'box', size = ['=L/2', '=L/12'], toughness = 3"),
    Tool::brush("cut", "Cut fibres", Icon::Knife, "toughness = 0"),
    Tool::brush("tough", "Toughen", Icon::Brush, "toughness = 3"),
    Tool::brush("plain", "Erase", Icon::Eraser, "toughness = 1"),
]);
