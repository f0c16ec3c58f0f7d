//! A parameter's row: its name, and a control that suits its type.

use std::borrow::Cow;

use egui::{Align, ComboBox, FontId, Label, Layout, Response, RichText, TextEdit, Ui, vec2};
use toml_edit::Value as Toml;

use super::{menu, typing};
use crate::app::entries;
use crate::app::number_box::{Entry, NumberBox};
use crate::app::style::{choice_text, named, subscripted};
use crate::formula::COORDINATES;
use crate::scene::common::{NAME, NOTE, probe, theory, view};
use crate::scene::shape::keys as shape;
use crate::scene::{ANY_UNIT, Arity, Choice, Edit, Effect, Kind, Param, Section, Slot, Table, Value};
use crate::session::tidy;
use crate::simulation::Setup;
use crate::text::plain;
use crate::units::Unit;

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
    if matches!((param.kind, param.arity), (Kind::Table(_), Arity::Any)) {
        ui.collapsing(param.label, |ui| listed_rows(ui, setup, table, slot, edits));
        return;
    }
    if let Some(inner) = inner_table(table, slot) {
        ui.collapsing(param.label, |ui| inner_rows(ui, setup, slot, &inner, edits));
        return;
    }
    let text = format!("{}{}", param.label, if param.effect == Effect::Restart { " •" } else { "" });
    let current = slot.value.as_ref().and_then(Value::text);
    let unit = setup.settings.unit_for(table, slot);
    let label = beside_name(ui, &key, &text, |ui| match known_words(setup, table, slot) {
        Some(words) => edits.extend(choose(ui, param.label, &words, current).map(|word| Edit::set(&key, word))),
        None => control(ui, table, slot, unit, edits),
    });
    let help = |ui: &mut Ui| {
        let is_unnamed = unit == Unit::NONE && !["", ANY_UNIT].contains(&param.unit);
        let unit = if is_unnamed { format!(" ({})", param.unit) } else { String::new() };
        ui.label(choice_text(ui, &format!("{}{unit}\n{}", param.label, param.help.replace('`', ""))));
    };
    label.on_hover_ui(help).context_menu(|ui| menu::show(ui, setup, table, slot, edits));
}

/// The table that a key holds. One that is not given is there to be filled in, unless one value would do for it.
pub fn inner_table<'a>(table: &Table, slot: &'a Slot) -> Option<Cow<'a, Table>> {
    match (&slot.value, slot.param.kind) {
        (Some(Value::Table(inner)), _) => Some(Cow::Borrowed(inner)),
        (None, Kind::Table(params)) if slot.param.main_key().is_none() && slot.param.arity == Arity::One => {
            let slots = params.iter().map(|param| Slot { param, value: None, written: None }).collect();
            Some(Cow::Owned(Table { path: table.key(slot.param.key), slots }))
        }
        _ => None,
    }
}

fn inner_rows(ui: &mut Ui, setup: &Setup, slot: &Slot, inner: &Table, edits: &mut Vec<Edit>) {
    let mut own = Vec::new();
    all(ui, setup, inner, &mut own);
    // A lone value has to become a table before it can hold a key.
    let lone = slot.written.as_ref().filter(|written| !own.is_empty() && !written.is_inline_table());
    edits.extend(lone.and_then(|lone| slot.param.as_table(lone)).map(|table| Edit::set(&inner.path, table)));
    edits.extend(own);
    if slot.written.is_some() && ui.button("Clear").clicked() {
        edits.push(Edit::remove(&inner.path));
    }
}

/// A list of tables, with buttons that add one and take one out. A new one has 1 for each key that must be given.
fn listed_rows(ui: &mut Ui, setup: &Setup, table: &Table, slot: &Slot, edits: &mut Vec<Edit>) {
    let Kind::Table(params) = slot.param.kind else { return };
    let key = table.key(slot.param.key);
    let mut list = match &slot.written {
        Some(Toml::Array(list)) => list.clone(),
        lone => lone.iter().cloned().collect(),
    };
    let mut own = Vec::new();
    for (index, inner) in table.tables(slot.param).into_iter().enumerate() {
        all(ui, setup, inner, &mut own);
        if ui.push_id(index, |ui| ui.button("Remove")).inner.clicked() {
            list.remove(index);
            edits.push(Edit { key: key.clone(), value: (!list.is_empty()).then(|| list.clone().into()) });
        }
        ui.separator();
    }
    // A lone table has to become a list before its keys can be reached by number.
    let is_lone = slot.written.as_ref().is_some_and(|written| !written.is_array());
    edits.extend((is_lone && !own.is_empty()).then(|| Edit::set(&key, list.clone())).into_iter().chain(own));
    if ui.button("Add one").clicked() {
        let required = params.iter().filter(|param| param.required);
        list.push(required.map(|param| (param.key, Toml::from(1))).collect::<toml_edit::InlineTable>());
        edits.push(Edit::set(key, list));
    }
}

/// Returns the name's label.
pub fn beside_name(ui: &mut Ui, id: &str, name: &str, control: impl FnOnce(&mut Ui)) -> Response {
    let row = |ui: &mut Ui| {
        let size = vec2(0.42 * ui.available_width(), 24.0);
        let label = ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
            ui.set_min_size(size);
            ui.visuals_mut().override_text_color = Some(ui.visuals().weak_text_color());
            let label = Label::new(subscripted(name, FontId::proportional(13.0))).truncate();
            ui.add(label.show_tooltip_when_elided(false).sense(egui::Sense::CLICK))
        });
        ui.vertical(control);
        label.inner
    };
    ui.push_id(id, |ui| ui.horizontal_top(row).inner).inner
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
        let names = probes.iter().map(|probe| &*probe.name).chain(plan.monitors.iter().map(|monitor| monitor.name()));
        Some(names.map(|name| (name, name)).collect())
    } else if is(&theory::SECTION, &theory::FIELD) {
        Some(fields())
    } else {
        is(&view::SECTION, &view::SHOW).then(|| plan.views.iter().map(|view| (&*view.name, &*view.label)).collect())
    }
}

fn control(ui: &mut Ui, table: &Table, slot: &Slot, unit: Unit, edits: &mut Vec<Edit>) {
    let param = slot.param;
    let key = &table.key(param.key);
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
            if typing::is_literal(slot) && !matches!(param.arity, Arity::Any | Arity::Pairs) =>
        {
            edits.extend(numbers(ui, slot, value, unit).map(|value| Edit::set(key, value)));
        }
        _ => edits.extend(text(ui, slot, unit).map(|value| Edit { key: key.to_owned(), value })),
    }
}

fn numbers(ui: &mut Ui, slot: &Slot, value: &Value, unit: Unit) -> Option<Toml> {
    let param = slot.param;
    let items = if let Value::List(list) = value { list } else { std::slice::from_ref(value) };
    let is_whole = matches!(param.kind, Kind::Integer);
    let number_box = |ui: &mut Ui, index: usize, value: f64| {
        let speed = 0.005 * if value == 0.0 { 1.0 } else { value.abs() };
        let (speed, digits) = if is_whole { (speed.max(0.1), 16) } else { (speed, 5) };
        let own = NumberBox { value, unit, speed, range: [param.min, param.max], digits };
        match own.show(ui, &format!("{} {}", param.label, index + 1))? {
            Entry::Dragged(to) if is_whole => (to.round() != value).then(|| tidy(to.round())),
            Entry::Dragged(to) => Some(typing::written(to, unit)),
            Entry::Typed(text) => Some(typing::in_unit(&Edit::typed(&text), unit)),
        }
    };
    let before: Vec<f64> = items.iter().filter_map(Value::number).collect();
    let boxes = ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        ui.spacing_mut().button_padding.x = 4.0;
        before.iter().enumerate().filter_map(|(index, &value)| Some((index, number_box(ui, index, value)?))).last()
    });
    let (changed, value) = boxes.inner?;
    if param.arity == Arity::One {
        return Some(value);
    }
    let written = slot.written.as_ref().map_or(Vec::new(), entries::leaves);
    let kept = |index: usize| written.get(index).or(written.first()).map(|leaf| (*leaf).clone().decorated("", ""));
    let part = |index: usize| if index == changed { value.clone() } else { kept(index).unwrap_or(tidy(before[index])) };
    Some((0..before.len()).map(part).collect())
}

/// The inner `None` means that it was emptied.
fn text(ui: &mut Ui, slot: &Slot, unit: Unit) -> Option<Option<Toml>> {
    let param = slot.param;
    let written = slot.written.as_ref().map_or(String::new(), |toml| typing::shown(toml, unit));
    let hint = match (param.default, param.main_key()) {
        (Some(default), _) => typing::shown(&Edit::typed(default), unit),
        (None, Some(main)) => unit.label(&main.label.to_lowercase()),
        (None, None) => unit.label("not set"),
    };
    let typed = text_box(ui, param.label, &written, &hint, param.key == NOTE.key)?;
    Some((!typed.is_empty()).then(|| typing::value(param, &typed, unit)))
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
    let picker =
        ComboBox::from_id_salt(name).selected_text(choice_text(ui, shown)).width(ui.available_width()).height(400.0);
    let picker = picker.truncate().show_ui(ui, |ui| {
        let is_clicked = |(word, label): &&(&str, &str)| {
            ui.selectable_label(Some(*word) == current, choice_text(ui, label)).clicked()
        };
        // Only a pointer's click closes it unasked.
        choices.iter().filter(is_clicked).last().map(|(word, _)| *word).inspect(|_| ui.close())
    });
    // A narrow panel cuts a long choice short.
    named(picker.response, name).on_hover_text(plain(shown));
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
