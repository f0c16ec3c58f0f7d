//! The menu on a row's name: its default, a formula, or a slider.

use egui::{Button, Ui};

use super::typing::{as_typed, is_literal, written};
use crate::app::entries;
use crate::formula::{COORDINATES, real};
use crate::scene::common::NAME;
use crate::scene::{Arity, Edit, Kind, Slot, Table, Value};
use crate::simulation::Setup;
use crate::units::Unit;

pub fn show(ui: &mut Ui, setup: &Setup, table: &Table, slot: &Slot, edits: &mut Vec<Edit>) {
    let param = slot.param;
    let key = &table.key(param.key);
    if ui.add_enabled(slot.written.is_some() && !param.required, Button::new("Use the default")).clicked() {
        edits.push(Edit::remove(key));
    }
    let number = |value: &Value| match value {
        Value::Formula(formula) => formula.constant().and_then(real),
        _ => value.number(),
    };
    let (values, is_list) = match &slot.value {
        Some(Value::List(list)) if param.arity != Arity::Pairs => (list.iter().filter_map(number).collect(), true),
        value => (value.iter().filter_map(number).collect::<Vec<_>>(), false),
    };
    let unit = setup.settings.unit_for(table, slot);
    if values.is_empty() || !is_literal(slot) {
        return;
    }
    // The values as they are, but for one that is put in quotes.
    let with = |part: usize, formula: String| {
        let mut parts =
            (0..values.len()).map(|n| if n == part { formula.as_str().into() } else { written(values[n], unit) });
        Edit { key: key.to_owned(), value: if is_list { Some(parts.collect()) } else { parts.next() } }
    };
    if ui.button("Type a formula").clicked() {
        edits.push(with(0, formula_of(values[0], unit)));
    }
    for (part, &value) in values.iter().enumerate().filter(|_| !matches!(param.kind, Kind::Integer)) {
        let (which, button) = match param.arity {
            _ if !is_list || values.len() == 1 => (String::new(), "Make a slider".to_owned()),
            Arity::PerAxis | Arity::Exactly(3) => {
                (format!(" {}", COORDINATES[part.min(2)]), format!("Make a slider for {}", COORDINATES[part.min(2)]))
            }
            _ => (format!(" {}", part + 1), format!("Make a slider for value {}", part + 1)),
        };
        if ui.button(button).clicked() {
            let reach = match (param.unit, param.min < 0.0) {
                ("degrees", _) => 90.0,
                ("length", true) => 0.2 * setup.plan.grid.size[part.min(2)],
                _ if value == 0.0 => 1.0,
                _ => 0.5 * value.abs(),
            };
            let range = [value - reach, value + reach].map(|end| end.clamp(param.min, param.max));
            let owner = table.text(&NAME).map_or(String::new(), |name| format!(" of {name}"));
            let stem = format!("{}{which}", param.key).replace(' ', "_");
            let label = format!("{}{which}{owner}", param.label);
            let (name, declaration) = entries::slider(
                &setup.scene,
                &stem,
                &label,
                [value, range[0], range[1]].map(|value| written(value, unit)),
            );
            edits.extend([declaration, with(part, name)]);
        }
    }
}

/// A text that holds the value, and that a row takes for a formula.
fn formula_of(value: f64, unit: Unit) -> String {
    let text = as_typed(&written(value, unit));
    if unit == Unit::NONE { text } else { format!("{text} + 0") }
}
