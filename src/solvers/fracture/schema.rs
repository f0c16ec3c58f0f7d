//! The keys of a fracture scene.

use crate::scene::common::{self, NAME};
use crate::scene::{Kind, Param, Schema, Section};

pub const SCHEMA: Schema = Schema { axes: (2, 2), sections: &[GRID, FRACTURE, CUTS, TOUGH] };

pub const CELLS: Param =
    Param { help: "Fibres along each axis: a power of two from 16 to 2048.", ..common::grid::CELLS };
pub const BOUNDARY: Param = common::grid::boundary(&[("open", "Open"), ("periodic", "Periodic")], "'open'");
pub const GRID: Section = Section::table("grid", "Grid", &[CELLS, BOUNDARY]);

pub const SOFTNESS: Param = Param::number("softness", "Softness", "β: the fibres' stiffness over the block's.")
    .range(0.0, 1e4)
    .default("1")
    .live();
pub const GRADIENT: Param =
    Param::number("gradient", "Gradient", "Added to a threshold for each row.").range(0.0, 1e3).default("0").live();
pub const CONTROL: Param = Param::choice(
    "control",
    "Control",
    &[("displacement", "By displacement"), ("load", "By load")],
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
pub const SEED: Param =
    Param::integer("seed", "Seed", "Picks the sample of thresholds.").range(0.0, 4_294_967_295.0).default("1");
pub const PRECONDITION: Param =
    Param::new("precondition", "Precondition", Kind::Flag, "Twice the work an iteration, for far fewer of them.")
        .default("true")
        .live();
pub const WARM_START: Param =
    Param::new("warm_start", "Warm start", Kind::Flag, "Begins each solve from the last one's forces.")
        .default("true")
        .live();
pub const FRACTURE: Section = Section::table(
    "fracture",
    "Fibres",
    &[SOFTNESS, GRADIENT, CONTROL, NOTCH, PRELOAD, THRESHOLDS, MODULUS, SEED, PRECONDITION, WARM_START],
);

pub const CENTER: Param =
    Param::number("center", "Centre", "From the middle of the grid.").per_axis().required().unit("fibres").live();
pub const RADIUS: Param =
    Param::number("radius", "Radius", "Of the disc.").at_least(0.0).default("2.5").unit("fibres").live();
pub const FACTOR: Param =
    Param::number("factor", "Toughness", "Multiplies the thresholds.").range(1e-3, 1e3).default("3").live();
pub const CUTS: Section = Section::list("cut", "Cut", 2000, &[NAME, CENTER, RADIUS]).brush("Cut fibres");
pub const TOUGH: Section =
    Section::list("tough", "Tough region", 2000, &[NAME, CENTER, RADIUS, FACTOR]).brush("Toughen");
