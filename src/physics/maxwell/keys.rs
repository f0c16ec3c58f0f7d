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
    pub const VOLTAGE: Param =
        Param::number("voltage", "Voltage", "Makes it a conductor that is held at this potential. Any other floats.")
            .range(-1e9, 1e9)
            .unit("voltage")
            .live();
    pub const CURRENT: Param = Param::number(
        "current",
        "Current",
        "A steady current, spread over its cross-section: along its own z, or round a coil's x. Each copy carries it.",
    )
    .range(-1e9, 1e9)
    .unit("current")
    .live();
    pub const MAGNETIZATION: Param = Param::number(
        "magnetization",
        "Magnetisation",
        "B = μH + μ₀M. Two or three numbers, which turn with the object.",
    )
    .arity(Arity::Any)
    .range(-1e9, 1e9)
    .unit("field strength")
    .live();
    pub const KERR: Param =
        Param::formula("kerr", "Kerr coefficient", "D = (ε + kerr |E|²) E, in the solver's units.").default("0").live();
    pub const CHI2: Param =
        Param::formula("chi2", "Second order", "Each component of D gains chi2 times the square of that of E.")
            .default("0")
            .live();
    /// In the order of `Material`'s fields.
    pub const PROPERTIES: [&Param; 7] =
        [&EPSILON, &MU, &CONDUCTIVITY, &PLASMA_FREQUENCY, &COLLISION_RATE, &KERR, &CHI2];

    words! {
        pub enum Substance {
            Bk7 = "bk7" => "Crown glass, BK7",
            Silica = "silica" => "Fused silica",
            Water = "water" => "Water",
            Diamond = "diamond" => "Diamond",
            Calcite = "calcite" => "Calcite",
            Silicon = "silicon" => "Silicon",
            Silver = "silver" => "Silver",
            Gold = "gold" => "Gold",
        }
    }
    pub const MATERIAL: Param = Param::choice(
        "material",
        "Material",
        Substance::CHOICES,
        "A real material with its dispersion, in place of `index` or `epsilon`. It needs a scale.",
    )
    .live();

    pub mod pole {
        use super::Param;

        pub const FREQUENCY: Param =
            Param::number("frequency", "Frequency", "f₀.").positive().unit("cycles per unit time").required().live();
        pub const STRENGTH: Param = Param::number("strength", "Strength", "What it adds to ε at low frequencies.")
            .range(0.0, 1e12)
            .required()
            .live();
        pub const DAMPING: Param = Param::number("damping", "Damping", "The line's full width at half its height.")
            .at_least(0.0)
            .default("0")
            .unit("cycles per unit time")
            .live();
    }
    pub const POLES: Param = Param::new(
        "poles",
        "Lorentz poles",
        Kind::Table(&[pole::FREQUENCY, pole::STRENGTH, pole::DAMPING]),
        "Each adds strength f₀²/(f₀² − f² − i damping f) to ε.",
    )
    .arity(Arity::Any)
    .live();

    pub mod crystal {
        use super::{Arity, Param};

        pub const EPSILON: Param =
            Param::number("epsilon", "Permittivity", "Along the axis. By default it is as across it.")
                .range(1e-6, 1e12)
                .live();
        pub const CONDUCTIVITY: Param =
            Param::number("conductivity", "Conductivity", "Along the axis, which makes a polariser.")
                .range(0.0, 1e12)
                .unit("conductivity")
                .live();
        pub const AXIS: Param = Param::number("axis", "Optic axis", "It turns with the object.")
            .arity(Arity::Exactly(3))
            .default("[0, 0, 1]")
            .live();
    }
    pub const CRYSTAL: Param = Param::new(
        "crystal",
        "Crystal",
        Kind::Table(&[crystal::EPSILON, crystal::CONDUCTIVITY, crystal::AXIS]),
        "Makes it uniaxial. The object's own values then hold across the axis.",
    )
    .live();

    #[rustfmt::skip]
    const PARAMS: &[Param] = with_shape![
        MATERIAL, INDEX, EPSILON, MU, CONDUCTIVITY, PLASMA_FREQUENCY, COLLISION_RATE, POLES, CRYSTAL, KERR, CHI2, CONDUCTOR,
        VOLTAGE, CURRENT, MAGNETIZATION
    ];
    pub const SECTION: Section = Section::list("object", "Object", 256, PARAMS).handles(HANDLES).tools(tools::OBJECTS);
}

pub mod charge {
    use super::*;
    use crate::scene::ANY_UNIT;

    pub const CHARGE: Param =
        Param::number("charge", "Charge", "∇·εE = ρ. In a plane it is that of a unit length along z.")
            .range(-1e12, 1e12)
            .default("1")
            .unit(ANY_UNIT)
            .live();
    pub const CENTER: Param = Param::new(
        "center",
        "Centre",
        Kind::Formula { space: false, time: true },
        "Formulas of `t` move it, slower than light.",
    )
    .per_axis()
    .default("0")
    .unit("length")
    .live();
    pub const RADIUS: Param =
        Param::number("radius", "Radius", "The charge lies within this. By default it is four cells.")
            .positive()
            .unit("length")
            .live();
    /// A handle for its radius would lie where the hand takes hold of it.
    pub const SECTION: Section = Section::list("charge", "Charge", 64, &[NAME, CHARGE, CENTER, RADIUS])
        .tools(tools::CHARGES)
        .handles(&[Handle::Place(CENTER.key)]);
}

pub mod source {
    use super::*;

    pub const MOST: usize = 64;
    const FREE_WAVES: &[&str] = &["plane_wave", "gaussian_beam"];
    const WAVES: &[&str] = &["plane_wave", "gaussian_beam", "mode"];

    words! {
        pub enum Form {
            Point = "point" => "Point",
            Line = "line" => "Line",
            PlaneWave = "plane_wave" => "Plane wave",
            GaussianBeam = "gaussian_beam" => "Gaussian beam",
            Guided = "mode" => "Mode of a waveguide",
        }
    }
    words! {
        pub enum Spectrum { Single = "single" => "One frequency", White = "white" => "White" }
    }

    pub const KIND: Param = Param::choice(
        "kind",
        "Kind",
        Form::CHOICES,
        "Points and lines are currents. The others are launched one way from a sheet through `center`.",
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
    pub const ELLIPTICITY: Param = Param::number("ellipticity", "Ellipticity", "0 is linear, and ±1 circular.")
        .range(-1.0, 1.0)
        .default("0")
        .only("kind", FREE_WAVES)
        .live();
    pub const UNPOLARIZED: Param =
        Param::new("unpolarized", "Unpolarised", Kind::Flag, "Sends two crossed waves that are mutually incoherent.")
            .only("kind", FREE_WAVES)
            .live();
    pub const SIZE: Param = Param::number(
        "size",
        "Extent",
        "For a line, from one end to the other; by default it crosses the box along y. For a plane wave, a box round `center` \
         outside which only scattered light shows. For a mode, the window in which it is found.",
    )
    .per_axis()
    .spreads()
    .unit("length")
    .only("kind", &["line", "plane_wave", "mode"])
    .live();
    pub const ORDER: Param = Param::integer("order", "Order", "0 is the fundamental mode of its polarisation.")
        .range(0.0, 8.0)
        .default("0")
        .only("kind", &["mode"])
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
    pub const SPECTRUM: Param = Param::choice(
        "spectrum",
        "Spectrum",
        Spectrum::CHOICES,
        "White light has the power of one wave of this amplitude. It needs a scale.",
    )
    .default("'single'")
    .live();
    pub const LINES: Param =
        Param::number("lines", "Spectral lines", "Their wavelengths, in place of `frequency`. Each has the amplitude.")
            .arity(Arity::Any)
            .at_least(1e-12)
            .unit("length")
            .live();
    pub const INCOHERENT: Param = Param::new(
        "incoherent",
        "Incoherent",
        Kind::Flag,
        "Its phase drifts against every other source's, so that their intensities add.",
    )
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
        NAME, KIND, CENTER, COMPONENT, POLARIZATION, ELLIPTICITY, UNPOLARIZED, SIZE, DIRECTION, WAIST, FOCUS, ORDER,
        AMPLITUDE, PROFILE, WAVELENGTH, FREQUENCY, SPECTRUM, LINES, INCOHERENT, PHASE, DURATION, REPEAT, RAMP, WAVEFORM,
    ]).tools(tools::SOURCES).handles(&[
        Handle::Place(CENTER.key),
        Handle::Heading(DIRECTION.key),
        Handle::When(KIND.key, &["plane_wave", "mode"], &Handle::Front),
        Handle::Ring(WAIST.key),
        Handle::When(KIND.key, &["line"], &Handle::Span(SIZE.key)),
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
            .default("'left'")
            .live();
    pub const AMPLITUDE: Param =
        Param::number("amplitude", "Amplitude", "The peak a₀ = eE/mωc at the focus, on each axis of polarization.")
            .range(0.0, 1e4)
            .required()
            .live();
    pub const WAVELENGTH: Param =
        Param::number("wavelength", "Wavelength", "In a vacuum.").range(1e-5, 1e12).unit("length").required().live();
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
    .unit("time")
    .live();
    pub const DELAY: Param = Param::number(
        "delay",
        "Delay",
        "When a pulse's peak enters, by default after 4 durations; or when a steady beam starts. For one that is added live, it counts from then.",
    )
    .at_least(0.0)
    .unit("time")
    .live();
    pub const WAIST: Param =
        Param::number("waist", "Waist", "The field's 1/e radius at the focus. Leave it out for a plane wave.")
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
        Tool::new("laser", "Laser", Icon::Beam, "amplitude = 0.3, wavelength = '=16*h', waist = '=L/6'").axes(2, 3),
    ]);
}
