//! The keys of an FDTD scene.

use super::tools;
use crate::scene::common::{self, NAME};
use crate::scene::shape::keys::{HANDLES, with_shape};
use crate::scene::{Arity, Boundary, Handle, Kind, Param, Schema, Section, Word, words};

pub const SCHEMA: Schema = Schema {
    axes: (2, 3),
    sections: &[grid::SECTION, fdtd::SECTION, object::SECTION, source::SECTION, electrons::SECTION, scale::SECTION],
};

pub mod grid {
    use super::*;

    pub const BOUNDARY: Param =
        common::grid::boundary(&[Boundary::Pml.choice(), Boundary::Pec.choice(), Boundary::Periodic.choice()], "'pml'");
    pub const LAYER: Param = Param::integer("layer", "Absorbing layer", "Its thickness. It lies inside the box.")
        .range(2.0, 200.0)
        .default("10")
        .unit("cells")
        .incidental();
    pub const SECTION: Section = Section::table(
        "grid",
        "Grid",
        &[common::grid::SIZE, common::grid::CELLS, BOUNDARY, LAYER, common::grid::ARTEFACT],
    );
}

pub mod fdtd {
    use super::*;

    words! {
        pub enum Polarization {
            Tm = "tm" => "E out of plane",
            Te = "te" => "E in plane",
        }
    }

    pub const POLARIZATION: Param = Param::choice(
        "polarization",
        "Polarisation",
        Polarization::CHOICES,
        "In 2D: `tm` is Ez, Hx, Hy; `te` is Hz, Ex, Ey.",
    )
    .default("'tm'");
    /// In the order of `Component::index`.
    pub const COMPONENTS: &[Param] = &[
        Param::formula("ex", "Ex", "At t = 0."),
        Param::formula("ey", "Ey", "At t = 0."),
        Param::formula("ez", "Ez", "At t = 0."),
        Param::formula("hx", "Hx", "At t = 0."),
        Param::formula("hy", "Hy", "At t = 0."),
        Param::formula("hz", "Hz", "At t = 0."),
    ];
    pub const INITIAL: Param =
        Param::new("initial", "Starting fields", Kind::Table(COMPONENTS), "Any components; the others start at zero.");
    pub const AVERAGE: Param =
        Param::number("average", "Averaging time", "For the intensity. By default 3 periods of the slowest source.")
            .positive()
            .unit("time")
            .live()
            .incidental();
    pub const SPECTRUM: Param = Param::number(
        "spectrum",
        "Spectrum's end",
        "The highest electron energy shown. By default it follows the sources.",
    )
    .positive()
    .unit("mc²")
    .live()
    .incidental();
    pub const SECTION: Section = Section::table("fdtd", "Fields", &[POLARIZATION, INITIAL, AVERAGE, SPECTRUM]);
}

pub mod object {
    use super::*;

    pub const EPSILON: Param = Param::formula("epsilon", "Permittivity", "Relative; above 0.").default("1").live();
    pub const MU: Param = Param::formula("mu", "Permeability", "Relative; above 0.").default("1").live();
    pub const CONDUCTIVITY: Param =
        Param::formula("conductivity", "Conductivity", "J = σE.").default("0").unit("1/time").live();
    pub const PLASMA_FREQUENCY: Param =
        Param::formula("plasma_frequency", "Plasma frequency", "Makes a Drude plasma. Angular.")
            .default("0")
            .unit("1/time")
            .live();
    pub const COLLISION_RATE: Param = Param::formula("collision_rate", "Collision rate", "The Drude plasma's damping.")
        .default("0")
        .unit("1/time")
        .live();
    pub const CONDUCTOR: Param = Param::new(
        "conductor",
        "Perfect conductor",
        Kind::Flag,
        "Mirrors and walls are, unless they are given a material.",
    )
    .live();
    /// In the order of `Material`'s fields.
    pub const PROPERTIES: [&Param; 5] = [&EPSILON, &MU, &CONDUCTIVITY, &PLASMA_FREQUENCY, &COLLISION_RATE];

    const PARAMS: &[Param] = with_shape![EPSILON, MU, CONDUCTIVITY, PLASMA_FREQUENCY, COLLISION_RATE, CONDUCTOR];
    pub const SECTION: Section = Section::list("object", "Object", 256, PARAMS).handles(HANDLES).tools(tools::OBJECTS);
}

pub mod source {
    use super::*;

    pub const MOST: usize = 64;
    const WAVES: &[&str] = &["plane_wave", "gaussian_beam"];

    pub const KIND: Param = Param::choice(
        "kind",
        "Kind",
        &[("point", "Point"), ("line", "Line"), ("plane_wave", "Plane wave"), ("gaussian_beam", "Gaussian beam")],
        "Points and lines are currents. The other two are launched one way from a sheet through `center`.",
    )
    .required()
    .live();
    pub const CENTER: Param =
        Param::number("center", "Centre", "Where it is.").per_axis().default("0").unit("length").live();
    pub const COMPONENT: Param = Param::choice(
        "component",
        "Component",
        &[("ex", "Ex"), ("ey", "Ey"), ("ez", "Ez"), ("hx", "Hx"), ("hy", "Hy"), ("hz", "Hz")],
        "What it drives. By default Ez, or Hz with `te`.",
    )
    .live();
    pub const POLARIZATION: Param =
        Param::number("polarization", "Polarisation", "The direction of the current or of E, in place of `component`.")
            .arity(Arity::Exactly(3))
            .live();
    pub const ELLIPTICITY: Param = Param::number("ellipticity", "Ellipticity", "In 3D: 0 is linear, and ±1 circular.")
        .range(-1.0, 1.0)
        .default("0")
        .only("kind", WAVES)
        .live();
    pub const SIZE: Param =
        Param::number("size", "Extent", "From one end to the other. By default it crosses the box along y.")
            .per_axis()
            .unit("length")
            .only("kind", &["line"])
            .live();
    pub const DIRECTION: Param = Param::number("direction", "Direction", "Which way it travels.")
        .per_axis()
        .default("[1, 0, 0]")
        .only("kind", WAVES)
        .live();
    pub const WAIST: Param = Param::number("waist", "Waist", "The radius at the focus, where the field falls to 1/e.")
        .positive()
        .default("2")
        .unit("length")
        .only("kind", &["gaussian_beam"])
        .live();
    pub const FOCUS: Param = Param::number("focus", "Focus", "How far ahead of `center` the waist lies.")
        .default("0")
        .unit("length")
        .only("kind", &["gaussian_beam"])
        .live();
    pub const AMPLITUDE: Param = Param::number(
        "amplitude",
        "Amplitude",
        "A wave's peak E, for a beam at its focus; a point's current; half a line's current density, which in 2D is the field sent each way.",
    ).range(-1e9, 1e9).default("1").live();
    pub const PROFILE: Param =
        Param::formula("profile", "Profile", "Multiplies the amplitude. A factor exp(iθ) delays the phase by θ.")
            .default("1")
            .live();
    pub const FREQUENCY: Param = Param::number("frequency", "Frequency", "The phase stays continuous as it changes.")
        .positive()
        .default("1")
        .unit("cycles per unit time")
        .live();
    pub const PHASE: Param =
        Param::number("phase", "Phase", "Added to the sine's argument.").default("0").unit("degrees").live();
    pub const DURATION: Param = Param::number(
        "duration",
        "Pulse duration",
        "The envelope is exp(−((t − 4 duration) / duration)²). Steady if left out.",
    )
    .positive()
    .unit("time")
    .live();
    pub const REPEAT: Param = Param::number("repeat", "Repeat every", "Sends the pulse again; at least 8 durations.")
        .positive()
        .unit("time")
        .live();
    pub const RAMP: Param = Param::number("ramp", "Ramp", "How long a steady source takes to reach full strength.")
        .at_least(0.0)
        .default("3")
        .unit("periods")
        .live();
    pub const WAVEFORM: Param = Param::new(
        "waveform",
        "Waveform",
        Kind::Formula { space: false, time: true },
        "Takes the place of the sine and its envelope.",
    )
    .live();

    #[rustfmt::skip]
    pub const SECTION: Section = Section::list("source", "Source", MOST, &[
        NAME, KIND, CENTER, COMPONENT, POLARIZATION, ELLIPTICITY, SIZE, DIRECTION, WAIST, FOCUS,
        AMPLITUDE, PROFILE, FREQUENCY, PHASE, DURATION, REPEAT, RAMP, WAVEFORM,
    ]).tools(tools::SOURCES).handles(&[
        Handle::Place(CENTER.key),
        Handle::Heading(DIRECTION.key),
        Handle::When(KIND.key, &["plane_wave"], &Handle::Front),
        Handle::Ring(WAIST.key),
        Handle::Span(SIZE.key),
    ]);
}

pub mod electrons {
    use super::*;

    pub const NAME: Param = Param::text("name", "Name", "Names their arrays in the snapshot.").default("'electrons'");
    pub const COUNT: Param = Param::integer("count", "Count", "How many.").range(1.0, 5e7).default("1000").incidental();
    pub const CENTER: Param =
        Param::number("center", "Centre", "Of the box that they fill.").per_axis().default("0").unit("length");
    pub const SIZE: Param = Param::number("size", "Size", "That box's sides.")
        .per_axis()
        .spreads()
        .at_least(0.0)
        .default("0")
        .unit("length");
    pub const MOMENTUM: Param = Param::number("momentum", "Momentum", "u = γv at t = 0.")
        .arity(Arity::Exactly(3))
        .range(-1e6, 1e6)
        .default("0")
        .unit("mc");
    pub const THERMAL: Param = Param::number("thermal", "Thermal spread", "The deviation of u.")
        .arity(Arity::Exactly(3))
        .spreads()
        .range(0.0, 1e6)
        .default("0")
        .unit("mc");
    pub const EDGES: Param = Param::choice(
        "edges",
        "At edges",
        &[("absorb", "Absorbed"), ("reflect", "Reflected")],
        "At walls and absorbing layers. They cross periodic edges.",
    )
    .default("'absorb'");
    pub const OBJECTS: Param = Param::choice(
        "objects",
        "At objects",
        &[("absorb", "Absorbed"), ("reflect", "Reflected"), ("pass", "Pass through")],
        "What an object does to them.",
    )
    .default("'absorb'");
    /// A change launches that bunch afresh, into the fields as they are.
    #[rustfmt::skip]
    pub const SECTION: Section = Section::list("electrons", "Electrons", 16, &[
        NAME.live(), COUNT.live(), CENTER.live(), SIZE.live(), MOMENTUM.live(), THERMAL.live(), EDGES.live(),
        OBJECTS.live(),
    ]).tools(tools::ELECTRONS).handles(&[
        Handle::Place(CENTER.key),
        Handle::Sides(SIZE.key, 0.5),
        Handle::Arrow(MOMENTUM.key, "1"),
    ]);
}

pub mod scale {
    use super::*;

    pub const LENGTH: Param = Param::number(
        "length",
        "Unit of length",
        "Makes the picture and plots read in SI. Keys and files keep the solver's units.",
    )
    .range(1e-12, 1e6)
    .unit("m")
    .display();
    pub const SECTION: Section = Section::table("scale", "SI scale", &[LENGTH]);
}
