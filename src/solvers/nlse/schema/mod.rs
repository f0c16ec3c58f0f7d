//! The keys of a condensate's scene.

pub mod eigen;
pub mod imprint;
pub mod landscape;
pub mod measurement;

use super::tools;
use crate::scene::common::{NAME, grid};
use crate::scene::shape::keys::{HANDLES, with_shape};
use crate::scene::{ANY_UNIT, Boundary, Handle, Kind, Param, Scaling, Schema, Section, Word, scale, words};

const SPACETIME: Kind = Kind::Formula { space: true, time: true };

pub const BOUNDARY: Param = grid::boundary(
    &[
        Boundary::Zero.choice(),
        Boundary::Msd.choice(),
        Boundary::Fixed.choice(),
        Boundary::Periodic.choice(),
        Boundary::Absorbing.choice(),
    ],
    "'zero'",
);
pub const GRID: Section = Section::table("grid", "Grid", &[grid::SIZE, grid::CELLS, BOUNDARY, grid::ARTEFACT]);

pub const A: Param = Param::number("a", "Dispersion a", "The factor of −∇²ψ: ħ/2m for a particle of mass m.")
    .range(1e-9, 1e9)
    .default("0.5")
    .live();
pub const S: Param =
    Param::number("s", "Nonlinearity s", "Positive attracts, negative repels, and 0 is Schrödinger's own equation.")
        .unit(ANY_UNIT)
        .default("0")
        .live();
pub const POTENTIAL: Param =
    Param::new("potential", "Potential", SPACETIME, "A real formula of position and time; `x^2/2` is a trap.")
        .default("0")
        .unit("energy")
        .live();
pub const INITIAL: Param =
    Param::formula("initial", "Initial state", "ψ, as a complex formula of position. Imprints go on top.")
        .unit(ANY_UNIT)
        .default("0");
words! {
    pub enum Laplacian {
        FourthOrder = "2shoc" => "Fourth order (2SHOC)",
        SecondOrder = "cd2" => "Second order (CD2)",
    }
}
pub const SCHEME: Param = Param::choice("scheme", "Laplacian", Laplacian::CHOICES, "How ∇²ψ is taken on the grid.")
    .default("'2shoc'")
    .live()
    .incidental();
words! {
    pub enum Motion {
        Real = "real" => "Real time",
        Imaginary = "imaginary" => "Imaginary time",
    }
}
pub const MOTION: Param = Param::choice(
    "motion",
    "Motion",
    Motion::CHOICES,
    "In imaginary time ψ keeps its norm and relaxes toward the ground state.",
)
.default("'real'")
.live();
pub const DAMPING: Param =
    Param::number("damping", "Damping γ", "Drains energy, toward the state whose chemical potential is 0.")
        .range(0.0, 100.0)
        .default("0")
        .live();
pub const ROTATION: Param =
    Param::number("rotation", "Rotation Ω", "The frame turns anticlockwise about z. A periodic line turns as a ring.")
        .default("0")
        .unit("radians/time")
        .live();
pub const FRAME_VELOCITY: Param =
    Param::number("frame_velocity", "Frame velocity", "The frame moves so, and fluid at rest streams the other way.")
        .per_axis()
        .default("0")
        .unit("length/time")
        .live();
pub const EXACT: Param =
    Param::new("exact", "Exact solution", SPACETIME, "A complex formula of position and time, to measure ψ against.")
        .unit(ANY_UNIT)
        .live();
pub const OUTLINE: Param = Param::number(
    "outline",
    "Outline",
    "In a plane or in space, the potential is drawn as a solid wherever it is above this.",
)
.unit("energy")
.at_least(1e-12)
.live()
.incidental();
pub const HISTORY: Param =
    Param::number("history", "History", "How far back a line's space-time diagram and the Bloch sphere's trail reach.")
        .range(1e-9, 1e9)
        .default("10")
        .unit("time")
        .live()
        .incidental();

pub const LAYER_THICKNESS: Param = Param::number(
    "layer_thickness",
    "Layer thickness",
    "Of absorbing edges. By default, an eighth of the shortest side that has one.",
)
.at_least(1e-12)
.unit("length")
.live();
pub const LAYER_STRENGTH: Param = Param::number(
    "layer_strength",
    "Layer strength",
    "Gives absorbing edges an absorbing potential in place of stretched cells, with this rate of loss at the back.",
)
.at_least(0.0)
.unit("1/time")
.live();
pub const LAYER_DENSITY: Param = Param::number(
    "layer_density",
    "Layer density",
    "The background that absorbing edges keep, while they take up the sound on it. By default it is that of a repulsive \
     fluid that is level at all of them, if the layer has no given strength; otherwise 0.",
)
.range(0.0, 1e14)
.unit(ANY_UNIT);

pub const RELAX_TIME: Param =
    Param::number("time", "Imaginary time", "How long to relax.").positive().unit("time").required();
pub const RELAX_NORM: Param =
    Param::number("norm", "Norm", "∫|ψ|² is held at this. By default, at that of the initial state.").range(1e-9, 1e12);
pub const RELAX: Param = Param::new(
    "relax",
    "Relax first",
    Kind::Table(&[RELAX_TIME, RELAX_NORM]),
    "Before t = 0, relaxes the initial state toward the ground state by imaginary-time propagation.",
);

pub const VECTOR_POTENTIAL: Param = Param::formula(
    "vector_potential",
    "Vector potential",
    "A, as real formulas of position. The kinetic term is then a(−i∇ − A)².",
)
.per_axis()
.unit(ANY_UNIT)
.live();
pub const CLASSICAL: Param = Param::new(
    "classical",
    "Classical particle",
    Kind::Flag,
    "Sends a particle off beside the packet, to move by Newton's laws.",
)
.incidental();

/// The keys of `[nlse.second]`.
pub mod second {
    use super::*;

    pub const A: Param = Param { default: None, help: "By default, the first component's.", ..super::A };
    pub const S: Param = Param { default: None, help: "By default, the first component's.", ..super::S };
    pub const POTENTIAL: Param =
        Param { help: "Its own. Obstacles, walls and landscapes act on both components.", ..super::POTENTIAL };
    pub const CROSS: Param =
        Param::number("cross", "Mutual interaction", "Adds −cross |ψ_other|² ψ to each, so negative repels.")
            .unit(ANY_UNIT)
            .default("0")
            .live();
    pub const COUPLING: Param =
        Param::new("coupling", "Coupling", SPACETIME, "Adds (coupling/2) ψ_other to each. It is the Rabi frequency.")
            .default("0")
            .unit("energy")
            .live();
    pub const TABLE: Param = Param::new(
        "second",
        "Second component",
        Kind::Table(&[A, S, POTENTIAL, INITIAL, CROSS, COUPLING]),
        "Another spin state or species, `psi_2`. Its probes end in `_2`.",
    );
}

pub const NLSE: Section = Section::table(
    "nlse",
    "Condensate",
    &[
        A,
        S,
        POTENTIAL,
        VECTOR_POTENTIAL,
        INITIAL,
        second::TABLE,
        eigen::EIGENSTATES,
        eigen::BLOCH,
        eigen::KEEP_STATE,
        CLASSICAL,
        SCHEME,
        MOTION,
        DAMPING,
        ROTATION,
        FRAME_VELOCITY,
        RELAX,
        LAYER_THICKNESS,
        LAYER_STRENGTH,
        LAYER_DENSITY,
        EXACT,
        OUTLINE,
        HISTORY,
    ],
);

pub mod obstacle {
    use super::*;

    const OF_TIME: Kind = Kind::Formula { space: false, time: true };

    pub const CENTER: Param = Param::new("center", "Centre", OF_TIME, "Formulas of `t` move it.")
        .per_axis()
        .default("0")
        .unit("length")
        .live();
    pub const RADIUS: Param = Param::number("radius", "Radius", "It adds height × exp(−r²/radius²) to the potential.")
        .at_least(1e-9)
        .default("1")
        .unit("length")
        .live();
    pub const HEIGHT: Param = Param::new("height", "Height", OF_TIME, "Negative for a dimple. It may depend on `t`.")
        .default("1")
        .unit("energy")
        .live();
    pub const SECTION: Section = Section::list("obstacle", "Obstacle", 16, &[NAME, CENTER, RADIUS, HEIGHT])
        .handles(&[Handle::Place(CENTER.key), Handle::Ball(RADIUS.key)])
        .tools(tools::OBSTACLES);
}

pub mod wall {
    use super::*;

    pub const HEIGHT: Param = Param::number(
        "height",
        "Height",
        "Added to the potential; negative for a well. Later walls cover earlier ones, so 0 cuts a gap.",
    )
    .unit("energy")
    .required()
    .live();
    pub const SECTION: Section =
        Section::list("wall", "Wall", 256, with_shape![HEIGHT]).handles(HANDLES).tools(tools::WALLS);
}

pub mod region {
    use super::*;

    pub const NAME: Param =
        Param::text("name", "Name", "The quantity by which a probe reads ∫ inside × |ψ|².").required().live();
    pub const INSIDE: Param =
        Param::new("inside", "Inside where", SPACETIME, "A condition such as `x > 0`, or any other real weight.")
            .required()
            .live();
    pub const SECTION: Section = Section::list("region", "Region", 8, &[NAME, INSIDE]).tools(tools::REGIONS);
}

pub const SCHEMA: Schema = Schema {
    axes: (1, 3),
    sections: &[
        GRID,
        NLSE,
        imprint::IMPRINTS,
        imprint::BUTTONS,
        eigen::LEVELS,
        obstacle::SECTION,
        landscape::SECTION,
        wall::SECTION,
        measurement::DETECTORS,
        measurement::MEASUREMENTS,
        region::SECTION,
        scale::OF_MATTER_WAVES,
    ],
    scaling: Scaling::MatterWaves(NLSE.key, &A),
};
