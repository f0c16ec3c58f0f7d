//! The bar along the top.

use egui::{Align, Button, Label, Layout, RichText, Ui};

use super::{Action, App, Page};
use crate::figure::theme::semibold;

/// Below this width the buttons fold into a menu.
const NARROW: f32 = 760.0;

pub fn show(ui: &mut Ui, app: &App, actions: &mut Vec<Action>) {
    let buttons = [
        ("Open", "Open a scene or snapshot (Ctrl+O)", false, Action::AskToOpen),
        ("Save scene", "Save the scene with its present settings (Ctrl+S)", false, Action::AskToSave),
        ("Lab", "What a GPU buys, measured on this machine", app.page == Page::Lab, Action::ToggleLab),
        ("Timing", "How fast it runs (T)", app.timing.is_open, Action::ToggleTiming),
        (if app.theme.dark { "Light" } else { "Dark" }, "Change the colours (L)", false, Action::ToggleTheme),
        ("Keys", "List the keys (?)", app.shows_keys, Action::ToggleKeys),
    ]
    .map(|(label, tip, is_on, action)| (label, tip.to_owned(), is_on, action));
    ui.horizontal(|ui| {
        if ui.add(Button::new("Gallery").selected(app.page == Page::Gallery)).on_hover_text("Choose a scene (G)").clicked() {
            actions.push(Action::ToggleGallery);
        }
        app.export_menu(ui, actions);
        ui.add_space(6.0);
        let mut button = |ui: &mut Ui, (label, tip, is_on, action): &(&str, String, bool, Action)| {
            if ui.add(Button::selectable(*is_on, *label)).on_hover_text(tip).clicked() {
                actions.push(action.clone());
            }
        };
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            if ui.available_width() < NARROW {
                ui.menu_button("Menu", |ui| buttons.iter().for_each(|each| button(ui, each)));
            } else {
                buttons.iter().rev().for_each(|each| button(ui, each));
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                let title = if app.page != Page::Stage { "Fieldscope".to_owned() } else { app.simulation.setup().title() };
                ui.add(Label::new(RichText::new(title).font(semibold(19.0))).truncate());
            });
        });
    });
}
