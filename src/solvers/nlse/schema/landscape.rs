//! The keys of `[[landscape]]`.

use super::super::tools;
use crate::scene::common::NAME;
use crate::scene::{ANY_UNIT, Arity, Handle, Param, Section, Word, words};

words! {
    pub enum Form {
        Harmonic = "harmonic" => "Harmonic well",
        Step = "step" => "Step",
        Lattice = "lattice" => "Lattice",
        Coulomb = "coulomb" => "Coulomb centre",
        Curve = "curve" => "Drawn curve",
    }
}
pub const KIND: Param = Param::choice(
    "kind",
    "Kind",
    Form::CHOICES,
    "A curve replaces the potential between its ends. The others are added to it.",
)
.required()
.live();
pub const CENTER: Param =
    Param::number("center", "Centre", "Where it goes.").per_axis().default("0").unit("length").live();
pub const FREQUENCY: Param =
    Param::number("frequency", "Frequency ω", "It adds ω²x²/4a along each axis, which is mω²x²/2.")
        .per_axis()
        .spreads()
        .at_least(0.0)
        .default("1")
        .unit("radians/time")
        .only("kind", &["harmonic"])
        .live();
pub const DIRECTION: Param = Param::number("direction", "Direction", "Toward the side that the step raises.")
    .per_axis()
    .default("[1, 0, 0]")
    .only("kind", &["step"])
    .live();
pub const SPACING: Param = Param::number("spacing", "Spacing", "It adds height × sin²(πx/spacing) along each axis.")
    .per_axis()
    .spreads()
    .at_least(1e-9)
    .default("1")
    .unit("length")
    .only("kind", &["lattice"])
    .live();
pub const HEIGHT: Param = Param::number("height", "Height", "Of the step, or of the lattice's barriers.")
    .default("1")
    .unit("energy")
    .only("kind", &["step", "lattice"])
    .live();
pub const STRENGTH: Param =
    Param::number("strength", "Strength", "It adds −strength/r. A proton's is 1.44 eV nm, or 1 in atomic units.")
        .default("1")
        .unit(ANY_UNIT)
        .only("kind", &["coulomb"])
        .live();
pub const RADIUS: Param = Param::number("radius", "Core radius", "Within this it is smoothed. By default, two cells.")
    .at_least(1e-9)
    .unit("length")
    .only("kind", &["coulomb"])
    .live();
pub const POINTS: Param =
    Param::number("points", "Points", "`[x, potential]` pairs from left to right, with x counted from the centre.")
        .arity(Arity::Pairs)
        .default("[[-1, 0], [0, 1], [1, 0]]")
        .unit(ANY_UNIT)
        .only("kind", &["curve"])
        .live();

pub const SECTION: Section = Section::list(
    "landscape",
    "Landscape",
    32,
    &[NAME, KIND, CENTER, FREQUENCY, DIRECTION, SPACING, HEIGHT, STRENGTH, RADIUS, POINTS],
)
.handles(&[
    Handle::Place(CENTER.key),
    Handle::Heading(DIRECTION.key),
    Handle::When(KIND.key, &["step"], &Handle::Front),
    Handle::Sides(SPACING.key, 1.0),
])
.tools(tools::LANDSCAPES);
