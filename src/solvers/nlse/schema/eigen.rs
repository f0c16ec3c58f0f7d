//! The keys that ask for eigenstates, and `[[level]]`, which makes the state of them.

use super::super::tools;
use crate::scene::common::NAME;
use crate::scene::{Kind, Param, Section};

pub const EIGENSTATES: Param = Param::integer(
    "eigenstates",
    "Eigenstates",
    "How many of the lowest levels to find, for the linear problem at t = 0. At most 256.",
)
.range(0.0, 1e9)
.live()
.incidental();
pub const BLOCH: Param = Param::number(
    "bloch",
    "Bloch wave vector",
    "That of the eigenstates, across periodic axes. It adds a band diagram.",
)
.per_axis()
.unit("1/length")
.live();
pub const KEEP_STATE: Param = Param::new(
    "keep_state",
    "Keep the state",
    Kind::Flag,
    "Leaves ψ as it is when the eigenstates change, as in a sudden quench. Otherwise its levels are mixed afresh.",
)
.live();

pub const NUMBER: Param =
    Param::integer("number", "Number", "The lowest level is 1.").range(1.0, 1e9).required().live();
pub const AMPLITUDE: Param =
    Param::number("amplitude", "Amplitude", "Its weight in the sum, which is then given norm 1.").default("1").live();
pub const PHASE: Param = Param::number("phase", "Phase", "Of that weight.").default("0").unit("degrees").live();
pub const LEVELS: Section =
    Section::list("level", "Level", 256, &[NAME, NUMBER, AMPLITUDE, PHASE]).tools(tools::LEVELS);
