//! The tool in hand, what is selected, and what the pointer is in the middle of.

use super::{curve::Curve, drag::Drag, sheet::Spot, stroke::Stroke};
use crate::scene::{Section, Settings, Table, Tool};

#[derive(Clone, Copy, Default)]
pub enum Mode {
    #[default]
    Select,
    Ruler,
    Add(&'static Section, &'static Tool),
}

impl Mode {
    pub fn label(self) -> &'static str {
        match self {
            Mode::Select => "Select and move",
            Mode::Ruler => "Ruler",
            Mode::Add(_, tool) => tool.label,
        }
    }

    pub fn hint(self) -> &'static str {
        match self {
            Mode::Select => "Drag a thing, or its handles. Delete removes it.",
            Mode::Ruler => "Drag to measure a length and an angle.",
            Mode::Add(_, tool) if Curve::is_drawn_by(tool) => {
                "Drag across the graph to draw it; with Shift, in a straight line."
            }
            Mode::Add(_, tool) if tool.paints => "Drag to paint; with Shift, in a straight line.",
            Mode::Add(_, tool) if tool.entry.contains("from") => "Drag from one end to the other.",
            Mode::Add(..) => "Click on the picture; with Shift, to add several.",
        }
    }
}

/// One entry of a list. It lapses when the list changes length, since the entries may then have moved.
#[derive(Clone, Copy)]
pub struct Selection {
    pub section: &'static Section,
    pub index: usize,
    pub of: usize,
}

impl Selection {
    /// The entry that is about to be added.
    pub fn next(section: &'static Section, settings: &Settings) -> Self {
        let index = settings.list(section).len();
        Self { section, index, of: index + 1 }
    }

    pub fn table(self, settings: &Settings) -> Option<&Table> {
        Some(settings.list(self.section)).filter(|list| list.len() == self.of)?.get(self.index)
    }

    pub fn id(self) -> (&'static str, usize) {
        (self.section.key, self.index)
    }
}

pub enum Gesture {
    /// Left to the figure, which pans or turns.
    Free,
    Drag(Box<Drag>),
    Place(&'static Section, &'static Tool, Spot, egui::Pos2),
    Paint(Stroke),
    Draw(&'static Section, &'static Tool, Curve),
    Measure,
    /// Nothing more happens until the button is let go.
    Spent,
}
