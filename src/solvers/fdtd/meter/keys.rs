//! The keys of a `[[meter]]`.

use crate::scene::{ANY_UNIT, Handle, Icon, Kind, Param, Section, Tool, Word, words};

words! {
    pub enum Instrument {
        Gauss = "gauss" => "Gaussian surface",
        Ampere = "ampere" => "Ampèrian loop",
        Faraday = "faraday" => "Faraday loop",
        Voltmeter = "voltmeter" => "Voltmeter",
        TestCharge = "test_charge" => "Test charge",
    }
}
words! {
    pub enum Normal { X = "x" => "x", Y = "y" => "y", Z = "z" => "z" }
}

const fn point(key: &'static str, label: &'static str, kinds: &'static [&'static str], help: &'static str) -> Param {
    Param::number(key, label, help).per_axis().unit("length").only("kind", kinds).display()
}

pub const NAME: Param =
    Param::text("name", "Name", "Names its readings, which measures use as they do probes.").required().display();
pub const KIND: Param = Param::choice("kind", "Kind", Instrument::CHOICES, "What it reads.").required().display();
pub const CENTER: Param =
    point("center", "Centre", &["gauss", "ampere", "faraday", "test_charge"], "Where it is.").default("0");
pub const RADIUS: Param = Param::number("radius", "Radius", "Of the circle or sphere.")
    .positive()
    .default("1")
    .unit("length")
    .only("kind", &["gauss", "ampere", "faraday"])
    .display();
pub const NORMAL: Param =
    Param::choice("normal", "Normal", Normal::CHOICES, "In 3D, the axis that the loop runs round.")
        .default("'z'")
        .only("kind", &["ampere", "faraday"])
        .display();
pub const FROM: Param = point("from", "Black lead", &["voltmeter"], "The point that counts as zero.").required();
pub const TO: Param = point("to", "Red lead", &["voltmeter"], "The point whose voltage is read.").required();
pub const CHARGE: Param = Param::number("charge", "Charge", "It feels the field, and makes none.")
    .default("1")
    .unit(ANY_UNIT)
    .only("kind", &["test_charge"])
    .display();
pub const PLOT: Param = Param::new("plot", "Plot", Kind::Flag, "Plots its readings against time.").display();

const TOOLS: &[Tool] = &[
    Tool::new("gauss", "Gaussian surface", Icon::Gauss, "kind = 'gauss', radius = '=L/8'"),
    Tool::new("ampere", "Ampèrian loop", Icon::Ampere, "kind = 'ampere', radius = '=L/8'"),
    Tool::new("faraday", "Faraday loop", Icon::Faraday, "kind = 'faraday', radius = '=L/8'"),
    Tool::new("voltmeter", "Voltmeter", Icon::Voltmeter, "kind = 'voltmeter', from = [0, 0, 0], to = [0, 0, 0]"),
    Tool::new("test", "Test charge", Icon::Force, "kind = 'test_charge', charge = '=charge/100'"),
];

pub const SECTION: Section =
    Section::list("meter", "Meter", 16, &[NAME, KIND, CENTER, RADIUS, NORMAL, FROM, TO, CHARGE, PLOT])
        .tools(TOOLS)
        .handles(&[Handle::Place(CENTER.key), Handle::Ends(FROM.key, TO.key), Handle::Ball(RADIUS.key)]);
