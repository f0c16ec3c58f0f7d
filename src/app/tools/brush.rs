//! Painting on the picture. Each dab adds an entry to one of the scene's lists, so it is saved with the scene.

use egui::Ui;
use glam::DVec2;
use toml_edit::{InlineTable, Value};

use crate::app::Action;
use crate::app::settings::tidy;
use crate::scene::{Edit, Grid, Settings};

/// Dabs of one stroke are this many cells apart.
const SPACING: f64 = 2.0;

#[derive(Default)]
pub struct Brush {
    /// The list that it adds to; with none, a drag pans.
    list: Option<&'static str>,
    last_dab: Option<DVec2>,
}

impl Brush {
    pub fn is_chosen(&self) -> bool {
        self.list.is_some()
    }

    /// The choice of tool, if the scene has any.
    pub fn show(&mut self, ui: &mut Ui, settings: &Settings) {
        let tools: Vec<_> =
            settings.sections.iter().filter_map(|(section, _)| Some((Some(section.key), section.brush?))).collect();
        if !tools.is_empty() {
            ui.horizontal_wrapped(|ui| {
                for (list, name) in [(None, "Pan")].into_iter().chain(tools) {
                    if ui.add(egui::Button::new(name).selected(self.list == list)).clicked() {
                        self.list = list;
                    }
                }
            });
        }
    }

    /// The dabs from the last one to where the pointer is pressed now, if it is.
    pub fn paint(&mut self, pointer: Option<DVec2>, grid: &Grid) -> Option<Action> {
        let (Some(list), Some(pointer)) = (self.list, pointer) else {
            self.last_dab = None;
            return None;
        };
        let stride = SPACING * grid.finest_spacing();
        let dabs: Vec<DVec2> = match self.last_dab {
            None => vec![pointer],
            Some(last) => (1..=(last.distance(pointer) / stride) as u32)
                .map(|n| last.move_towards(pointer, f64::from(n) * stride))
                .collect(),
        };
        self.last_dab = Some(*dabs.last()?);
        let center =
            |dab: DVec2| dab.to_array().into_iter().map(|x| tidy((100.0 * x).round() / 100.0)).collect::<Value>();
        Some(Action::Edit(
            dabs.into_iter().map(|dab| Edit::append(list, InlineTable::from_iter([("center", center(dab))]))).collect(),
        ))
    }
}
