//! The keys of a plasma scene.

use crate::scene::common::{self, grid};
use crate::scene::{Arity, Boundary, Choice, Handle, Icon, Kind, Param, Schema, Section, Tool};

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
    ],
};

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
    pub const BACKGROUND_CURRENT: Param = Param::number(
        "background_current",
        "Background current",
        "A fixed, uniform density, to cancel that of a beam.",
    )
    .arity(Arity::Exactly(3))
    .range(-LARGEST, LARGEST)
    .default("0")
    .live();
    /// The components of E, then of B.
    pub const COMPONENTS: &[Param] = &[
        Param::formula("ex", "Ex", "Added to the field that Gauss's law gives. On a line it must be uniform."),
        Param::formula("ey", "Ey", "The electric field along y."),
        Param::formula("ez", "Ez", "The electric field along z."),
        Param::formula("bx", "Bx", "The magnetic field along x. On a line it must be uniform."),
        Param::formula("by", "By", "The magnetic field along y."),
        Param::formula("bz", "Bz", "The magnetic field along z."),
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

pub mod species {
    use super::*;

    pub const NAME: Param = Param::text("name", "Name", "Names the species in `--set` and in a snapshot's arrays.");
    pub const LABEL: Param = Param::text("label", "Label", "Names it on screen.").display();
    pub const CHARGE: Param = Param::number("charge", "Charge", "An electron's is −1.").range(-1e6, 1e6).default("-1");
    pub const MASS: Param = Param::number("mass", "Mass", "An electron's is 1.").range(1e-6, 1e12).default("1").live();
    pub const DENSITY: Param =
        Param::formula("density", "Density", "Electrons of density 1 have a plasma frequency of 1.").default("1");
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
         It is in the species' own mc², so equally hot ions have the electrons' value over their mass.",
    )
    .range(1e-12, 1e4)
    .unit("own mc²");
    pub const LOADING: Param = Param::choice(
        "loading",
        "Loading",
        &[("quiet", "Quiet"), ("random", "Random")],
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
}

pub mod laser {
    use super::*;

    pub const MOST: usize = 4;

    pub const SIDE: Param = Param::choice(
        "side",
        "Side",
        &[("left", "Left"), ("right", "Right")],
        "The end of x through which it enters, which must be open.",
    )
    .default("'left'");
    pub const AMPLITUDE: Param =
        Param::number("amplitude", "Amplitude", "The peak a₀ = eE/mωc at the focus, on each axis of polarization.")
            .range(0.0, 1e4)
            .required()
            .live();
    pub const WAVELENGTH: Param =
        Param::number("wavelength", "Wavelength", "In a vacuum.").range(1e-5, 1e12).unit("length").required();
    pub const POLARIZATION: Param = Param::choice(
        "polarization",
        "Polarization",
        &[("y", "Along y"), ("z", "Along z"), ("circular", "Circular")],
        "The direction of the electric field.",
    )
    .default("'y'")
    .live();
    pub const DURATION: Param = Param::number(
        "duration",
        "Duration",
        "The field's envelope is exp(-((t - delay) / duration)^2). Leave it out for a steady beam.",
    )
    .positive()
    .unit("time");
    pub const DELAY: Param = Param::number(
        "delay",
        "Delay",
        "When a pulse's peak enters, by default after 4 durations; or when a steady beam starts.",
    )
    .at_least(0.0)
    .unit("time");
    pub const WAIST: Param = Param::number(
        "waist",
        "Waist",
        "On a plane, the field's 1/e radius at the focus. Leave it out for a plane wave.",
    )
    .range(1e-9, 1e12)
    .unit("length")
    .live();
    pub const FOCUS: Param =
        Param::number("focus", "Focus", "Where the beam is narrowest.").per_axis().default("0").unit("length").live();
    pub const SECTION: Section = Section::list(
        "laser",
        "Laser",
        MOST,
        &[common::NAME, SIDE, AMPLITUDE, WAVELENGTH, POLARIZATION, DURATION, DELAY, WAIST, FOCUS],
    )
    .handles(&[Handle::Place(FOCUS.key), Handle::Ring(WAIST.key)])
    .tools(&[
        Tool::new("laser", "Laser", Icon::Beam, "amplitude = 0.3, wavelength = '=16*h'").axes(1, 1),
        Tool::new("laser", "Laser", Icon::Beam, "amplitude = 0.3, wavelength = '=16*h', waist = '=L/6'").axes(2, 2),
    ]);
}

pub mod phase_space {
    use super::*;

    /// In the order of `shaders/pic/read_particles.wgsl`.
    pub const COORDINATES: &[Choice] = &[
        ("x", "x"),
        ("y", "y"),
        ("px", "Momentum px / mc"),
        ("py", "Momentum py / mc"),
        ("pz", "Momentum pz / mc"),
        ("vx", "Velocity vx / c"),
        ("vy", "Velocity vy / c"),
        ("vz", "Velocity vz / c"),
    ];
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
        &[
            ("ex", "Ex"),
            ("ey", "Ey"),
            ("ez", "Ez"),
            ("bx", "Bx"),
            ("by", "By"),
            ("bz", "Bz"),
            ("jx", "Jx"),
            ("jy", "Jy"),
            ("jz", "Jz"),
            ("rho", "Charge density"),
        ],
        "What is recorded; on a plane, its mean over y.",
    )
    .default("'ex'")
    .live()
    .incidental();
    pub const WAVE_NUMBERS: Param =
        Param::number("wave_numbers", "Wave numbers", "The range of k to show.").arity(Arity::Exactly(2)).display();
    pub const FREQUENCY: Param =
        Param::number("frequency", "Highest frequency", "The highest ω to show.").positive().display();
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
