//! An editor for everything in a scene, made from the schema.

mod rows;
mod variables;

use egui::{Button, CollapsingHeader, RichText, Ui};

use super::tools::{Tools, stock};
use crate::scene::common::NAME;
use crate::scene::{Edit, Section, Table};
use crate::simulation::Simulation;
pub use rows::{entry_rows, row, tidy};

pub fn show(ui: &mut Ui, simulation: &Simulation, hands: &mut Tools, edits: &mut Vec<Edit>) {
    let setup = simulation.setup();
    ui.spacing_mut().indent = 15.0;
    let advice = "Settings marked • restart the run. Right-click a name for its default, a formula or a slider.";
    ui.label(RichText::new(advice).small().weak());
    ui.menu_button("Add…", |ui| additions(ui, simulation, hands, edits));
    ui.collapsing("Title and note", |ui| rows::all(ui, setup, &setup.settings.heading, edits));
    variables::show(ui, setup, edits);
    for (section, tables) in &setup.settings.sections {
        for (index, table) in tables.iter().enumerate() {
            CollapsingHeader::new(heading(section, index, table)).id_salt((section.key, index)).show(ui, |ui| {
                rows::all(ui, setup, table, edits);
                if section.most.is_some() && ui.button("Remove").clicked() {
                    edits.extend(stock::removal(section, table, &setup.settings));
                }
            });
        }
    }
}

pub fn heading(section: &Section, index: usize, table: &Table) -> String {
    match (section.most, table.text(&NAME)) {
        (None, _) => section.label.to_owned(),
        (_, Ok(name)) => format!("{}: {name}", section.label),
        _ => format!("{} {}", section.label, index + 1),
    }
}

/// What has a place is put in the middle of the box.
fn additions(ui: &mut Ui, simulation: &Simulation, hands: &mut Tools, edits: &mut Vec<Edit>) {
    let settings = &simulation.setup().settings;
    if ui.button("Slider").clicked() {
        edits.push(variables::slider(simulation.scene(), "slider", "New slider", 1.0, [0.0, 2.0]).1);
    }
    for (section, _) in &settings.sections {
        let tools: Vec<_> = section.tools.iter().filter(|tool| !tool.paints && tool.suits(settings.axes)).collect();
        let mut offer = |ui: &mut Ui| {
            for tool in &tools {
                match stock::central(section, tool, simulation.setup(), simulation.view()) {
                    Ok(entry) => {
                        if ui.button(tool.label).clicked() {
                            edits.push(Edit::append(section.key, entry));
                            hands.select_next(section, settings);
                        }
                    }
                    Err(lack) => {
                        _ = ui.add_enabled(false, Button::new(tool.label)).on_disabled_hover_text(lack.to_string())
                    }
                }
            }
        };
        if tools.len() > 1 {
            ui.menu_button(section.label, offer);
        } else {
            offer(ui);
        }
    }
}
