//! A parameter's row: its name, and a control that suits its type.

use egui::{Align, Button, ComboBox, DragValue, Label, Layout, Response, RichText, TextEdit, Ui, vec2};
use toml_edit::Value as Toml;

use crate::app::entries;
use crate::app::style::named;
use crate::formula::{COORDINATES, real};
use crate::scene::common::{NAME, NOTE, probe, theory, view};
use crate::scene::shape::keys as shape;
use crate::scene::{Arity, Choice, Edit, Effect, Kind, Param, Section, Slot, Table, Value};
use crate::session::tidy;
use crate::simulation::Setup;
use crate::text::significant;

pub fn all(ui: &mut Ui, setup: &Setup, table: &Table, edits: &mut Vec<Edit>) {
    table.slots.iter().for_each(|slot| row(ui, setup, table, slot, edits));
}

/// The rows that the entry gives, but for its name and shape, and the others folded away.
pub fn entry_rows(ui: &mut Ui, setup: &Setup, table: &Table, edits: &mut Vec<Edit>) {
    let is_prominent = |slot: &&Slot| {
        slot.written.is_some() && ![NAME.key, shape::SHAPE.key, shape::POINTS.key].contains(&slot.param.key)
    };
    let (prominent, rest): (Vec<&Slot>, Vec<&Slot>) = table.slots.iter().partition(is_prominent);
    // A row keeps its place while it is in use, even once it has been written.
    let id = ui.scope_id().with(&table.path);
    let is_in_use = ui.ctx().dragged_id().is_some();
    let keys = |slots: &[&Slot]| slots.iter().map(|slot| slot.param.key).collect::<Vec<_>>();
    let shown = ui.data(|data| data.get_temp(id)).filter(|_| is_in_use).unwrap_or_else(|| keys(&prominent));
    ui.data_mut(|data| data.insert_temp(id, shown.clone()));
    let mut rows = |ui: &mut Ui, wanted: bool| {
        let slots = prominent.iter().chain(&rest).filter(|slot| shown.contains(&slot.param.key) == wanted);
        slots.for_each(|slot| row(ui, setup, table, slot, edits));
    };
    rows(ui, true);
    ui.collapsing("More", |ui| rows(ui, false));
}

/// One parameter's name and its control.
pub fn row(ui: &mut Ui, setup: &Setup, table: &Table, slot: &Slot, edits: &mut Vec<Edit>) {
    let param = slot.param;
    let key = table.key(param.key);
    if let Some(Value::Table(inner)) = &slot.value {
        ui.collapsing(param.label, |ui| all(ui, setup, inner, edits));
        return;
    }
    let text = format!("{}{}", param.label, if param.effect == Effect::Restart { " •" } else { "" });
    let current = slot.value.as_ref().and_then(Value::text);
    let label = beside_name(ui, &key, &text, |ui| match known_words(setup, table, slot) {
        Some(words) => edits.extend(choose(ui, param.label, &words, current).map(|word| Edit::set(&key, word))),
        None => control(ui, table, slot, &key, edits),
    });
    let unit = if param.unit.is_empty() { String::new() } else { format!(" ({})", param.unit) };
    let help = format!("{}{unit}\n{}", param.label, param.help.replace('`', ""));
    label.on_hover_text(help).context_menu(|ui| menu(ui, setup, table, slot, edits));
}

/// Returns the name's label.
pub fn beside_name(ui: &mut Ui, id: &str, name: &str, control: impl FnOnce(&mut Ui)) -> Response {
    let row = |ui: &mut Ui| {
        let size = vec2(0.42 * ui.available_width(), 24.0);
        let label = ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
            ui.set_min_size(size);
            let label = Label::new(RichText::new(name).size(13.0).weak()).truncate();
            ui.add(label.show_tooltip_when_elided(false).sense(egui::Sense::CLICK))
        });
        ui.vertical(control);
        label.inner
    };
    ui.push_id(id, |ui| ui.horizontal_top(row).inner).inner
}

fn menu(ui: &mut Ui, setup: &Setup, table: &Table, slot: &Slot, edits: &mut Vec<Edit>) {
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
    if values.is_empty() || !is_literal(slot) {
        return;
    }
    // The values as they are, but for one that is put in quotes.
    let with = |part: usize, formula: String| {
        let mut parts = (0..values.len()).map(|n| if n == part { formula.as_str().into() } else { tidy(values[n]) });
        Edit { key: key.to_owned(), value: if is_list { Some(parts.collect()) } else { parts.next() } }
    };
    if ui.button("Type a formula").clicked() {
        edits.push(with(0, tidy(values[0]).to_string()));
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
            let (name, declaration) = entries::slider(&setup.scene, &stem, &label, value, range);
            edits.extend([declaration, with(part, name)]);
        }
    }
}

/// For a key that names something in the scene: each word that it could hold, with its label.
fn known_words<'a>(setup: &'a Setup, table: &Table, slot: &Slot) -> Option<Vec<(&'a str, &'a str)>> {
    let Setup { plan, probes, .. } = setup;
    let fields = || plan.fields.iter().map(|field| (&*field.name, &*field.label)).collect();
    let totals = || plan.totals.iter().map(|total| (&*total.name, &*total.label)).collect();
    let is = |section: &Section, param: &Param| {
        (table.path.split('.').next(), slot.param.key) == (Some(section.key), param.key)
    };
    if is(&probe::SECTION, &probe::QUANTITY) {
        let is_placed = [&probe::AT, &probe::MODE, &probe::FROM].iter().any(|place| table.has(place));
        Some(if is_placed { fields() } else { totals() })
    } else if is(&theory::SECTION, &theory::PROBE) {
        Some(probes.iter().map(|probe| (&*probe.name, &*probe.name)).collect())
    } else if is(&theory::SECTION, &theory::FIELD) {
        Some(fields())
    } else {
        is(&view::SECTION, &view::SHOW).then(|| plan.views.iter().map(|view| (&*view.name, &*view.label)).collect())
    }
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
            let is_left_behind = |(on, words): (&str, &[&str])| on == param.key && !words.contains(&word);
            let orphans = table.slots.iter().filter(|other| other.param.only.is_some_and(is_left_behind));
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
    !slot.written.iter().flat_map(entries::leaves).any(Toml::is_str)
}

fn numbers(ui: &mut Ui, slot: &Slot, value: &Value) -> Option<Toml> {
    let param = slot.param;
    let items = if let Value::List(list) = value { list } else { std::slice::from_ref(value) };
    let before: Vec<f64> = items.iter().filter_map(Value::number).collect();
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

/// The inner `None` means that it was emptied.
fn text(ui: &mut Ui, slot: &Slot) -> Option<Option<Toml>> {
    let param = slot.param;
    let written = slot.written.as_ref().map_or(String::new(), as_typed);
    let hint = param.default.map_or("not set", |default| default.trim_matches('\''));
    let typed = text_box(ui, param.label, &written, hint, param.key == NOTE.key)?;
    Some((!typed.is_empty()).then(|| match (param.kind, param.arity, Edit::typed(&typed)) {
        (Kind::Text, Arity::One, _) => typed.into(),
        (Kind::Text, _, Toml::Array(list)) => list.iter().map(as_typed).collect(),
        (.., value) => value,
    }))
}

/// A value as it would be typed, with no quotes round words and formulas.
pub fn as_typed(toml: &Toml) -> String {
    match toml {
        Toml::String(text) => text.value().clone(),
        Toml::Array(list) => format!("[{}]", list.iter().map(as_typed).collect::<Vec<_>>().join(", ")),
        other => other.clone().decorated("", "").to_string(),
    }
}

/// A text box whose change is taken when it loses the focus.
pub fn text_box(ui: &mut Ui, name: &str, written: &str, hint: &str, is_long: bool) -> Option<String> {
    let id = ui.scope_id().with("typing");
    let mut typed = ui.data(|data| data.get_temp(id)).unwrap_or_else(|| written.to_owned());
    let editor = if is_long { TextEdit::multiline(&mut typed) } else { TextEdit::singleline(&mut typed) };
    if named(ui.add(editor.hint_text(hint).desired_width(f32::INFINITY)), name).has_focus() {
        ui.data_mut(|data| data.insert_temp(id, typed));
        return None;
    }
    ui.data_mut(|data| data.remove::<String>(id));
    (typed != written && !ui.input(|input| input.key_pressed(egui::Key::Escape))).then(|| typed.trim().to_owned())
}

fn choose<'a>(ui: &mut Ui, name: &str, choices: &[(&'a str, &'a str)], current: Option<&str>) -> Option<&'a str> {
    let shown = choices.iter().find(|(word, _)| Some(*word) == current).map_or("Not set", |(_, label)| *label);
    let picker = ComboBox::from_id_salt(name).selected_text(shown).width(ui.available_width()).height(400.0);
    let picker = picker.truncate().show_ui(ui, |ui| {
        let is_clicked = |(word, label): &&(&str, &str)| ui.selectable_label(Some(*word) == current, *label).clicked();
        // Only a pointer's click closes it unasked.
        choices.iter().filter(is_clicked).last().map(|(word, _)| *word).inspect(|_| ui.close())
    });
    // A narrow panel cuts a long choice short.
    named(picker.response, name).on_hover_text(shown);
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
