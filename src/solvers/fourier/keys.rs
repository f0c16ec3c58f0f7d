//! The keys of a `[[monitor]]`.

use crate::scene::{Arity, Handle, Icon, Param, Section, Tool, Word, words};

words! {
    pub enum Reads {
        Flux = "flux" => "Flux",
        Transmission = "transmission" => "Transmission",
        Reflection = "reflection" => "Reflection",
        Scattering = "scattering" => "Scattering",
        FarField = "far_field" => "Far field",
        Force = "force" => "Force",
    }
}
words! {
    pub enum Plot {
        Linear = "linear" => "Against frequency or angle",
        Log = "log" => "The same, log scale",
        Wavelength = "wavelength" => "Against wavelength",
        Hidden = "none" => "Hidden",
    }
}

impl Reads {
    pub fn label(self) -> &'static str {
        Self::CHOICES[self as usize].1
    }
}

/// A monitor leaves the light as it is, so no theory but its own hangs on it.
const fn sums(param: Param) -> Param {
    param.live().incidental()
}

pub const NAME: Param =
    Param::text("name", "Name", "Names `monitors/NAME.csv`, and is what measures and curves call it.")
        .required()
        .display();
pub const LABEL: Param = Param::text("label", "Label", "Names its curve on screen.").display();
pub const KIND: Param = sums(Param::choice("kind", "Kind", Reads::CHOICES, "What it gives.").required());
pub const CENTER: Param = sums(Param::number("center", "Centre", "Its middle.").per_axis().default("0").unit("length"));
pub const SIZE: Param = sums(
    Param::number(
        "size",
        "Size",
        "With one zero, a line or plane that faces along that axis; with none, a closed box.",
    )
    .per_axis()
    .spreads()
    .at_least(0.0)
    .unit("length")
    .required(),
);
pub const FREQUENCIES: Param = sums(
    Param::number("frequencies", "Frequencies", "The lowest and the highest. By default they follow the sources.")
        .arity(Arity::Exactly(2))
        .spreads()
        .at_least(0.0)
        .unit("cycles per unit time"),
);
pub const COUNT: Param = sums(
    Param::integer("count", "Count", "How many frequencies, evenly spaced, ends included.")
        .range(1.0, 4000.0)
        .default("101"),
);
pub const DIRECTION: Param = sums(
    Param::number("direction", "Direction", "The component of the force that it gives.")
        .per_axis()
        .default("[1, 0, 0]")
        .only("kind", &["force"]),
);
pub const TOWARD: Param = sums(
    Param::number("toward", "Toward", "The angle is counted from +x toward this direction.")
        .per_axis()
        .default("[0, 1, 0]")
        .only("kind", &["far_field"]),
);
pub const PLOT: Param =
    Param::choice("plot", "Plot", Plot::CHOICES, "By default a spectrum against frequency, or a polar plot.").display();

const TOOLS: &[Tool] = &[
    Tool::new("spectrum", "Spectrometer", Icon::Spectrum, "kind = 'flux', size = [0, '=L/3', '=L/3']"),
    Tool::new("pattern", "Far field", Icon::Lobes, "kind = 'far_field', size = '=L/3'").axes(2, 3),
];

pub const SECTION: Section = Section::list(
    "monitor",
    "Monitor",
    16,
    &[NAME, LABEL, KIND, CENTER, SIZE, FREQUENCIES, COUNT, DIRECTION, TOWARD, PLOT],
)
.tools(TOOLS)
.handles(&[Handle::Place(CENTER.key), Handle::Sides(SIZE.key, 0.5)]);
