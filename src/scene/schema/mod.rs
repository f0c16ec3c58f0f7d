//! A parameter is declared once, here in these terms. The declaration drives the file reader, `--set`,
//! the panel, `describe` and the reference page.

mod hands;
mod words;

use itertools::Itertools;
use toml_edit::{InlineTable, Value as Toml};

use crate::text::significant;
pub use hands::{Handle, Icon, Tool};
pub(crate) use words::words;
pub use words::{Choice, Word};

/// What changing a parameter does to a running simulation, mildest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    /// Changes only what is shown or recorded.
    Display,
    /// Changes the physics and keeps the state.
    Live,
    Restart,
}

/// The type of one value.
#[derive(Clone, Copy, Debug)]
pub enum Kind {
    Number,
    Integer,
    Flag,
    Text,
    Choice(&'static [Choice]),
    /// A formula of the grid's coordinates if `space`, and of `t` if `time`.
    Formula {
        space: bool,
        time: bool,
    },
    Table(&'static [Param]),
}

/// How many values a parameter holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Arity {
    One,
    /// One for each axis of the grid.
    PerAxis,
    Exactly(usize),
    /// A list of any length.
    Any,
    /// A list of any length of pairs, read as one flat list.
    Pairs,
    /// One for all, one an axis, or a pair an axis. Read as low and high for each axis in turn.
    PerSide,
}

#[derive(Clone, Copy, Debug)]
pub struct Param {
    pub key: &'static str,
    pub label: &'static str,
    pub help: &'static str,
    /// In the solver's terms. `dimensions.rs` says which of these take real units.
    pub unit: &'static str,
    pub kind: Kind,
    pub arity: Arity,
    /// Whether a lone value may stand for the whole list.
    pub spreads: bool,
    /// TOML text. A list is cut to the grid's axes, and a lone value is repeated.
    pub default: Option<&'static str>,
    pub required: bool,
    pub min: f64,
    pub max: f64,
    /// Whether `min` itself is refused.
    pub above_min: bool,
    pub effect: Effect,
    /// Whether it only says how the physics is resolved or shown, so that theory holds whatever its value.
    pub is_incidental: bool,
    /// The parameter exists only while this earlier key of its table holds one of these words.
    pub only: Option<(&'static str, &'static [&'static str])>,
}

/// The `unit` of a key whose dimension is that of whatever it is compared with.
pub const ANY_UNIT: &str = "any unit";
/// Larger numbers would overflow f32 once squared.
const LARGEST: f64 = 1e18;

impl Param {
    /// An optional single value, whose change restarts the run.
    pub const fn new(key: &'static str, label: &'static str, kind: Kind, help: &'static str) -> Self {
        Self {
            key,
            label,
            help,
            kind,
            unit: "",
            arity: Arity::One,
            spreads: false,
            default: None,
            required: false,
            min: -LARGEST,
            max: LARGEST,
            above_min: false,
            effect: Effect::Restart,
            is_incidental: false,
            only: None,
        }
    }

    pub const fn number(key: &'static str, label: &'static str, help: &'static str) -> Self {
        Self::new(key, label, Kind::Number, help)
    }

    pub const fn integer(key: &'static str, label: &'static str, help: &'static str) -> Self {
        Self::new(key, label, Kind::Integer, help)
    }

    pub const fn text(key: &'static str, label: &'static str, help: &'static str) -> Self {
        Self::new(key, label, Kind::Text, help)
    }

    pub const fn choice(
        key: &'static str,
        label: &'static str,
        choices: &'static [Choice],
        help: &'static str,
    ) -> Self {
        Self::new(key, label, Kind::Choice(choices), help)
    }

    /// A formula of position.
    pub const fn formula(key: &'static str, label: &'static str, help: &'static str) -> Self {
        Self::new(key, label, Kind::Formula { space: true, time: false }, help)
    }

    pub const fn arity(self, arity: Arity) -> Self {
        Self { arity, ..self }
    }

    pub const fn per_axis(self) -> Self {
        self.arity(Arity::PerAxis)
    }

    pub const fn spreads(self) -> Self {
        Self { spreads: true, ..self }
    }

    pub const fn default(self, toml: &'static str) -> Self {
        Self { default: Some(toml), ..self }
    }

    pub const fn required(self) -> Self {
        Self { required: true, ..self }
    }

    pub const fn range(self, min: f64, max: f64) -> Self {
        Self { min, max, ..self }
    }

    pub const fn at_least(self, min: f64) -> Self {
        Self { min, ..self }
    }

    pub const fn positive(self) -> Self {
        Self { min: 0.0, above_min: true, ..self }
    }

    pub const fn unit(self, unit: &'static str) -> Self {
        Self { unit, ..self }
    }

    pub const fn live(self) -> Self {
        Self { effect: Effect::Live, ..self }
    }

    pub const fn display(self) -> Self {
        Self { effect: Effect::Display, ..self }
    }

    pub const fn incidental(self) -> Self {
        Self { is_incidental: true, ..self }
    }

    pub const fn only(self, key: &'static str, words: &'static [&'static str]) -> Self {
        Self { only: Some((key, words)), ..self }
    }

    /// The one key of its table that must be given, which a lone value then stands for: `relax = 10`.
    pub fn main_key(&self) -> Option<&'static Param> {
        let Kind::Table(params) = self.kind else { return None };
        params.iter().filter(|param| param.required).exactly_one().ok()
    }

    /// A value of a key that holds a table, as that table.
    pub fn as_table(&self, toml: &Toml) -> Option<InlineTable> {
        let lone = || Some(InlineTable::from_iter([(self.main_key()?.key, toml.clone().decorated(" ", " "))]));
        toml.as_inline_table().cloned().or_else(lone)
    }

    /// The allowed range in words, if there is a limit worth stating.
    pub fn range_text(&self) -> Option<String> {
        let shorter = |end: f64| std::cmp::min_by_key(end.to_string(), significant(end, 12), String::len);
        let [min, max] = [self.min, self.max].map(shorter);
        match (self.min > -LARGEST, self.max < LARGEST, self.above_min) {
            (true, true, false) => Some(format!("from {min} to {max}")),
            (true, true, true) => Some(format!("above {min} and at most {max}")),
            (true, false, false) => Some(format!("{min} or more")),
            (true, false, true) => Some(format!("above {min}")),
            (false, true, _) => Some(format!("at most {max}")),
            (false, false, _) => None,
        }
    }
}

/// A `[table]` of the file, or a `[[list]]` of them.
#[derive(Clone, Copy, Debug)]
pub struct Section {
    pub key: &'static str,
    pub label: &'static str,
    pub params: &'static [Param],
    /// For a list, the most entries it may hold.
    pub most: Option<usize>,
    pub handles: &'static [Handle],
    pub tools: &'static [Tool],
    /// Whether an entry added at the end acts live, even though changing one restarts the run.
    pub grows_live: bool,
}

impl Section {
    pub const fn table(key: &'static str, label: &'static str, params: &'static [Param]) -> Self {
        Self { key, label, params, most: None, handles: &[], tools: &[], grows_live: false }
    }

    pub const fn list(key: &'static str, label: &'static str, most: usize, params: &'static [Param]) -> Self {
        Self { most: Some(most), ..Self::table(key, label, params) }
    }

    pub const fn handles(self, handles: &'static [Handle]) -> Self {
        Self { handles, ..self }
    }

    pub const fn tools(self, tools: &'static [Tool]) -> Self {
        Self { tools, ..self }
    }

    pub const fn grows_live(self) -> Self {
        Self { grows_live: true, ..self }
    }
}

/// How a solver's units follow from its `[scale]`.
#[derive(Clone, Copy, Debug)]
pub enum Scaling {
    None,
    Light,
    Plasma,
    /// With the table and the key that hold a = ħ/2m.
    MatterWaves(&'static str, &'static Param),
}

/// What one solver's scenes may hold, besides the sections in [`super::common`].
#[derive(Clone, Copy, Debug)]
pub struct Schema {
    /// The fewest and most axes.
    pub axes: (usize, usize),
    /// The solver's own sections, `grid` among them.
    pub sections: &'static [Section],
    pub scaling: Scaling,
}
