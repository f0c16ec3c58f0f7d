//! The keys of a plasma scene.

use crate::physics::maxwell::keys::{self as maxwell, LAYER, laser};
use crate::physics::particles::{Coordinate, keys as species};
use crate::physics::profile::LARGEST;
use crate::scene::common::grid;
use crate::scene::{Arity, Boundary, Choice, Icon, Kind, Param, Scaling, Schema, Section, Tool, Word, scale, words};

pub const BOUNDARY: Param = grid::boundary(
    &[Boundary::Periodic.choice(), Boundary::Reflecting.choice(), Boundary::Open.choice(), Boundary::Pml.choice()],
    "'periodic'",
);
pub const GRID: Section = Section::table("grid", "Grid", &[grid::SIZE, grid::CELLS, BOUNDARY, LAYER, grid::ARTEFACT]);

/// Light's own lists, with tools whose fields are gentle enough for a plasma.
const OBJECTS: Section = maxwell::object::SECTION.tools(&[
    Tool::new(
        "electrode",
        "Electrode",
        Icon::Electrode,
        "shape = 'box', size = ['=4*h', '=L/3', '=L/3'], voltage = 0.02",
    ),
    Tool::new("metal", "Floating metal", Icon::Metal, "shape = 'ball', radius = '=L/10', conductor = true"),
    Tool::new("block", "Glass block", Icon::Box, "shape = 'box', size = ['=L/8', '=L/3', '=L/3'], index = 1.5"),
    Tool::new(
        "coil",
        "Coil",
        Icon::Coil,
        "shape = 'coil', radius = '=L/4', length = '=L/8', thickness = '=2*h', current = 1.5",
    )
    .axes(2, 3),
    Tool::new(
        "magnet",
        "Magnet",
        Icon::Magnet,
        "shape = 'box', size = ['=L/4', '=L/9', '=L/9'], magnetization = ['=20/L', 0]",
    )
    .axes(2, 3),
    Tool::brush("metal", "Paint metal", Icon::Pen, "conductor = true").axes(2, 3),
]);
const SOURCES: Section = maxwell::source::SECTION.tools(&[
    Tool::new("wave", "Plane wave", Icon::PlaneWave, "kind = 'plane_wave', wavelength = '=18*h', amplitude = 0.05"),
    Tool::new("point", "Antenna", Icon::Ripples, "kind = 'point', wavelength = '=18*h', amplitude = 0.05").axes(2, 3),
]);
const CHARGES: Section = maxwell::charge::SECTION.tools(&[
    Tool::new("plus", "Positive charge", Icon::Positive, "charge = '=0.2*h'").axes(1, 1),
    Tool::new("plus", "Positive charge", Icon::Positive, "charge = '=4*h^2'").axes(2, 2),
    Tool::new("plus", "Positive charge", Icon::Positive, "charge = '=30*h^3'").axes(3, 3),
]);

pub const SCHEMA: Schema = Schema {
    axes: (1, 3),
    sections: &[
        GRID,
        pic::SECTION,
        species::SECTION,
        species::emitter::SECTION,
        species::collision::SECTION,
        laser::SECTION,
        OBJECTS,
        SOURCES,
        CHARGES,
        crate::solvers::fourier::keys::SECTION,
        phase_space::SECTION,
        history::SECTION,
        curve::SECTION,
        scale::OF_PLASMA,
    ],
    scaling: Scaling::Plasma,
};

words! {
    pub enum GridField {
        Ex = "ex" => "$E_x$", Ey = "ey" => "$E_y$", Ez = "ez" => "$E_z$",
        Bx = "bx" => "$B_x$", By = "by" => "$B_y$", Bz = "bz" => "$B_z$",
        Jx = "jx" => "$J_x$", Jy = "jy" => "$J_y$", Jz = "jz" => "$J_z$",
        Rho = "rho" => "Charge density",
    }
}

pub mod pic {
    use super::*;

    pub const BACKGROUND_B: Param = Param::number(
        "background_b",
        "Background magnetic field",
        "A uniform field that particles feel. It is not counted in `bx`, `by`, `bz` or the energy.",
    )
    .arity(Arity::Exactly(3))
    .range(-LARGEST, LARGEST)
    .default("0")
    .unit("magnetic field")
    .live();
    pub const BACKGROUND_CURRENT: Param = Param::number(
        "background_current",
        "Background current",
        "A fixed, uniform density, to cancel that of a beam.",
    )
    .arity(Arity::Exactly(3))
    .range(-LARGEST, LARGEST)
    .default("0")
    .unit("current density")
    .live();
    /// The components of E, then of B.
    pub const COMPONENTS: &[Param] = &[
        Param::formula("ex", "$E_x$", "Added to the field that Gauss's law gives. On a line it must be uniform.")
            .unit("electric field"),
        Param::formula("ey", "$E_y$", "The electric field along y.").unit("electric field"),
        Param::formula("ez", "$E_z$", "The electric field along z.").unit("electric field"),
        Param::formula("bx", "$B_x$", "The magnetic field along x. On a line it must be uniform.")
            .unit("magnetic field"),
        Param::formula("by", "$B_y$", "The magnetic field along y.").unit("magnetic field"),
        Param::formula("bz", "$B_z$", "The magnetic field along z.").unit("magnetic field"),
    ];
    pub const INITIAL: Param =
        Param::new("initial", "Initial fields", Kind::Table(COMPONENTS), "Any components of E and B at time 0.");
    const fn applied(key: &'static str, label: &'static str, unit: &'static str) -> Param {
        Param::new(key, label, Kind::Formula { space: true, time: true }, "A real formula of position and `t`.")
            .unit(unit)
            .live()
    }
    pub const APPLIED: &[Param] = &[
        applied("ex", "$E_x$", "electric field"),
        applied("ey", "$E_y$", "electric field"),
        applied("ez", "$E_z$", "electric field"),
        applied("bx", "$B_x$", "magnetic field"),
        applied("by", "$B_y$", "magnetic field"),
        applied("bz", "$B_z$", "magnetic field"),
    ];
    pub const EXTERNAL: Param = Param::new(
        "external",
        "Applied fields",
        Kind::Table(APPLIED),
        "Any components of E and B. Particles feel them, but they are not stepped, nor counted in `ex` to `bz`.",
    )
    .live();
    pub const NEUTRALIZE: Param = Param::new(
        "neutralize",
        "Neutralise",
        Kind::Flag,
        "A fixed background cancels each species' charge as it is loaded.",
    )
    .default("true");
    words! {
        pub enum Shape { Linear = "linear" => "Linear (CIC)", Quadratic = "quadratic" => "Quadratic (TSC)" }
    }
    pub const SHAPE: Param = Param::choice(
        "shape",
        "Particle shape",
        Shape::CHOICES,
        "A quadratic one is quieter and slower. By default only a fast drift has it.",
    )
    .incidental();
    pub const BLUR: Param = Param::integer(
        "blur",
        "Blur",
        "Passes of a 1-2-1 filter over each species' density, flow and temperature. By default, more for fewer particles.",
    )
    .range(0.0, 8.0)
    .live()
    .incidental();
    pub const AVERAGE: Param =
        Param::number("average", "Averaging time", "Those, and the potential, are running means over about this long.")
            .positive()
            .unit("time")
            .live()
            .incidental();
    pub const TRAIL: Param =
        Param::number("trail", "Trails", "How far back those of test particles reach. By default, 4096 time steps.")
            .positive()
            .unit("time")
            .live()
            .incidental();
    pub const SEED: Param =
        Param::integer("seed", "Seed", "Chooses the draws of random loading, inflow and collisions.")
            .range(0.0, 1e15)
            .default("1")
            .incidental();
    pub const SMOOTHING: Param = Param::integer(
        "smoothing",
        "Smoothing",
        "Passes of a 1-2-1 filter over the current and the charge. By default only a fast drift has any.",
    )
    .range(0.0, 8.0)
    .incidental();
    pub const WINDOW_SPEED: Param =
        Param::number("speed", "Speed", "Toward +x.").range(0.0, 1.0).positive().default("1").unit("c");
    pub const WINDOW_START: Param =
        Param::number("start", "Start", "When the box begins to move.").at_least(0.0).default("0").unit("time");
    pub const MOVING_WINDOW: Param = Param::new(
        "moving_window",
        "Moving window",
        Kind::Table(&[WINDOW_SPEED, WINDOW_START]),
        "Moves the box along x, into fresh plasma. Both ends of x must be open.",
    );
    pub const SECTION: Section = Section::table(
        "pic",
        "Plasma",
        &[
            BACKGROUND_B,
            BACKGROUND_CURRENT,
            EXTERNAL,
            INITIAL,
            NEUTRALIZE,
            SEED,
            SHAPE,
            SMOOTHING,
            MOVING_WINDOW,
            BLUR,
            AVERAGE,
            TRAIL,
        ],
    );
}

pub mod phase_space {
    use super::*;

    const COORDINATES: &[Choice] = Coordinate::CHOICES.split_at(Coordinate::Energy as usize).0;
    pub const ACROSS: Param =
        Param::choice("across", "Across", COORDINATES, "The horizontal axis.").default("'x'").display();
    pub const UP: Param =
        Param::choice("up", "Up", COORDINATES, "The vertical axis, which also chooses the v of f(v).")
            .default("'px'")
            .display();
    pub const RANGE: Param =
        Param::number("range", "Range", "Fixes the axes of momentum, and those of velocity to match.")
            .arity(Arity::Exactly(2))
            .range(-1e6, 1e6)
            .unit("c")
            .display();
    pub const SPECIES: Param =
        Param::text("species", "Species", "The names of those to show; by default, all.").arity(Arity::Any).display();
    pub const SECTION: Section = Section::table("phase_space", "Phase space", &[ACROSS, UP, RANGE, SPECIES]);
}

pub mod history {
    use super::*;

    pub const DURATION: Param =
        Param::number("duration", "Duration", "Records this much time, for the space-time and ω-k diagrams.")
            .positive()
            .unit("time")
            .live()
            .incidental();
    pub const FIELD: Param = Param::choice(
        "field",
        "Field",
        GridField::CHOICES,
        "What is recorded; with more than one axis, its mean across x.",
    )
    .default("'ex'")
    .live()
    .incidental();
    pub const WAVE_NUMBERS: Param = Param::number("wave_numbers", "Wave numbers", "The range of k to show.")
        .arity(Arity::Exactly(2))
        .unit("1/length")
        .display();
    pub const FREQUENCY: Param = Param::number("frequency", "Highest frequency", "The highest ω to show.")
        .positive()
        .unit("radians/time")
        .display();
    pub const SECTION: Section =
        Section::table("history", "Wave diagrams", &[DURATION, FIELD, WAVE_NUMBERS, FREQUENCY]);
}

pub mod curve {
    use super::*;

    pub const NAME: Param = Param::text("name", "Name", "Names it in the legend.").required().display();
    pub const RELATION: Param =
        Param::text("relation", "Relation", "A formula of `k` and `omega` that is zero on the curve.")
            .required()
            .display();
    pub const SECTION: Section =
        Section::list("curve", "Dispersion curve", 8, &[NAME, RELATION, crate::scene::common::claim::WITHDRAWN])
            .tools(&[Tool::unplaced("Theory", "Dispersion curve", "relation = 'omega^2 - 1 - k^2'")]);
}
