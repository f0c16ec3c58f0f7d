//! The keys of a `[[probe]]`.

use super::*;

pub const NAME: Param =
    shown("name", "Name", Kind::Text, "The column in `probes.csv`, and the name that measures use.").required();
pub const LABEL: Param = shown("label", "Label", Kind::Text, "Names its curve on screen.");
pub const QUANTITY: Param =
    shown("quantity", "Quantity", Kind::Text, "A field or a total; `describe SCENE` lists them.").required();
pub const AT: Param = shown("at", "At", Kind::Number, "Reads a field at this point.").per_axis().unit("length");
pub const MODE: Param = shown("mode", "Mode", Kind::Integer, "Reads the amplitude of this Fourier mode of a field.")
    .per_axis()
    .range(-1e4, 1e4);
pub const SIGNED: Param =
    shown("signed", "Signed", Kind::Flag, "Reads the mode's real part, which swings at the wave's frequency.");
pub const FROM: Param =
    shown("from", "From", Kind::Number, "Reads a field along a line from this point.").per_axis().unit("length");
pub const TO: Param = shown("to", "To", Kind::Number, "The line's other end.").per_axis().unit("length");
words! {
    pub enum Take {
        Mean = "mean" => "Mean",
        Integral = "integral" => "Integral",
        Largest = "largest" => "Largest magnitude",
        Peak = "peak" => "Position of the peak",
        Trough = "trough" => "Position of the trough",
        Center = "center" => "Mean position",
        Width = "width" => "Width",
        Flux = "flux" => "Flux",
    }
}
pub const TAKE: Param = shown(
    "take",
    "Take",
    Kind::Choice(Take::CHOICES),
    "The number taken from a line. Positions are coordinates along it; `width` is twice the standard deviation. A vector's `flux` crosses the line to its right; in 3D it goes up an axis, through the rectangle with these two corners.",
)
.default("'mean'");
words! {
    pub enum PlotKind {
        Linear = "linear" => "Against time",
        Log = "log" => "Against time, log scale",
        Spectrum = "spectrum" => "Spectrum",
        Profile = "profile" => "Along the line",
        Hidden = "none" => "Hidden",
    }
}
pub const PLOT: Param =
    shown("plot", "Plot", Kind::Choice(PlotKind::CHOICES), "How the window plots it.").default("'linear'");
pub const AVERAGE: Param = shown(
    "average",
    "Plot the mean over",
    Kind::Number,
    "A time, such as a wave's period. Only the plot against time is averaged; measures and `probes.csv` are not.",
)
.positive()
.unit("time");
pub const SCREEN: Param =
    shown("screen", "Screen", Kind::Flag, "Draws a line as a screen, with the pattern that falls on it.");
pub const SECTION: Section = Section::list(
    "probe",
    "Probe",
    64,
    &[NAME, LABEL, QUANTITY, AT, MODE, SIGNED, FROM, TO, TAKE, PLOT, AVERAGE, SCREEN],
)
.handles(&[Handle::Place(AT.key), Handle::Ends(FROM.key, TO.key)])
.tools(&[
    Tool::new("point", "Probe at a point", Icon::Probe, "quantity = '=field', at = [0, 0, 0]"),
    Tool::new(
        "line",
        "Probe along a line",
        Icon::LineProbe,
        "quantity = '=field', from = ['=-L/4', 0, 0], to = ['=L/4', 0, 0], plot = 'profile'",
    ),
    Tool::new(
        "screen",
        "Screen",
        Icon::Screen,
        "quantity = '=glow', from = [0, '=-L/4', 0], to = [0, '=L/4', 0], plot = 'profile', screen = true",
    )
    .axes(2, 3),
    Tool::unplaced("total", "Probe of a total", "quantity = '=total'"),
]);
