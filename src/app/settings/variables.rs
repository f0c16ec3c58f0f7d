//! The scene's variables and sliders, to be changed, added and removed.

use egui::{CollapsingHeader, Ui};
use toml_edit::{InlineTable, Value as Toml};

use super::rows::{beside_name, text_box};
use super::typing::{self, as_typed};
use crate::app::entries::free_variable;
use crate::app::style::named;
use crate::scene::{Edit, Scene};
use crate::simulation::Setup;

/// Each key of a slider, its label, and whether it holds words.
const PARTS: [(&str, &str, bool); 6] = [
    ("label", "Label", true),
    ("value", "Value", false),
    ("min", "Lowest", false),
    ("max", "Highest", false),
    ("step", "Notch", false),
    ("unit", "Unit", true),
];

pub fn show(ui: &mut Ui, setup: &Setup, edits: &mut Vec<Edit>) {
    for (number, (name, definition)) in setup.scene.variables().into_iter().enumerate() {
        let key = format!("variables.{name}");
        let table = definition.as_inline_table();
        let slider = setup.settings.sliders.iter().find(|slider| slider.name == name);
        let kind = if slider.is_some() { "Slider" } else { "Variable" };
        let has_real_unit = slider.is_none_or(|slider| slider.has_real_unit);
        let unit =
            Some(setup.settings.unit_of(name)).filter(|unit| has_real_unit && unit.is_real()).unwrap_or_default();
        CollapsingHeader::new(format!("{kind}: {name}")).id_salt(("variable", number)).show(ui, |ui| {
            if let Some(new) = text_row(ui, "Name", "Variable name", name, "") {
                edits.extend(renaming(&setup.scene, name, &definition, &new));
            }
            for (part, label, is_words) in PARTS.into_iter().filter(|(part, ..)| table.is_some() || *part == "value") {
                let key = if table.is_some() { format!("{key}.{part}") } else { key.clone() };
                let written = table.map_or(Some(&definition), |table| table.get(part));
                let spell = |toml| if is_words { as_typed(toml) } else { typing::shown(toml, unit) };
                let written = written.map_or(String::new(), spell);
                if let Some(typed) = text_row(ui, label, label, &written, "not set") {
                    let value =
                        if is_words { typed.as_str().into() } else { typing::in_unit(&Edit::typed(&typed), unit) };
                    edits.push(Edit { key, value: (!typed.is_empty()).then_some(value) });
                }
            }
            if let Some(mut is_log) = slider.map(|slider| slider.is_log) {
                beside_name(ui, "log", "Logarithmic", |ui| {
                    if named(ui.checkbox(&mut is_log, ""), "Logarithmic").changed() {
                        edits.push(Edit::set(format!("{key}.log"), is_log));
                    }
                });
            }
            if ui.button("Remove").on_hover_text("Refused while a formula uses it").clicked() {
                edits.push(Edit::remove(&key));
            }
        });
    }
}

fn text_row(ui: &mut Ui, label: &str, name: &str, written: &str, hint: &str) -> Option<String> {
    let mut typed = None;
    beside_name(ui, label, label, |ui| typed = text_box(ui, name, written, hint, false));
    typed
}

/// A name that is taken gets a number. Formulas are not rewritten, so a variable in use is refused its new name.
fn renaming(scene: &Scene, old: &str, definition: &Toml, new: &str) -> [Edit; 2] {
    let table = definition.as_inline_table().cloned();
    let table = table.unwrap_or_else(|| InlineTable::from_iter([("value", definition.clone())]));
    [Edit::remove(format!("variables.{old}")), Edit::set(format!("variables.{}", free_variable(scene, new)), table)]
}
