//! The keys of `[time]`.

use super::*;

pub const END: Param =
    shown("end", "End", Kind::Number, "Where `run`, `render` and `check` stop.").at_least(0.0).unit("time");
words! {
    pub enum AtEnd {
        Continue = "continue" => "Play on",
        Hold = "hold" => "Hold the last picture",
        Loop = "loop" => "Start again",
    }
}
pub const AT_END: Param =
    shown("at_end", "At the end", Kind::Choice(AtEnd::CHOICES), "What the window does when it reaches `end`.")
        .default("'continue'");
pub const STEP: Param = Param::number("step", "Time step", "By default a safe fraction of the stability limit.")
    .positive()
    .unit("time")
    .live();
pub const UNSTABLE: Param = shown(
    "unstable",
    "Allow an unstable step",
    Kind::Flag,
    "Lets `step` pass the stability limit by up to a quarter, to show what happens then.",
);
pub const SAMPLE_EVERY: Param = shown("sample_every", "Sample every", Kind::Integer, "Steps between probe samples.")
    .range(1.0, 1e9)
    .default("1")
    .unit("steps");
pub const SPEED: Param =
    shown("speed", "Natural speed", Kind::Number, "How fast the window plays. By default it reaches `end` in 15 s.")
        .positive()
        .unit("time a second");
pub const SECTION: Section = Section::table("time", "Time", &[END, AT_END, STEP, UNSTABLE, SAMPLE_EVERY, SPEED]);
