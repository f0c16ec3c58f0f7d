//! The keys of an `[[annotation]]`: a label, an arrow or a dimension line on the picture.

use super::schema::{Arity, Handle, Icon, Kind, Param, Section, Tool, Word, words};

const fn shown(key: &'static str, label: &'static str, kind: Kind, help: &'static str) -> Param {
    Param::new(key, label, kind, help).display()
}

const fn point(key: &'static str, label: &'static str, help: &'static str) -> Param {
    shown(key, label, Kind::Number, help).per_axis().unit("length").required()
}

words! {
    pub enum Form {
        Label = "label" => "Label",
        Arrow = "arrow" => "Arrow",
        Dimension = "dimension" => "Dimension line",
    }
}

const LINES: &[&str] = &["arrow", "dimension"];

const NAME: Param = shown("name", "Name", Kind::Text, "Names the entry in the settings and in `--set`.");
pub const TEXT: Param = shown(
    "text",
    "Text",
    Kind::Text,
    "What it says, in up to 400 characters, with TeX between `$` signs. A dimension line adds its length.",
);
pub const KIND: Param = shown("kind", "Kind", Kind::Choice(Form::CHOICES), "What is drawn.").default("'label'");
pub const AT: Param = point("at", "At", "The middle of a label.").only("kind", &["label"]);
pub const FROM: Param =
    point("from", "From", "An arrow's tail, where its text stands; or one end of a dimension line.")
        .only("kind", LINES);
pub const TO: Param = point("to", "To", "The arrow's tip, or the line's other end.").only("kind", LINES);
pub const HEIGHT: Param = shown(
    "height",
    "Height",
    Kind::Number,
    "On a line: the share of the way up the panel. A pair gives that of `from` and that of `to`.",
)
.arity(Arity::Exactly(2))
.spreads()
.range(0.0, 1.0)
.default("0.85");
pub const FOLLOWS: Param = shown(
    "follows",
    "Follows",
    Kind::Text,
    "An entry that has a place, such as `object.lens`. The coordinates then count from its centre.",
);
pub const VIEW: Param =
    shown("view", "Only in view", Kind::Text, "By default it is in every view whose top panel shows the box.");
pub const PANEL: Param =
    shown("panel", "Panel", Kind::Integer, "Which panel it is on, counted from the top.").range(1.0, 8.0).default("1");
/// Curves and measures have it too.
pub const HIDDEN: Param =
    shown("hidden", "Hidden", Kind::Flag, "Leaves it off the screen. A cue's `reveal` sets this until its click.");

pub const SECTION: Section = Section::list(
    "annotation",
    "Annotation",
    64,
    &[NAME, TEXT, KIND, AT, FROM, TO, HEIGHT, FOLLOWS, VIEW, PANEL, HIDDEN],
)
.handles(&[Handle::Place(AT.key), Handle::Ends(FROM.key, TO.key), Handle::Height(HEIGHT.key)])
.tools(&[
    Tool::new("label", "Label", Icon::Label, "text = 'Label', at = [0, 0, 0]"),
    Tool::new("arrow", "Arrow", Icon::Arrow, "text = '', kind = 'arrow', from = [0, 0, 0], to = [0, 0, 0]"),
    Tool::new(
        "dimension",
        "Dimension line",
        Icon::Dimension,
        "text = '', kind = 'dimension', from = [0, 0, 0], to = [0, 0, 0]",
    ),
]);
