//! An editor for every key of a scene, made from the schema.

use egui::{Align, ComboBox, DragValue, Label, Layout, RichText, TextEdit, Ui, vec2};
use toml_edit::Value as Toml;

use super::style::named;
use crate::formula::COORDINATES;
use crate::scene::common::NAME;
use crate::scene::{Arity, Choice, Edit, Effect, Kind, Settings, Slot, Table, Value};
use crate::text::significant;

/// A painted list can run to thousands of entries.
const MOST_LISTED: usize = 64;

pub fn show(ui: &mut Ui, settings: &Settings, edits: &mut Vec<Edit>) {
    ui.spacing_mut().indent = 15.0;
    ui.label(RichText::new("Settings marked • restart the run. Right-click a name for its default.").small().weak());
    for (section, tables) in &settings.sections {
        for (index, table) in tables.iter().enumerate().take(MOST_LISTED) {
            let heading = match (section.most, table.text(&NAME)) {
                (None, _) => section.label.to_owned(),
                (_, Ok(name)) => format!("{}: {name}", section.label),
                _ => format!("{} {}", section.label, index + 1),
            };
            let header = egui::CollapsingHeader::new(heading).id_salt((section.key, index));
            header.show(ui, |ui| table.slots.iter().for_each(|slot| row(ui, table, slot, edits)));
        }
    }
}

/// One parameter's name and its control.
pub fn row(ui: &mut Ui, table: &Table, slot: &Slot, edits: &mut Vec<Edit>) {
    let (param, key) = (slot.param, table.key(slot.param.key));
    if let Some(Value::Table(inner)) = &slot.value {
        ui.collapsing(param.label, |ui| inner.slots.iter().for_each(|slot| row(ui, inner, slot, edits)));
        return;
    }
    ui.push_id(&key, |ui| {
        ui.horizontal_top(|ui| {
            let width = 0.42 * ui.available_width();
            ui.allocate_ui_with_layout(vec2(width, 24.0), Layout::left_to_right(Align::Center), |ui| {
                ui.set_min_size(vec2(width, 24.0));
                let text = format!("{}{}", param.label, if param.effect == Effect::Restart { " •" } else { "" });
                let unit = if param.unit.is_empty() { String::new() } else { format!(" ({})", param.unit) };
                let label = ui.add(
                    Label::new(RichText::new(text).size(13.0).weak())
                        .truncate()
                        .show_tooltip_when_elided(false)
                        .sense(egui::Sense::CLICK),
                );
                label.on_hover_text(format!("{}{unit}\n{}", param.label, param.help.replace('`', ""))).context_menu(
                    |ui| {
                        if ui
                            .add_enabled(
                                slot.written.is_some() && !param.required,
                                egui::Button::new("Use the default"),
                            )
                            .clicked()
                        {
                            edits.push(Edit::remove(&key));
                        }
                    },
                );
            });
            ui.vertical(|ui| control(ui, table, slot, &key, edits));
        });
    });
}

fn control(ui: &mut Ui, table: &Table, slot: &Slot, key: &str, edits: &mut Vec<Edit>) {
    let param = slot.param;
    match (param.kind, &slot.value) {
        (Kind::Flag, _) => {
            let mut is_on = table.flag(param);
            if named(ui.checkbox(&mut is_on, ""), param.label).changed() {
                edits.push(Edit::set(key, is_on));
            }
        }
        (Kind::Choice(choices), Some(Value::List(sides))) if param.arity == Arity::PerSide => {
            edits.extend(edges(ui, choices, sides).map(|value| Edit::set(key, value)));
        }
        (Kind::Choice(choices), value) if param.arity == Arity::One => {
            let Some(word) = choose(ui, param.label, choices, value.as_ref().and_then(Value::text)) else { return };
            // Keys that belonged to the old choice go with it.
            let orphans = table
                .slots
                .iter()
                .filter(|other| other.param.only.is_some_and(|(on, words)| on == param.key && !words.contains(&word)));
            edits.extend(orphans.map(|orphan| Edit::remove(table.key(orphan.param.key))).chain([Edit::set(key, word)]));
        }
        (Kind::Number | Kind::Integer, Some(value))
            if is_literal(slot) && !matches!(param.arity, Arity::Any | Arity::Pairs) =>
        {
            edits.extend(numbers(ui, slot, value).map(|value| Edit::set(key, value)));
        }
        _ => edits.extend(text(ui, slot).map(|value| Edit { key: key.to_owned(), value })),
    }
}

fn is_literal(slot: &Slot) -> bool {
    slot.written
        .as_ref()
        .is_none_or(|toml| !toml.is_str() && toml.as_array().is_none_or(|list| !list.iter().any(Toml::is_str)))
}

/// A dragged number without the binary fraction's tail, and whole if it can be.
pub fn tidy(value: f64) -> Toml {
    let value = significant(value, 9).parse().unwrap_or(value);
    if value.fract() == 0.0 && value.abs() < 1e15 { (value as i64).into() } else { value.into() }
}

fn numbers(ui: &mut Ui, slot: &Slot, value: &Value) -> Option<Toml> {
    let param = slot.param;
    let before: Vec<f64> = if let Value::List(list) = value {
        list.iter().filter_map(Value::number).collect()
    } else {
        value.number().into_iter().collect()
    };
    let mut after = before.clone();
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        ui.spacing_mut().button_padding.x = 4.0;
        for (index, number) in after.iter_mut().enumerate() {
            let speed = 0.005 * if *number == 0.0 { 1.0 } else { number.abs() };
            let drag = DragValue::new(number).range(param.min..=param.max).update_while_editing(false);
            let drag = match param.kind {
                Kind::Integer => drag.speed(speed.max(0.1)).fixed_decimals(0),
                _ => drag.speed(speed).custom_formatter(|value, _| significant(value, 5)),
            };
            named(ui.add(drag), &format!("{} {}", param.label, index + 1));
        }
    });
    let mut values =
        after.iter().map(|&number| tidy(if matches!(param.kind, Kind::Integer) { number.round() } else { number }));
    (after != before).then(|| if param.arity == Arity::One { values.next() } else { Some(values.collect()) })?
}

/// A text box whose change is taken when it loses the focus. The inner `None` means that it was emptied.
fn text(ui: &mut Ui, slot: &Slot) -> Option<Option<Toml>> {
    let written = slot.written.as_ref().map(|toml| match toml.as_str() {
        Some(text) => text.to_owned(),
        None if matches!(slot.param.kind, Kind::Table(_)) => toml.to_string(),
        None => toml.clone().decorated("", "").to_string().replace('"', ""),
    });
    let (id, written) = (ui.scope_id().with("typing"), written.unwrap_or_default());
    let mut typed = ui.data(|data| data.get_temp(id)).unwrap_or_else(|| written.clone());
    let hint = slot.param.default.map_or("not set", |default| default.trim_matches('\''));
    let response =
        named(ui.add(TextEdit::singleline(&mut typed).hint_text(hint).desired_width(f32::INFINITY)), slot.param.label);
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, typed));
        return None;
    }
    ui.data_mut(|data| data.remove::<String>(id));
    let is_plain_text = matches!(slot.param.kind, Kind::Text) && slot.param.arity == Arity::One;
    let is_taken = typed != written && !ui.input(|input| input.key_pressed(egui::Key::Escape));
    is_taken.then(|| {
        (!typed.trim().is_empty()).then(|| if is_plain_text { typed.trim().into() } else { Edit::typed(&typed) })
    })
}

fn choose(ui: &mut Ui, name: &str, choices: &'static [Choice], current: Option<&str>) -> Option<&'static str> {
    let shown = choices.iter().find(|(word, _)| Some(*word) == current).map_or("Not set", |(_, label)| *label);
    let picker = ComboBox::from_id_salt(name)
        .selected_text(shown)
        .width(ui.available_width())
        .height(400.0)
        .truncate()
        .show_ui(ui, |ui| {
            let clicked =
                choices.iter().filter(|(word, label)| ui.selectable_label(Some(*word) == current, *label).clicked());
            clicked.last().map(|(word, _)| *word)
        });
    named(picker.response, name);
    picker.inner.flatten().filter(|word| Some(*word) != current)
}

/// One choice while all edges agree, and otherwise one for each side.
fn edges(ui: &mut Ui, choices: &'static [Choice], sides: &[Value]) -> Option<Toml> {
    let mut words: Vec<&str> = sides.iter().filter_map(Value::text).collect();
    if words.iter().all(|word| *word == words[0]) {
        return choose(ui, "Edges", choices, Some(words[0])).map(Toml::from);
    }
    let picks = (0..words.len()).filter_map(|side| {
        let name = format!("{}{}", ["−", "+"][side % 2], COORDINATES[side / 2]);
        ui.horizontal(|ui| {
            ui.label(RichText::new(&name).weak());
            choose(ui, &format!("Edge at {name}"), choices, Some(words[side])).map(|word| (side, word))
        })
        .inner
    });
    let (side, word) = picks.last()?;
    if word == "periodic" || words[side] == "periodic" {
        words[side ^ 1] = word;
    }
    words[side] = word;
    Some(words.chunks(2).map(|pair| pair.iter().copied().collect::<Toml>()).collect())
}
