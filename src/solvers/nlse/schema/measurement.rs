//! The keys of `[[detector]]` and `[[measurement]]`.

use super::super::tools;
use crate::scene::{ANY_UNIT, Arity, Handle, Kind, Param, Section, Word, words};

pub const MOST_BINS: u32 = 256;

pub const NAME: Param =
    Param::text("name", "Name", "That of its histogram. Its other quantities start with it.").required().live();
pub const SEED: Param =
    Param::integer("seed", "Seed", "Chooses the outcomes.").range(0.0, 4e9).default("1").live().incidental();
pub const BINS: Param = Param::integer("bins", "Bins", "Of its histogram, if what it finds is continuous.")
    .range(1.0, MOST_BINS as f64)
    .default("48")
    .live()
    .incidental();
pub const RANGE: Param = Param::number("range", "Range", "What those bins cover. By default, all that can be found.")
    .arity(Arity::Exactly(2))
    .unit(ANY_UNIT)
    .live()
    .incidental();
pub const HIDDEN: Param = Param::new("hidden", "Hidden", Kind::Flag, "Leaves its histogram off the board.").display();

words! {
    pub enum Source {
        Screen = "screen" => "The flux through a screen",
        Density = "density" => "The density",
    }
}
pub const KIND: Param =
    Param::choice("kind", "Draws from", Source::CHOICES, "Each detection is of another copy, so ψ goes on as it was.")
        .required()
        .live();
const fn end(key: &'static str, label: &'static str, help: &'static str) -> Param {
    Param::number(key, label, help).per_axis().unit("length").only("kind", &["screen"]).required().live()
}
pub const FROM: Param = end("from", "From", "One end of the screen. In 3D, a corner of a rectangle across an axis.");
pub const TO: Param = end("to", "To", "The other end, or the opposite corner.");
pub const PARTICLES: Param =
    Param::number("particles", "Particles", "The detections that a norm of 1 makes by passing through.")
        .range(0.0, 1e7)
        .default("2000")
        .only("kind", &["screen"])
        .live();
pub const RATE: Param = Param::number("rate", "Rate", "Detections in a unit of time.")
    .at_least(0.0)
    .default("100")
    .unit("1/time")
    .only("kind", &["density"])
    .live();

pub const DETECTORS: Section =
    Section::list("detector", "Detector", 8, &[NAME, KIND, FROM, TO, PARTICLES, RATE, BINS, RANGE, SEED, HIDDEN])
        .handles(&[Handle::Ends(FROM.key, TO.key)])
        .tools(tools::DETECTORS);

words! {
    pub enum Observable {
        Position = "position" => "Position",
        Momentum = "momentum" => "Momentum",
        Energy = "energy" => "Energy",
        Spin = "spin" => "Spin",
    }
}
pub const OBSERVABLE: Param = Param::choice(
    "observable",
    "Observable",
    Observable::CHOICES,
    "Energy needs `nlse.eigenstates`, and spin needs `[nlse.second]`.",
)
.required()
.live();
pub const LABEL: Param = Param::text("label", "Label", "What its button says.").display();
pub const RESOLUTION: Param = Param::number(
    "resolution",
    "Resolution",
    "The standard deviation of its error: a length, by default three cells, or a wave number, by default 12 over the box.",
)
.positive()
.unit(ANY_UNIT)
.only("observable", &["position", "momentum"])
.live();
pub const AXIS: Param =
    Param::number("axis", "Axis", "The polar angle and the azimuth along which the spin is measured.")
        .arity(Arity::Exactly(2))
        .default("[0, 0]")
        .unit("degrees")
        .only("observable", &["spin"])
        .live();
pub const AT: Param =
    Param::number("at", "At", "When it first measures by itself. By default `every`, or with `reset` half of that.")
        .positive()
        .unit("time")
        .live();
pub const EVERY: Param =
    Param::number("every", "Every", "The time after which it measures again.").positive().unit("time").live();
pub const RESET: Param = Param::new(
    "reset",
    "Prepare afresh",
    Kind::Flag,
    "Puts the starting state back at each multiple of `every`, and before each press, so that the trials are alike.",
)
.live();
pub const PRESSES: Param =
    Param::integer("presses", "Presses", "Raising this measures once.").at_least(0.0).default("0").live().incidental();

pub const MEASUREMENTS: Section = Section::list(
    "measurement",
    "Measurement",
    8,
    &[NAME, OBSERVABLE, LABEL, RESOLUTION, AXIS, AT, EVERY, RESET, BINS, RANGE, SEED, HIDDEN, PRESSES],
)
.tools(tools::MEASUREMENTS);
