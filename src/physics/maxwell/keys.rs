//! The keys of edges, objects and sources, for any solver that has them.

use super::tools;
use super::yee::Component;
use crate::scene::common::NAME;
use crate::scene::shape::keys::{HANDLES, with_shape};
use crate::scene::{Arity, Handle, Icon, Kind, Param, Section, Tool, Word, words};

pub const LAYER: Param = Param::integer("layer", "Absorbing layer", "Its thickness. It lies inside the box.")
    .range(2.0, 200.0)
    .default("10")
    .unit("cells")
    .incidental();

pub mod object {
    use super::*;

    pub const EPSILON: Param = Param::formula("epsilon", "Permittivity", "Relative; above 0.").default("1").live();
    pub const INDEX: Param =
        Param::formula("index", "Refractive index", "In place of `epsilon`, which is then its square.").live();
    pub const MU: Param = Param::formula("mu", "Permeability", "Relative; above 0.").default("1").live();
    pub const CONDUCTIVITY: Param =
        Param::formula("conductivity", "Conductivity", "J = σE.").default("0").unit("conductivity").live();
    pub const PLASMA_FREQUENCY: Param =
        Param::formula("plasma_frequency", "Plasma frequency", "Makes a Drude plasma. Angular.")
            .default("0")
            .unit("radians/time")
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

    const PARAMS: &[Param] = with_shape![INDEX, EPSILON, MU, CONDUCTIVITY, PLASMA_FREQUENCY, COLLISION_RATE, CONDUCTOR];
    pub const SECTION: Section = Section::list("object", "Object", 256, PARAMS).handles(HANDLES).tools(tools::OBJECTS);
}

pub mod source {
    use super::*;

    pub const MOST: usize = 64;
    const WAVES: &[&str] = &["plane_wave", "gaussian_beam"];

    words! {
        pub enum Form {
            Point = "point" => "Point",
            Line = "line" => "Line",
            PlaneWave = "plane_wave" => "Plane wave",
            GaussianBeam = "gaussian_beam" => "Gaussian beam",
        }
    }

    pub const KIND: Param = Param::choice(
        "kind",
        "Kind",
        Form::CHOICES,
        "Points and lines are currents. The other two are launched one way from a sheet through `center`.",
    )
    .required()
    .live();
    pub const CENTER: Param =
        Param::number("center", "Centre", "Where it is.").per_axis().default("0").unit("length").live();
    pub const COMPONENT: Param = Param::choice(
        "component",
        "Component",
        Component::CHOICES,
        "What it drives. By default $E_z$, or $H_z$ with `te`.",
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
    ).range(-1e9, 1e9).default("1").unit("electric field").live();
    pub const PROFILE: Param =
        Param::formula("profile", "Profile", "Multiplies the amplitude. A factor exp(iθ) delays the phase by θ.")
            .default("1")
            .live();
    pub const FREQUENCY: Param = Param::number("frequency", "Frequency", "The phase stays continuous as it changes.")
        .positive()
        .default("1")
        .unit("cycles per unit time")
        .live();
    pub const WAVELENGTH: Param = Param::number("wavelength", "Wavelength", "In a vacuum, in place of `frequency`.")
        .at_least(1e-12)
        .unit("length")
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
        AMPLITUDE, PROFILE, WAVELENGTH, FREQUENCY, PHASE, DURATION, REPEAT, RAMP, WAVEFORM,
    ]).tools(tools::SOURCES).handles(&[
        Handle::Place(CENTER.key),
        Handle::Heading(DIRECTION.key),
        Handle::When(KIND.key, &["plane_wave"], &Handle::Front),
        Handle::Ring(WAIST.key),
        Handle::Span(SIZE.key),
    ]);
}

pub mod laser {
    use super::*;

    pub const MOST: usize = 4;

    words! {
        pub enum Side { Left = "left" => "Left", Right = "right" => "Right" }
    }
    words! {
        pub enum Polarization { Y = "y" => "Along y", Z = "z" => "Along z", Circular = "circular" => "Circular" }
    }

    pub const SIDE: Param =
        Param::choice("side", "Side", Side::CHOICES, "The end of x through which it enters, which must be open.")
            .default("'left'");
    pub const AMPLITUDE: Param =
        Param::number("amplitude", "Amplitude", "The peak a₀ = eE/mωc at the focus, on each axis of polarization.")
            .range(0.0, 1e4)
            .required()
            .live();
    pub const WAVELENGTH: Param =
        Param::number("wavelength", "Wavelength", "In a vacuum.").range(1e-5, 1e12).unit("length").required();
    pub const POLARIZATION: Param =
        Param::choice("polarization", "Polarization", Polarization::CHOICES, "The direction of the electric field.")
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
        &[NAME, SIDE, AMPLITUDE, WAVELENGTH, POLARIZATION, DURATION, DELAY, WAIST, FOCUS],
    )
    .handles(&[Handle::Place(FOCUS.key), Handle::Ring(WAIST.key)])
    .tools(&[
        Tool::new("laser", "Laser", Icon::Beam, "amplitude = 0.3, wavelength = '=16*h'").axes(1, 1),
        Tool::new("laser", "Laser", Icon::Beam, "amplitude = 0.3, wavelength = '=16*h', waist = '=L/6'").axes(2, 2),
    ]);
}
