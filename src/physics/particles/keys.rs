//! The keys of a `[[species]]`.

use crate::scene::{Arity, Handle, Icon, Kind, Param, Section, Tool, Word, words};

pub const MOST_TRAILS: u32 = 16;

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
pub const TEST: Param = Param::new("test", "Test particles", Kind::Flag, "They feel the fields, and make none.");
pub const COUNT: Param = Param::integer(
    "count",
    "Count",
    "So many test particles in all, in place of `per_cell` and `density`. With `center` alone they all start there.",
)
.range(1.0, 5e7);
pub const TRAILS: Param = Param::integer("trails", "Trails", "How many of a test species' particles leave one.")
    .range(0.0, MOST_TRAILS as f64)
    .default("16")
    .incidental();
pub const BARE: Param = Param::new(
    "bare",
    "Bare charge",
    Kind::Flag,
    "No fixed background cancels this species, whatever `pic.neutralize` says.",
);
pub const INFLOW: Param = Param::new(
    "inflow",
    "Flows in",
    Kind::Flag,
    "What lies beyond an open or absorbing edge comes in, by its drift and its thermal motion.",
)
.default("true");
pub const ROOM: Param =
    Param::number("room", "Room", "If particles enter, there are slots for this many times `per_cell` in every cell.")
        .range(1.0, 1e4)
        .default("1.5")
        .incidental();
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
        TEST,
        COUNT,
        TRAILS,
        BARE,
        INFLOW,
        ROOM,
    ],
)
.handles(&[Handle::Place(CENTER.key), Handle::Sides(SIZE.key, 0.5), Handle::Arrow(DRIFT.key, "0.4")])
.grows_live()
.tools(&[
    Tool::new(
        "cloud",
        "Cloud of electrons",
        Icon::Negative,
        "size = '=L/5', per_cell = 16, density = 0.1, thermal = '=h/2', bare = true",
    ),
    Tool::new(
        "ions",
        "Cloud of ions",
        Icon::Positive,
        "size = '=L/5', per_cell = 16, density = 0.1, charge = 1, mass = 100, bare = true",
    ),
    Tool::new("orbit", "Test particle", Icon::Anticlockwise, "test = true, count = 1, drift = [0.1, 0, 0]"),
    Tool::new(
        "beam",
        "Beam of electrons",
        Icon::Stream,
        "size = '=L/4', per_cell = 16, density = 0.2, drift = [0.3, 0, 0], thermal = '=h/4', inflow = false",
    ),
    Tool::unplaced("electrons", "Electrons everywhere", "per_cell = 16, thermal = '=h/2'"),
    Tool::unplaced("ions", "Ions everywhere", "per_cell = 16, charge = 1, mass = 100"),
]);

pub mod emitter {
    use super::*;
    use crate::scene::common::NAME;

    pub const SPECIES: Param =
        Param::text("species", "Species", "The one that it feeds; by default, the first with no `count`.").live();
    pub const OBJECT: Param =
        Param::text("object", "Object", "The one whose surface emits. Without it, a flat patch at `center` does.")
            .live();
    pub const CENTER: Param =
        Param::number("center", "Centre", "Of the patch, or of the part of the object that emits.")
            .per_axis()
            .default("0")
            .unit("length")
            .live();
    pub const SIZE: Param =
        Param::number("size", "Size", "The sides of that patch or part. By default it crosses the box.")
            .per_axis()
            .spreads()
            .at_least(0.0)
            .unit("length")
            .live();
    pub const DIRECTION: Param =
        Param::number("direction", "Direction", "Which way a patch emits. It lies across the nearest axis.")
            .per_axis()
            .default("[1, 0, 0]")
            .live();
    pub const DENSITY: Param = Param::new(
        "density",
        "Density",
        Kind::Formula { space: false, time: true },
        "Of the gas behind the surface, from which particles stream out. It may depend on `t`.",
    )
    .default("1")
    .unit("density")
    .live();
    pub const SPEED: Param = Param::number("speed", "Speed", "That gas's drift, out of the surface.")
        .range(0.0, 0.999_999)
        .default("0")
        .unit("c")
        .live();
    pub const THERMAL: Param = Param::number(
        "thermal",
        "Thermal spread",
        "The deviation of each component of its u. By default, the species' widest.",
    )
    .range(0.0, 1e6)
    .unit("c")
    .live();
    pub const SECTION: Section = Section::list(
        "emitter",
        "Emitter",
        16,
        &[NAME, SPECIES, OBJECT, CENTER, SIZE, DIRECTION, DENSITY, SPEED, THERMAL],
    )
    .handles(&[Handle::Place(CENTER.key), Handle::Heading(DIRECTION.key), Handle::Sides(SIZE.key, 0.5)])
    .tools(&[Tool::new(
        "gun",
        "Particle gun",
        Icon::Beam,
        "size = '=L/10', density = 0.05, speed = 0.3, thermal = 0.01",
    )]);
}

pub mod collision {
    use super::*;
    use crate::scene::common::NAME;

    pub const SPECIES: Param = Param::text(
        "species",
        "Species",
        "With `coulomb`, one that collides with itself, or several that collide with one another. By default, all with all.",
    )
    .arity(Arity::Any)
    .live();
    pub const COULOMB: Param = Param::number(
        "coulomb",
        "Coulomb strength",
        "Binary collisions turn a pair by θ, with ⟨tan²(θ/2)⟩ = coulomb q₁²q₂² n dt / μ²u³.",
    )
    .range(0.0, 1e9)
    .live();
    pub const RATE: Param = Param::number("rate", "Rate", "Of elastic collisions with a gas of heavy atoms at rest.")
        .range(0.0, 1e9)
        .unit("1/time")
        .live();
    pub const SECTION: Section =
        Section::list("collision", "Collisions", 32, &[NAME, SPECIES, COULOMB, RATE]).tools(&[
            Tool::unplaced("coulomb", "Coulomb collisions", "coulomb = 1e-5"),
            Tool::unplaced("gas", "Neutral gas", "rate = 0.01"),
        ]);
}
