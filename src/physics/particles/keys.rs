//! The keys of a `[[species]]`.

use crate::scene::{Arity, Handle, Icon, Param, Section, Tool, Word, words};

pub const NAME: Param = Param::text("name", "Name", "Names the species in `--set` and in a snapshot's arrays.");
pub const LABEL: Param = Param::text("label", "Label", "Names it on screen.").display();
pub const CHARGE: Param =
    Param::number("charge", "Charge", "An electron's is −1.").range(-1e6, 1e6).default("-1").unit("charge");
pub const MASS: Param =
    Param::number("mass", "Mass", "An electron's is 1.").range(1e-6, 1e12).default("1").unit("mass").live();
pub const DENSITY: Param = Param::formula("density", "Density", "Electrons of density 1 have a plasma frequency of 1.")
    .default("1")
    .unit("density");
pub const CENTER: Param =
    Param::number("center", "Centre", "Of the box that it fills. Needed with `size`.").per_axis().unit("length");
pub const SIZE: Param = Param::number("size", "Size", "That box's sides. By default it fills the whole grid.")
    .per_axis()
    .spreads()
    .positive()
    .unit("length");
pub const PER_CELL: Param = Param::integer(
    "per_cell",
    "Particles a cell",
    "Where the density is highest. More give less noise, and cost more.",
)
.range(1.0, 1e9)
.default("64")
.incidental();
pub const DRIFT: Param = Param::number("drift", "Drift", "The velocity, slower than light.")
    .arity(Arity::Exactly(3))
    .range(-1.0, 1.0)
    .default("0")
    .unit("c");
pub const THERMAL: Param =
    Param::number("thermal", "Thermal spread", "The deviation of each component of u = γv, or one for all three.")
        .arity(Arity::Exactly(3))
        .spreads()
        .range(0.0, 1e6)
        .default("0")
        .unit("c");
pub const TEMPERATURE: Param = Param::number(
    "temperature",
    "Temperature",
    "Instead of `thermal`: a Maxwell-Jüttner distribution, boosted to the drift. \
         A bare number is in the species' own mc²; a value with a unit in it, such as `\"2 keV\"`, is the energy kT.",
)
.range(1e-12, 1e4)
.unit("own mc²");
words! {
    pub enum Loading { Quiet = "quiet" => "Quiet", Random = "random" => "Random" }
}
pub const LOADING: Param = Param::choice(
    "loading",
    "Loading",
    Loading::CHOICES,
    "Evenly spaced particles with evenly sampled momenta, or random draws of both within each cell.",
)
.default("'quiet'")
.incidental();
pub const DISPLACEMENT: Param =
    Param::formula("displacement", "Displacement", "Moves each particle from where it was loaded.")
        .per_axis()
        .unit("length");
pub const KICK: Param =
    Param::formula("kick", "Kick", "Adds to the three components of u.").arity(Arity::Exactly(3)).unit("c");
pub const SECTION: Section = Section::list(
    "species",
    "Species",
    32,
    &[
        NAME,
        LABEL,
        CHARGE,
        MASS,
        DENSITY,
        CENTER,
        SIZE,
        PER_CELL,
        DRIFT,
        THERMAL,
        TEMPERATURE,
        LOADING,
        DISPLACEMENT,
        KICK,
    ],
)
.handles(&[Handle::Place(CENTER.key), Handle::Sides(SIZE.key, 0.5), Handle::Arrow(DRIFT.key, "0.4")])
.tools(&[
    Tool::new("cloud", "Cloud of electrons", Icon::Negative, "size = '=L/3', per_cell = 16, thermal = '=h/2'"),
    Tool::new("ions", "Cloud of ions", Icon::Positive, "size = '=L/3', per_cell = 16, charge = 1, mass = 100"),
    Tool::new(
        "beam",
        "Beam of electrons",
        Icon::Stream,
        "size = '=L/4', per_cell = 16, density = 0.2, drift = [0.3, 0, 0], thermal = '=h/4'",
    ),
    Tool::unplaced("electrons", "Electrons everywhere", "per_cell = 16, thermal = '=h/2'"),
    Tool::unplaced("ions", "Ions everywhere", "per_cell = 16, charge = 1, mass = 100"),
]);
