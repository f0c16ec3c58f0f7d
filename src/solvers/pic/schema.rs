//! The keys of a plasma scene.

use crate::scene::common::grid;
use crate::scene::{Arity, Kind, Param, Schema, Section};

pub const BOUNDARY: Param = grid::boundary(&[("periodic", "Periodic")], "'periodic'");
pub const GRID: Section = Section::table("grid", "Grid", &[grid::SIZE, grid::CELLS, BOUNDARY]);

pub const SCHEMA: Schema = Schema { axes: (1, 1), sections: &[GRID, pic::SECTION, species::SECTION] };

/// Momenta and fields stay far enough below the range of f32 to be squared and summed.
pub const LARGEST: f64 = 1e9;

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
    .live();
    /// The components of E, then of B.
    pub const COMPONENTS: &[Param] = &[
        Param::formula("ex", "Ex", "A uniform field, added to the one that Gauss's law gives."),
        Param::formula("ey", "Ey", "The electric field along y."),
        Param::formula("ez", "Ez", "The electric field along z."),
        Param::formula("bx", "Bx", "A uniform magnetic field along x."),
        Param::formula("by", "By", "The magnetic field along y."),
        Param::formula("bz", "Bz", "The magnetic field along z."),
    ];
    pub const INITIAL: Param =
        Param::new("initial", "Initial fields", Kind::Table(COMPONENTS), "Any components of E and B at time 0.");
    pub const SEED: Param =
        Param::integer("seed", "Seed", "Chooses the draws of random loading.").range(0.0, 1e15).default("1");
    pub const SECTION: Section = Section::table("pic", "Plasma", &[BACKGROUND_B, INITIAL, SEED]);
}

pub mod species {
    use super::*;

    pub const NAME: Param = Param::text("name", "Name", "Names the species in `--set` and in a snapshot's arrays.");
    pub const LABEL: Param = Param::text("label", "Label", "Names it on screen.").display();
    pub const CHARGE: Param = Param::number("charge", "Charge", "An electron's is −1.").range(-1e6, 1e6).default("-1");
    pub const MASS: Param = Param::number("mass", "Mass", "An electron's is 1.").range(1e-6, 1e12).default("1").live();
    pub const DENSITY: Param =
        Param::number("density", "Density", "Electrons of density 1 have a plasma frequency of 1.")
            .range(0.0, LARGEST)
            .default("1");
    pub const PER_CELL: Param = Param::integer("per_cell", "Particles a cell", "More give less noise, and cost more.")
        .range(1.0, 1e9)
        .default("64");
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
    pub const LOADING: Param = Param::choice(
        "loading",
        "Loading",
        &[("quiet", "Quiet"), ("random", "Random")],
        "Evenly spaced particles with evenly sampled momenta, or random draws of both within each cell.",
    )
    .default("'quiet'");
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
        &[NAME, LABEL, CHARGE, MASS, DENSITY, PER_CELL, DRIFT, THERMAL, LOADING, DISPLACEMENT, KICK],
    );
}
