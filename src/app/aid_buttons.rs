//! The buttons for pointing, in a row or in a menu.

use egui::{Button, Ui};

use super::action::Action;
use super::pointing::{AIDS, Pointing};

pub fn show(ui: &mut Ui, pointing: &Pointing, actions: &mut Vec<Action>) {
    let held = AIDS.map(|(aid, name, key)| (name, key, pointing.aid == Some(aid), Action::Point(aid)));
    let others = [
        ("Keep the ink", "K", false, Action::KeepInk),
        ("Erase the ink", "X", false, Action::EraseInk),
        ("Blank", "B", pointing.is_blank, Action::ToggleBlank),
    ];
    for (name, key, is_on, action) in held.into_iter().chain(others) {
        actions.extend(ui.add(Button::new(name).shortcut_text(key).selected(is_on)).clicked().then_some(action));
    }
}
