//! The keys of a `[[measure]]`.

use super::claim::{UNIVERSAL, WITHDRAWN};
use super::*;

pub const NAME: Param = shown("name", "Name", Kind::Text, "What is measured, in words.").required();
pub const PROBE: Param = shown(
    "probe",
    "Probe",
    Kind::Text,
    "The name of a probe or a monitor, or a formula of either kind and of variables.",
)
.required();
words! {
    pub enum FitKind {
        Mean = "mean" => "Mean",
        Slope = "slope" => "Slope",
        Growth = "growth" => "Growth rate",
        PeakGrowth = "peak_growth" => "Growth rate of the peaks",
        Frequency = "frequency" => "Frequency",
        Amplitude = "amplitude" => "Amplitude",
        Max = "max" => "Maximum",
        Min = "min" => "Minimum",
        Last = "last" => "Last value",
        Drift = "drift" => "Relative drift",
        At = "at" => "Value at a place",
        Peak = "peak" => "Place of the peak",
        Trough = "trough" => "Place of the trough",
        Width = "width" => "Width at half height",
        Power = "power" => "Exponent of a power law",
        Resonance = "resonance" => "Frequency of a resonance",
        Quality = "q" => "Q of a resonance",
    }
}
pub const FIT: Param = shown(
    "fit",
    "Fit",
    Kind::Choice(FitKind::CHOICES),
    "How the samples become one number. Frequencies are in cycles per unit time.",
)
.required();
pub const WINDOW: Param = shown("window", "Window", Kind::Number, "Fits only the samples between these times.")
    .arity(Arity::Exactly(2))
    .unit("time");
pub const LEVELS: Param = shown(
    "levels",
    "Levels",
    Kind::Number,
    "Fits only the first passage of the magnitude from one level to the other.",
)
.arity(Arity::Exactly(2))
.positive()
.unit(ANY_UNIT);
pub const BAND: Param = shown(
    "band",
    "Band",
    Kind::Number,
    "Looks for the strongest line between these frequencies; of a monitor, fits only these frequencies or angles.",
)
.arity(Arity::Exactly(2))
.unit("cycles per unit time");
pub const AT: Param = shown("at", "At", Kind::Number, "A monitor's frequency or angle, or a probe's time.")
    .unit(ANY_UNIT)
    .only("fit", &["at"]);
pub const RELATIVE_TO: Param =
    shown("relative_to", "Relative to", Kind::Text, "Divides by the same fit of this probe or formula.");
pub const RESULT: Param =
    shown("result", "Result", Kind::Text, "A formula of the fitted `value`, such as `2*pi*value`.");
pub const THEORY: Param = shown("theory", "Theory", Kind::Number, "The expected value.").unit(ANY_UNIT).required();
pub const UNIT: Param = shown(
    "unit",
    "Unit",
    Kind::Text,
    "The unit to show it in, such as `nm`, or a mere name such as `°`. By default it follows from the probe and the fit.",
);
pub const TOLERANCE: Param = shown(
    "tolerance",
    "Tolerance",
    Kind::Number,
    "The allowed difference, relative to theory; absolute if theory is 0.",
)
.at_least(0.0)
.default("0.05");
pub const MARGIN: Param = shown(
    "margin",
    "Margin",
    Kind::Number,
    "An absolute difference that is always allowed, for values that pass through 0.",
)
.unit(ANY_UNIT)
.at_least(0.0)
.default("0");
pub const WHEN: Param = shown(
    "when",
    "Holds when",
    Kind::Number,
    "A condition on the variables. Where it gives 0 the theory does not hold, and nothing is compared.",
)
.default("1");
const KEYS: &[Param] = &[
    NAME,
    PROBE,
    FIT,
    WINDOW,
    LEVELS,
    BAND,
    AT,
    RELATIVE_TO,
    RESULT,
    THEORY,
    UNIT,
    TOLERANCE,
    MARGIN,
    WHEN,
    HIDDEN,
    UNIVERSAL,
    WITHDRAWN,
];
pub const SECTION: Section = Section::list("measure", "Measure", 32, KEYS).tools(&[Tool::unplaced(
    "Measure",
    "Measure",
    "probe = '=probe', fit = 'mean', theory = 1",
)]);
