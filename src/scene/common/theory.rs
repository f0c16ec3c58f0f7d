//! The keys of a `[[theory]]`.

use super::claim::{UNIVERSAL, WITHDRAWN};
use super::*;

pub const NAME: Param =
    shown("name", "Name", Kind::Text, "Names it in the legend. Without one it continues the curve before it.");
pub const PROBE: Param = shown("probe", "Probe", Kind::Text, "Lays it over the plot of this probe or monitor.");
pub const FIELD: Param = shown("field", "Field", Kind::Text, "On a line, lays it over this field's graphs.");
pub const VALUE: Param = shown(
    "value",
    "Value",
    Kind::Formula { space: true, time: true },
    "What the probe or field should read. Over a profile or a graph, `t` is now. Over a monitor, `x` is the frequency or the angle.",
)
.unit(ANY_UNIT);
pub const PATH: Param = shown(
    "path",
    "Path",
    Kind::Text,
    "Lays it over the picture: each coordinate as a formula of `u` and `t`, in quotes. Without `u` it marks a point.",
)
.per_axis();
pub const RANGE: Param = shown(
    "range",
    "Range",
    Kind::Number,
    "Of `u`, by default from 0 to 1; or the part of the horizontal axis to cover.",
)
.unit(ANY_UNIT)
.arity(Arity::Exactly(2));
pub const SECTION: Section = Section::list(
    "theory",
    "Theory curve",
    32,
    &[NAME, PROBE, FIELD, VALUE, PATH, RANGE, HIDDEN, UNIVERSAL, WITHDRAWN],
)
.tools(&[
    Tool::unplaced("Theory", "Curve over a plot", "probe = '=probe', value = 0"),
    Tool::unplaced("Theory", "Curve over a graph", "field = '=field', value = 0").axes(1, 1),
    Tool::unplaced("Theory", "Curve over the picture", "path = ['u', '0', '0'], range = ['=-L/2', '=L/2']").axes(2, 3),
]);
