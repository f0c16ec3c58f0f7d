//! The keys of a plasma scene.

use crate::physics::maxwell::keys::laser;
use crate::physics::particles::{Coordinate, keys as species};
use crate::physics::profile::LARGEST;
use crate::scene::common::grid;
use crate::scene::{Arity, Boundary, Choice, Kind, Param, Scaling, Schema, Section, Tool, Word, scale, words};

pub const BOUNDARY: Param = grid::boundary(
    &[Boundary::Periodic.choice(), Boundary::Reflecting.choice(), Boundary::Open.choice()],
    "'periodic'",
);
pub const GRID: Section = Section::table("grid", "Grid", &[grid::SIZE, grid::CELLS, BOUNDARY, grid::ARTEFACT]);

pub const SCHEMA: Schema = Schema {
    axes: (1, 2),
    sections: &[
        GRID,
        pic::SECTION,
        species::SECTION,
        laser::SECTION,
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
    pub const SEED: Param = Param::integer("seed", "Seed", "Chooses the draws of random loading.")
        .range(0.0, 1e15)
        .default("1")
        .incidental();
    pub const SMOOTHING: Param = Param::integer(
        "smoothing",
        "Smoothing",
        "Passes of a 1-2-1 filter over the current and the charge. By default only a fast drift in a plane has any.",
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
    pub const SECTION: Section =
        Section::table("pic", "Plasma", &[BACKGROUND_B, BACKGROUND_CURRENT, INITIAL, SEED, SMOOTHING, MOVING_WINDOW]);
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
    pub const FIELD: Param =
        Param::choice("field", "Field", GridField::CHOICES, "What is recorded; on a plane, its mean over y.")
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
