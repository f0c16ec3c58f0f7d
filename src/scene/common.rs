//! The keys that scenes share, whatever their solver.

use glam::UVec3;

use super::schema::{ANY_UNIT, Arity, Choice, Handle, Icon, Kind, Param, Schema, Section, Tool, Word, words};
use super::settings::{Settings, Table, Value};

/// A key that changes only what is shown or recorded, as nearly all of these do.
const fn shown(key: &'static str, label: &'static str, kind: Kind, help: &'static str) -> Param {
    Param::new(key, label, kind, help).display()
}

pub const TITLE: Param = shown("title", "Title", Kind::Text, "Shown above the picture and in the gallery.");
pub const NOTE: Param = shown("note", "Note", Kind::Text, "What to watch for, and what to try.");
pub const EQUATION: Param = shown("equation", "Equation", Kind::Text, "The governing equation, in TeX.");
pub const COURSE: Param = shown("course", "Course", Kind::Text, "The gallery's shelf, such as `optics`.");
pub const TAGS: Param =
    shown("tags", "Tags", Kind::Text, "Words that the gallery's search finds it by.").arity(Arity::Any);
pub const EXERCISE: Param = shown(
    "exercise",
    "Exercise",
    Kind::Flag,
    "The window then changes only the sliders, the view, probes, meters and annotations, and shows no settings.",
);
/// The keys above the first table, besides `format` and `solver`.
pub const HEADING: &[Param] = &[TITLE, NOTE, EQUATION, COURSE, TAGS, EXERCISE];

pub const SECTIONS: &[Section] =
    &[time::SECTION, view::SECTION, probe::SECTION, measure::SECTION, theory::SECTION, super::annotation::SECTION];

/// The name of a list's entry.
pub const NAME: Param = shown("name", "Name", Kind::Text, "Names the entry on screen and in `--set`.");

pub use super::annotation::HIDDEN;

impl Schema {
    pub fn all_sections(&self) -> impl Iterator<Item = &'static Section> {
        self.sections.iter().chain(SECTIONS)
    }
}

impl Settings {
    /// For a scene that gives no cells of its own.
    pub fn set_cells(&mut self, cells: UVec3) {
        let counts = (0..self.axes).map(|axis| Value::Number(cells[axis].into())).collect();
        let tables = self.sections.iter_mut().filter(|(section, _)| section.key == "grid");
        let mut slots = tables.flat_map(|(_, tables)| tables).flat_map(|table| &mut table.slots);
        if let Some(slot) = slots.find(|slot| slot.param.key == grid::CELLS.key) {
            slot.value = Some(Value::List(counts));
        }
    }

    pub fn title(&self) -> Option<&str> {
        self.heading.text(&TITLE).ok().filter(|title| !title.trim().is_empty())
    }
}

/// The keys of an entry that states what theory expects. `premises.rs` keeps them up to date.
pub mod claim {
    use super::*;

    pub const WITHDRAWN: Param = shown(
        "withdrawn",
        "Withdrawn by",
        Kind::Text,
        "Written when an edit changes what the theory describes. Remove it if the theory holds all the same.",
    );
    pub const UNIVERSAL: Param =
        shown("universal", "Always holds", Kind::Flag, "No edit withdraws the theory. This suits a conservation law.");

    /// What was edited, if that has withdrawn the entry's theory.
    pub fn withdrawn_by(entry: &Table) -> Option<&str> {
        let mark = entry.text(&WITHDRAWN).ok().filter(|_| !entry.flag(&UNIVERSAL))?;
        mark.split('#').next().map(str::trim).filter(|cause| !cause.is_empty())
    }
}

/// The keys of `[grid]`. Each solver declares that section itself, with its own kinds of edge.
pub mod grid {
    use super::*;

    pub const SIZE: Param = Param::number("size", "Size", "The box, centred on the origin.")
        .per_axis()
        .range(1e-9, 1e9)
        .unit("length")
        .required();
    pub const CELLS: Param =
        Param::integer("cells", "Cells", "The spacing is size / cells. By default it is chosen to suit the scene.")
            .per_axis()
            .range(1.0, 1e8)
            .incidental();
    pub const ARTEFACT: Param = shown(
        "artefact",
        "Show artefacts",
        Kind::Flag,
        "Lets the run go on where its grid is too coarse or its audit fails. The picture then says so.",
    );

    pub const fn boundary(choices: &'static [Choice], default: &'static str) -> Param {
        let help = "One for all edges, one an axis, or a `[low, high]` pair an axis.";
        Param::choice("boundary", "Edges", choices, help).arity(Arity::PerSide).default(default)
    }
}

pub mod time {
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
    pub const SAMPLE_EVERY: Param =
        shown("sample_every", "Sample every", Kind::Integer, "Steps between probe samples.")
            .range(1.0, 1e9)
            .default("1")
            .unit("steps");
    pub const SPEED: Param = shown(
        "speed",
        "Natural speed",
        Kind::Number,
        "How fast the window plays. By default it reaches `end` in 15 s.",
    )
    .positive()
    .unit("time a second");
    pub const SECTION: Section = Section::table("time", "Time", &[END, AT_END, STEP, UNSTABLE, SAMPLE_EVERY, SPEED]);
}

pub mod view {
    use super::*;

    pub const SHOW: Param = shown("show", "Picture", Kind::Text, "The view that opens; `describe SCENE` lists them.");
    pub const RANGE: Param = shown(
        "range",
        "Range", Kind::Number,
        "Fixes that view's colour bar, the vertical axis of its top panel, or the energies of its ladder. By default a range grows and never shrinks.",
    ).unit(ANY_UNIT).arity(Arity::Exactly(2));
    pub const COLORS: Param = shown(
        "colors",
        "Colours mean",
        Kind::Text,
        "Words for the colours at the low and the high end of that view's colour bar. An empty one is left out.",
    )
    .arity(Arity::Exactly(2));
    pub const BOOST: Param = shown(
        "boost",
        "Boost",
        Kind::Number,
        "Bends the colour map to bring out weak values; the colour bar shows how.",
    )
    .range(0.0, 1000.0)
    .default("0");
    pub const CAMERA: Param = shown(
        "camera",
        "Camera",
        Kind::Number,
        "In 3D: the angle round z from the −y side, and the height above the xy plane.",
    )
    .arity(Arity::Exactly(2))
    .default("[25, 22]")
    .unit("degrees");
    pub const MAGNIFICATION: Param =
        shown("magnification", "Magnification", Kind::Number, "In 3D: how much the middle of the box is magnified.")
            .range(0.5, 20.0)
            .default("1");
    pub const SLICES: Param = shown(
        "slices",
        "Slices",
        Kind::Number,
        "In 3D: where the slices cross x, y and z. One outside the box is hidden.",
    )
    .per_axis()
    .default("0")
    .unit("length");
    pub const LEVEL: Param = shown(
        "level",
        "Level",
        Kind::Number,
        "In 3D: the share of the range at which a surface lies, or fog turns thick.",
    )
    .range(0.01, 0.99)
    .default("0.4");
    pub const FLUX: Param = shown(
        "flux",
        "Flux a line",
        Kind::Number,
        "What each of that view's field lines stands for. By default it follows the largest charge, or the field's range.",
    )
    .positive()
    .unit(ANY_UNIT);
    pub const CONTROLS: Param =
        shown("controls", "Controls", Kind::Text, "Dotted keys to show beside the sliders, such as `grid.boundary`.")
            .arity(Arity::Any);
    pub const SECTION: Section = Section::table(
        "view",
        "View",
        &[SHOW, RANGE, COLORS, BOOST, CAMERA, MAGNIFICATION, SLICES, LEVEL, FLUX, CONTROLS],
    );
}

pub mod probe {
    use super::*;

    pub const NAME: Param =
        shown("name", "Name", Kind::Text, "The column in `probes.csv`, and the name that measures use.").required();
    pub const LABEL: Param = shown("label", "Label", Kind::Text, "Names its curve on screen.");
    pub const QUANTITY: Param =
        shown("quantity", "Quantity", Kind::Text, "A field or a total; `describe SCENE` lists them.").required();
    pub const AT: Param = shown("at", "At", Kind::Number, "Reads a field at this point.").per_axis().unit("length");
    pub const MODE: Param =
        shown("mode", "Mode", Kind::Integer, "Reads the amplitude of this Fourier mode of a field.")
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
}

pub mod measure {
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
}

pub mod theory {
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
        "Path", Kind::Text,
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
        Tool::unplaced("Theory", "Curve over the picture", "path = ['u', '0', '0'], range = ['=-L/2', '=L/2']")
            .axes(2, 3),
    ]);
}
