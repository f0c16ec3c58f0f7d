//! The keys that scenes share, whatever their solver.

use super::schema::{Arity, Choice, Handle, Icon, Kind, Param, Section, Tool, Word, words};

pub const TITLE: Param = Param::text("title", "Title", "Shown above the picture and in the gallery.").display();
pub const NOTE: Param = Param::text("note", "Note", "What to watch for, and what to try.").display();
/// The keys above the first table, besides `format` and `solver`.
pub const HEADING: &[Param] = &[TITLE, NOTE];

pub const SECTIONS: &[Section] = &[time::SECTION, view::SECTION, probe::SECTION, measure::SECTION, theory::SECTION];

/// The name of a list's entry.
pub const NAME: Param = Param::text("name", "Name", "Names the entry on screen and in `--set`.").display();

/// The keys of an entry that states what theory expects. `premises.rs` keeps them up to date.
pub mod claim {
    use super::*;
    use crate::scene::Table;

    pub const WITHDRAWN: Param = Param::text(
        "withdrawn",
        "Withdrawn by",
        "Written when an edit changes what the theory describes. Remove it if the theory holds all the same.",
    )
    .display();
    pub const UNIVERSAL: Param = Param::new(
        "universal",
        "Always holds",
        Kind::Flag,
        "No edit withdraws the theory. This suits a conservation law.",
    )
    .display();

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
    pub const ARTEFACT: Param = Param::new(
        "artefact",
        "Show artefacts",
        Kind::Flag,
        "Lets the run go on where its grid is too coarse or its audit fails. The picture then says so.",
    )
    .display();

    pub const fn boundary(choices: &'static [Choice], default: &'static str) -> Param {
        let help = "One for all edges, one an axis, or a `[low, high]` pair an axis.";
        Param::choice("boundary", "Edges", choices, help).arity(Arity::PerSide).default(default)
    }
}

pub mod time {
    use super::*;

    pub const END: Param = Param::number("end", "End", "Where `run`, `render` and `check` stop. The window plays on.")
        .at_least(0.0)
        .unit("time")
        .display();
    pub const STEP: Param = Param::number("step", "Time step", "By default a safe fraction of the stability limit.")
        .positive()
        .unit("time")
        .live();
    pub const UNSTABLE: Param = Param::new(
        "unstable",
        "Allow an unstable step",
        Kind::Flag,
        "Lets `step` pass the stability limit by up to a quarter, to show what happens then.",
    )
    .display();
    pub const SAMPLE_EVERY: Param = Param::integer("sample_every", "Sample every", "Steps between probe samples.")
        .range(1.0, 1e9)
        .default("1")
        .unit("steps")
        .display();
    pub const SPEED: Param =
        Param::number("speed", "Natural speed", "How fast the window plays. By default it reaches `end` in 15 s.")
            .positive()
            .unit("time a second")
            .display();
    pub const SECTION: Section = Section::table("time", "Time", &[END, STEP, UNSTABLE, SAMPLE_EVERY, SPEED]);
}

pub mod view {
    use super::*;

    pub const SHOW: Param =
        Param::text("show", "Picture", "The view that opens; `describe SCENE` lists them.").display();
    pub const RANGE: Param = Param::number(
        "range",
        "Range",
        "Fixes that view's colour bar, or the vertical axis of its top panel. By default a range grows and never shrinks.",
    ).arity(Arity::Exactly(2)).display();
    pub const BOOST: Param =
        Param::number("boost", "Boost", "Bends the colour map to bring out weak values; the colour bar shows how.")
            .range(0.0, 1000.0)
            .default("0")
            .display();
    pub const CAMERA: Param = Param::number(
        "camera",
        "Camera",
        "In 3D: the angle round z from the −y side, and the height above the xy plane.",
    )
    .arity(Arity::Exactly(2))
    .default("[25, 22]")
    .unit("degrees")
    .display();
    pub const SLICES: Param =
        Param::number("slices", "Slices", "In 3D: where the slices cross x, y and z. One outside the box is hidden.")
            .per_axis()
            .default("0")
            .unit("length")
            .display();
    pub const LEVEL: Param =
        Param::number("level", "Level", "In 3D: the share of the range at which a surface lies, or fog turns thick.")
            .range(0.01, 0.99)
            .default("0.4")
            .display();
    pub const CONTROLS: Param =
        Param::text("controls", "Controls", "Dotted keys to show beside the sliders, such as `grid.boundary`.")
            .arity(Arity::Any)
            .display();
    pub const SECTION: Section = Section::table("view", "View", &[SHOW, RANGE, BOOST, CAMERA, SLICES, LEVEL, CONTROLS]);
}

pub mod probe {
    use super::*;

    pub const NAME: Param =
        Param::text("name", "Name", "The column in `probes.csv`, and the name that measures use.").required().display();
    pub const LABEL: Param = Param::text("label", "Label", "Names its curve on screen.").display();
    pub const QUANTITY: Param =
        Param::text("quantity", "Quantity", "A field or a total; `describe SCENE` lists them.").required().display();
    pub const AT: Param = Param::number("at", "At", "Reads a field at this point.").per_axis().unit("length").display();
    pub const MODE: Param = Param::integer("mode", "Mode", "Reads the amplitude of this Fourier mode of a field.")
        .per_axis()
        .range(-1e4, 1e4)
        .display();
    pub const SIGNED: Param =
        Param::new("signed", "Signed", Kind::Flag, "Reads the mode's real part, which swings at the wave's frequency.")
            .display();
    pub const FROM: Param = Param::number("from", "From", "Reads a field along a line from this point.")
        .per_axis()
        .unit("length")
        .display();
    pub const TO: Param = Param::number("to", "To", "The line's other end.").per_axis().unit("length").display();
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
    pub const TAKE: Param = Param::choice(
        "take",
        "Take",
        Take::CHOICES,
        "The number taken from a line. Positions are coordinates along it; `width` is twice the standard deviation. A vector's `flux` crosses the line to its right; in 3D it goes up an axis, through the rectangle with these two corners.",
    )
    .default("'mean'")
    .display();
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
        Param::choice("plot", "Plot", PlotKind::CHOICES, "How the window plots it.").default("'linear'").display();
    pub const SECTION: Section =
        Section::list("probe", "Probe", 64, &[NAME, LABEL, QUANTITY, AT, MODE, SIGNED, FROM, TO, TAKE, PLOT])
            .handles(&[Handle::Place(AT.key), Handle::Ends(FROM.key, TO.key)])
            .tools(&[
                Tool::new("point", "Probe at a point", Icon::Probe, "quantity = '=field', at = [0, 0, 0]"),
                Tool::new(
                    "line",
                    "Probe along a line",
                    Icon::LineProbe,
                    "quantity = '=field', from = ['=-L/4', 0, 0], to = ['=L/4', 0, 0], plot = 'profile'",
                ),
                Tool::unplaced("total", "Probe of a total", "quantity = '=total'"),
            ]);
}

pub mod measure {
    use super::*;

    pub const NAME: Param = Param::text("name", "Name", "What is measured, in words.").required().display();
    pub const PROBE: Param =
        Param::text("probe", "Probe", "A probe's name, or a formula of probes, variables and `t`.")
            .required()
            .display();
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
        }
    }
    pub const FIT: Param = Param::choice(
        "fit",
        "Fit",
        FitKind::CHOICES,
        "How the samples become one number. Frequencies are in cycles per unit time.",
    )
    .required()
    .display();
    pub const WINDOW: Param = Param::number("window", "Window", "Fits only the samples between these times.")
        .arity(Arity::Exactly(2))
        .unit("time")
        .display();
    pub const LEVELS: Param =
        Param::number("levels", "Levels", "Fits only the first passage of the magnitude from one level to the other.")
            .arity(Arity::Exactly(2))
            .positive()
            .display();
    pub const BAND: Param = Param::number("band", "Band", "Looks for the strongest line between these frequencies.")
        .arity(Arity::Exactly(2))
        .at_least(0.0)
        .only("fit", &["frequency"])
        .display();
    pub const RELATIVE_TO: Param =
        Param::text("relative_to", "Relative to", "Divides by the same fit of this probe or formula.").display();
    pub const RESULT: Param =
        Param::text("result", "Result", "A formula of the fitted `value`, such as `2*pi*value`.").display();
    pub const THEORY: Param = Param::number("theory", "Theory", "The expected value.").required().display();
    pub const TOLERANCE: Param =
        Param::number("tolerance", "Tolerance", "The allowed difference, relative to theory; absolute if theory is 0.")
            .at_least(0.0)
            .default("0.05")
            .display();
    pub const MARGIN: Param = Param::number(
        "margin",
        "Margin",
        "An absolute difference that is always allowed, for values that pass through 0.",
    )
    .at_least(0.0)
    .default("0")
    .display();
    pub const WHEN: Param = Param::number(
        "when",
        "Holds when",
        "A condition on the variables. Where it gives 0 the theory does not hold, and nothing is compared.",
    )
    .default("1")
    .display();
    pub const SECTION: Section = Section::list(
        "measure",
        "Measure",
        32,
        &[
            NAME,
            PROBE,
            FIT,
            WINDOW,
            LEVELS,
            BAND,
            RELATIVE_TO,
            RESULT,
            THEORY,
            TOLERANCE,
            MARGIN,
            WHEN,
            claim::UNIVERSAL,
            claim::WITHDRAWN,
        ],
    )
    .tools(&[Tool::unplaced("Measure", "Measure", "probe = '=probe', fit = 'mean', theory = 1")]);
}

pub mod theory {
    use super::*;

    pub const NAME: Param =
        Param::text("name", "Name", "Names it in the legend. Without one it continues the curve before it.").display();
    pub const PROBE: Param = Param::text("probe", "Probe", "Lays it over this probe's plot.").display();
    pub const FIELD: Param = Param::text("field", "Field", "On a line, lays it over this field's graphs.").display();
    pub const VALUE: Param = Param::new(
        "value",
        "Value",
        Kind::Formula { space: true, time: true },
        "What the probe or field should read. Over a profile or a graph, `t` is now.",
    )
    .display();
    pub const PATH: Param = Param::text(
        "path",
        "Path",
        "Lays it over the picture: each coordinate as a formula of `u` and `t`, in quotes. Without `u` it marks a point.",
    )
    .per_axis()
    .display();
    pub const RANGE: Param =
        Param::number("range", "Range", "Of `u`, by default from 0 to 1; or the part of the horizontal axis to cover.")
            .arity(Arity::Exactly(2))
            .display();
    pub const SECTION: Section = Section::list(
        "theory",
        "Theory curve",
        32,
        &[NAME, PROBE, FIELD, VALUE, PATH, RANGE, claim::UNIVERSAL, claim::WITHDRAWN],
    )
    .tools(&[
        Tool::unplaced("Theory", "Curve over a plot", "probe = '=probe', value = 0"),
        Tool::unplaced("Theory", "Curve over a graph", "field = '=field', value = 0").axes(1, 1),
        Tool::unplaced("Theory", "Curve over the picture", "path = ['u', '0', '0'], range = ['=-L/2', '=L/2']")
            .axes(2, 3),
    ]);
}
