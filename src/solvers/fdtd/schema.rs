//! The keys of an FDTD scene.

use super::meter::keys as meter;
use crate::physics::maxwell::keys::{LAYER, charge, object, source};
use crate::physics::particles::Encounter;
use crate::scene::{Arity, Boundary, Handle, Icon, Kind, Param, Scaling, Schema, Section, Tool, Word, words};
use crate::scene::{common, scale};
use crate::solvers::fourier::keys as monitor;

pub const SCHEMA: Schema = Schema {
    axes: (2, 3),
    sections: &[
        grid::SECTION,
        fdtd::SECTION,
        object::SECTION,
        source::SECTION,
        charge::SECTION,
        monitor::SECTION,
        meter::SECTION,
        electrons::SECTION,
        scale::OF_LIGHT,
    ],
    scaling: Scaling::Light,
};

pub mod grid {
    use super::*;

    pub const BOUNDARY: Param =
        common::grid::boundary(&[Boundary::Pml.choice(), Boundary::Pec.choice(), Boundary::Periodic.choice()], "'pml'");
    pub const SECTION: Section = Section::table(
        "grid",
        "Grid",
        &[common::grid::SIZE, common::grid::CELLS, BOUNDARY, LAYER, common::grid::ARTEFACT],
    );
}

pub mod fdtd {
    use super::*;

    words! {
        pub enum Polarization { Tm = "tm" => "E out of plane", Te = "te" => "E in plane", Both = "both" => "Both" }
    }

    pub const POLARIZATION: Param = Param::choice(
        "polarization",
        "Polarisation",
        Polarization::CHOICES,
        "In 2D: `tm` is $E_z$, $H_x$, $H_y$; `te` is $H_z$, $E_x$, $E_y$; `both` has all six. Charges and steady currents add what they need.",
    )
    .default("'tm'");
    /// In the order of `Component::index`.
    pub const COMPONENTS: &[Param] = &[
        Param::formula("ex", "$E_x$", "At t = 0.").unit("electric field"),
        Param::formula("ey", "$E_y$", "At t = 0.").unit("electric field"),
        Param::formula("ez", "$E_z$", "At t = 0.").unit("electric field"),
        Param::formula("hx", "$H_x$", "At t = 0.").unit("field strength"),
        Param::formula("hy", "$H_y$", "At t = 0.").unit("field strength"),
        Param::formula("hz", "$H_z$", "At t = 0.").unit("field strength"),
    ];
    pub const INITIAL: Param =
        Param::new("initial", "Starting fields", Kind::Table(COMPONENTS), "Any components; the others start at zero.");
    pub const STATIC: Param = Param::new(
        "static",
        "Static",
        Kind::Flag,
        "Solves for the steady fields at every change, in place of stepping.",
    )
    .incidental();
    pub const APPLIED_E: Param = Param::number("e", "Electric field", "Far from all matter.")
        .per_axis()
        .range(-1e9, 1e9)
        .unit("electric field")
        .live();
    pub const APPLIED_B: Param = Param::number("b", "Magnetic field", "Far from all matter.")
        .per_axis()
        .range(-1e9, 1e9)
        .unit("magnetic field")
        .live();
    pub const APPLIED: Param = Param::new(
        "applied",
        "Applied fields",
        Kind::Table(&[APPLIED_E, APPLIED_B]),
        "Steady, uniform fields whose sources lie far outside the box.",
    )
    .live();
    pub const AVERAGE: Param = Param::number(
        "average",
        "Averaging time",
        "For the intensity, amplitude and phase. By default 3 periods of the slowest source, or of the slowest beat.",
    )
    .positive()
    .unit("time")
    .live()
    .incidental();
    pub const FREQUENCY: Param = Param::number(
        "frequency",
        "Tuned frequency",
        "At which amplitude and phase are taken. By default the first source's.",
    )
    .positive()
    .unit("cycles per unit time")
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
    pub const SECTION: Section =
        Section::table("fdtd", "Fields", &[POLARIZATION, STATIC, APPLIED, INITIAL, AVERAGE, FREQUENCY, SPECTRUM]);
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
        Encounter::CHOICES.split_at(Encounter::Pass as usize).0,
        "At walls and absorbing layers. They cross periodic edges.",
    )
    .default("'absorb'");
    pub const OBJECTS: Param =
        Param::choice("objects", "At objects", Encounter::CHOICES, "What an object does to them.").default("'absorb'");
    const TOOLS: &[Tool] = &[Tool::new("electrons", "Electrons", Icon::Negative, "count = 300, size = '=L/8'")];
    /// A change launches that bunch afresh, into the fields as they are.
    #[rustfmt::skip]
    pub const SECTION: Section = Section::list("electrons", "Electrons", 16, &[
        NAME.live(), COUNT.live(), CENTER.live(), SIZE.live(), MOMENTUM.live(), THERMAL.live(), EDGES.live(),
        OBJECTS.live(),
    ]).tools(TOOLS).handles(&[
        Handle::Place(CENTER.key),
        Handle::Sides(SIZE.key, 0.5),
        Handle::Arrow(MOMENTUM.key, "1"),
    ]);
}
