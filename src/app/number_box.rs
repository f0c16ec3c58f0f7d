//! A number with its unit, which can be dragged or typed over.

use std::cell::Cell;

use egui::{DragValue, Ui};

use super::style::named;
use crate::text::significant;
use crate::units::Unit;

pub struct NumberBox {
    /// In the solver's units, as `speed` and `range` are.
    pub value: f64,
    pub unit: Unit,
    /// The change for each point that it is dragged.
    pub speed: f64,
    /// Where a drag stops. What is typed is passed on whatever it is, so that the scene's reader can refuse it.
    pub range: [f64; 2],
    pub digits: usize,
}

pub enum Entry {
    /// In the solver's units.
    Dragged(f64),
    Typed(String),
}

impl NumberBox {
    /// `name` is for screen readers.
    pub fn show(self, ui: &mut Ui, name: &str) -> Option<Entry> {
        let before = self.value * self.unit.factor;
        let mut shown = before;
        let typed = Cell::new(None);
        let keep = |text: &str| {
            typed.set(Some(text.trim().to_owned()));
            None
        };
        let drag = DragValue::new(&mut shown)
            .speed(self.speed * self.unit.factor)
            .max_decimals(15)
            .suffix(self.unit.suffix())
            .update_while_editing(false)
            .custom_formatter(|value, _| significant(value, self.digits))
            .custom_parser(keep);
        let [min, max] = self.range.map(|end| end * self.unit.factor);
        named(ui.add(drag.range(min..=max).clamp_existing_to_range(false)), name);
        match typed.take() {
            // Leaving the box as it was must not round the value.
            Some(text) => (!text.is_empty() && text != significant(before, self.digits)).then_some(Entry::Typed(text)),
            None => (shown != before).then(|| Entry::Dragged(shown / self.unit.factor)),
        }
    }
}
