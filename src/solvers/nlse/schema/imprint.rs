//! The keys of `[[imprint]]`, and of `[[button]]`, which imprints on a running state.

use super::super::tools;
use crate::scene::common::NAME;
use crate::scene::{Arity, Handle, Param, Section, Word, words};

const ADDED: &[&str] = &["packet", "bright_soliton"];
const CARVED: &[&str] = &["dark_soliton", "vortex", "vortex_pair", "vortex_ring", "vortex_gas"];

words! {
    pub enum ImprintKind {
        Packet = "packet" => "Wave packet",
        BrightSoliton = "bright_soliton" => "Bright soliton",
        DarkSoliton = "dark_soliton" => "Dark soliton",
        Vortex = "vortex" => "Vortex or vortex line",
        VortexPair = "vortex_pair" => "Vortex pair",
        VortexRing = "vortex_ring" => "Vortex ring",
        VortexGas = "vortex_gas" => "Random vortices",
    }
}
pub const KIND: Param = Param::choice(
    "kind",
    "Kind",
    ImprintKind::CHOICES,
    "Packets and bright solitons are added to ψ. The others are then carved out of it.",
)
.required();
pub const CENTER: Param = Param::number("center", "Centre", "Where it goes.").per_axis().default("0").unit("length");
pub const DIRECTION: Param =
    Param::number("direction", "Direction", "Across a soliton, along a vortex line, or where a pair or ring heads.")
        .per_axis()
        .default("[1, 0, 0]")
        .only("kind", &["bright_soliton", "dark_soliton", "vortex", "vortex_pair", "vortex_ring"]);
pub const WIDTH: Param = Param::number("width", "Width", "The w of exp(−x²/2w²), or of sech(x/w).")
    .per_axis()
    .spreads()
    .range(1e-9, 1e12)
    .default("1")
    .unit("length")
    .only("kind", ADDED);
pub const AMPLITUDE: Param = Param::number(
    "amplitude",
    "Amplitude",
    "The peak of |ψ|. By default a packet has norm 1, and a soliton the height that balances its width.",
)
.range(0.0, 1e6)
.only("kind", ADDED);
pub const WAVE_VECTOR: Param =
    Param::number("wave_vector", "Wave vector", "It moves at 2a times this, whatever the gauge.")
        .per_axis()
        .default("0")
        .unit("1/length")
        .only("kind", ADDED);
pub const PHASE: Param =
    Param::number("phase", "Phase", "At its centre.").default("0").unit("degrees").only("kind", ADDED);
pub const SPIN: Param = Param::number(
    "spin",
    "Spin",
    "With two components, its polar angle and azimuth: 0 is all in the first, and 180 all in the second.",
)
.arity(Arity::Exactly(2))
.default("[0, 0]")
.unit("degrees")
.only("kind", ADDED);
pub const COMPONENT: Param = Param::integer("component", "Component", "Which of two it is carved out of.")
    .range(1.0, 2.0)
    .default("1")
    .only("kind", CARVED);
pub const MACH: Param = Param::number("mach", "Mach number", "Its speed over that of sound. At 0 it is black.")
    .range(-1.0, 1.0)
    .default("0")
    .only("kind", &["dark_soliton"]);
pub const CHARGE: Param = Param::integer("charge", "Charge", "Turns of phase round it; positive flows anticlockwise.")
    .range(-16.0, 16.0)
    .default("1")
    .only("kind", &["vortex"]);
pub const RADIUS: Param = Param::number("radius", "Radius", "For a pair, half the distance between the cores.")
    .at_least(0.0)
    .default("4")
    .unit("length")
    .only("kind", &["vortex_pair", "vortex_ring"]);
pub const PAIRS: Param = Param::integer("pairs", "Pairs", "How many vortices of each sign.")
    .range(0.0, 200.0)
    .default("8")
    .only("kind", &["vortex_gas"]);
pub const SEED: Param =
    Param::integer("seed", "Seed", "Chooses their places.").range(0.0, 4e9).default("1").only("kind", &["vortex_gas"]);
pub const HEALING_LENGTH: Param =
    Param::number("healing_length", "Healing length", "Sizes the core. By default √(a/|s|n) at the peak density n.")
        .at_least(1e-12)
        .unit("length")
        .only("kind", CARVED);

pub const LABEL: Param = Param::text("label", "Label", "What the button says.").required().display();
pub const PRESSES: Param = Param::integer("presses", "Presses", "Raising this imprints once on the running state.")
    .at_least(0.0)
    .default("0")
    .live()
    .incidental();

const HANDLES: &[Handle] = &[
    Handle::Place(CENTER.key),
    Handle::When(
        KIND.key,
        &["bright_soliton", "dark_soliton", "vortex_pair", "vortex_ring"],
        &Handle::Heading(DIRECTION.key),
    ),
    Handle::InSpace(&Handle::When(KIND.key, &["vortex"], &Handle::Heading(DIRECTION.key))),
    Handle::When(KIND.key, &["bright_soliton", "dark_soliton"], &Handle::Front),
    Handle::Ring(RADIUS.key),
    Handle::Sides(WIDTH.key, 1.0),
    Handle::Arrow(WAVE_VECTOR.key, "0.5/h"),
];

macro_rules! sections {
    ($($key:ident),*) => {
        pub const IMPRINTS: Section = Section::list("imprint", "Imprint", 64, &[NAME, $($key),*])
            .handles(HANDLES)
            .tools(tools::IMPRINTS)
            .grows_live();
        pub const BUTTONS: Section =
            Section::list("button", "Button", 8, &[NAME, LABEL, $($key.live(),)* PRESSES]).tools(tools::BUTTONS);
    };
}

sections!(
    KIND,
    CENTER,
    DIRECTION,
    WIDTH,
    AMPLITUDE,
    WAVE_VECTOR,
    PHASE,
    SPIN,
    COMPONENT,
    MACH,
    CHARGE,
    RADIUS,
    PAIRS,
    SEED,
    HEALING_LENGTH
);
