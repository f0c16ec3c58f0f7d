//! An editor for everything in a scene, made from the schema.

mod menu;
mod rows;
mod typing;
mod variables;

use egui::{Button, CollapsingHeader, RichText, Ui};

use super::entries;
use crate::scene::common::NAME;
use crate::scene::{Edit, Section, Table};
use crate::simulation::Setup;
use crate::solvers::View;
pub use rows::{entry_rows, row};

/// Returns the list that has been added to, if any has.
pub fn show(ui: &mut Ui, setup: &Setup, view: &View, edits: &mut Vec<Edit>) -> Option<&'static Section> {
    ui.spacing_mut().indent = 15.0;
    let advice = "Settings marked • restart the run. Right-click a name for its default, a formula or a slider.";
    ui.label(RichText::new(advice).small().weak());
    let added = ui.menu_button("Add…", |ui| additions(ui, setup, view, edits));
    ui.collapsing("Title and note", |ui| rows::all(ui, setup, &setup.settings.heading, edits));
    variables::show(ui, setup, edits);
    for (section, tables) in &setup.settings.sections {
        for (index, table) in tables.iter().enumerate() {
            CollapsingHeader::new(heading(section, index, table)).id_salt((section.key, index)).show(ui, |ui| {
                rows::all(ui, setup, table, edits);
                if section.most.is_some() && ui.button("Remove").clicked() {
                    edits.extend(entries::removal(section, table, &setup.settings));
                }
            });
        }
    }
    added.inner.flatten()
}

pub fn heading(section: &Section, index: usize, table: &Table) -> String {
    match (section.most, table.text(&NAME)) {
        (None, _) => section.label.to_owned(),
        (_, Ok(name)) => format!("{}: {name}", section.label),
        _ => format!("{} {}", section.label, index + 1),
    }
}

/// What has a place is put in the middle of the box.
fn additions(ui: &mut Ui, setup: &Setup, view: &View, edits: &mut Vec<Edit>) -> Option<&'static Section> {
    let mut added = None;
    if ui.button("Slider").clicked() {
        edits.push(entries::slider(&setup.scene, "slider", "New slider", [1, 0, 2].map(Into::into)).1);
    }
    for &(section, _) in &setup.settings.sections {
        let tools = section.tools.iter().filter(|tool| !tool.paints && tool.suits(setup.settings.axes));
        let mut offer = |ui: &mut Ui| {
            for tool in tools.clone() {
                let entry = entries::central(section, tool, setup, view);
                let button = ui.add_enabled(entry.is_ok(), Button::new(tool.label));
                match entry {
                    Ok(entry) if button.clicked() => {
                        edits.extend(entries::addition(section, tool, entry, &setup.settings));
                        added = Some(section);
                    }
                    Ok(_) => {}
                    Err(lack) => _ = button.on_disabled_hover_text(lack.to_string()),
                }
            }
        };
        if tools.clone().count() > 1 {
            ui.menu_button(section.label, offer);
        } else {
            offer(ui);
        }
    }
    added
}
