//! How near the time step is to the stability limit, and the switch that lets it pass.

use egui::{Checkbox, CollapsingHeader, Rect, RichText, Sense, Slider, SliderClamping, Stroke, Ui, lerp, vec2};
use itertools::Itertools;

use super::style::named;
use crate::figure::Theme;
use crate::scene::Edit;
use crate::scene::common::time;
use crate::session::{edits_to_mend, tidy};
use crate::simulation::{Setup, Simulation};
use crate::solvers::MOST_UNSTABLE;

pub fn is_unlocked(setup: &Setup) -> bool {
    setup.settings.table(&time::SECTION).flag(&time::UNSTABLE)
}

/// How the physics is computed. It starts folded away, unless the scene is about the time step.
pub fn section(ui: &mut Ui, simulation: &Simulation, setup: &Setup, theme: &Theme, edits: &mut Vec<Edit>) {
    CollapsingHeader::new("Numerical method").default_open(is_unlocked(setup)).show(ui, |ui| {
        let cells = setup.plan.grid.cells.to_array()[..setup.settings.axes].iter().join(" × ");
        ui.label(RichText::new(format!("Grid: {cells} cells")).size(13.0).weak());
        show(ui, simulation, setup, theme, edits);
    });
}

pub fn show(ui: &mut Ui, simulation: &Simulation, setup: &Setup, theme: &Theme, edits: &mut Vec<Edit>) {
    let Some(limit) = setup.plan.stability_limit else { return };
    let share = simulation.time_step() / limit;
    let color = if setup.plan.is_unstable() { theme.bad } else { theme.good };
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        let text = RichText::new(format!("Time step: {:.0}% of the stability limit", 100.0 * share)).size(13.0);
        ui.label(if setup.plan.is_unstable() { text.color(color) } else { text.weak() })
            .on_hover_text("Past this limit, the Courant limit for light, the shortest waves grow at every step.");
        let mut is_unlocked = is_unlocked(setup);
        if is_unlocked {
            // The step that has been asked for, which may not have landed yet.
            let step = setup.settings.table(&time::SECTION).number(&time::STEP).unwrap_or(simulation.time_step());
            let mut percent = (100.0 * step / limit).round();
            ui.spacing_mut().slider_width = ui.available_width();
            let rail = Slider::new(&mut percent, 5.0..=100.0 * MOST_UNSTABLE - 1.0).step_by(1.0).show_value(false);
            if named(ui.add(rail.clamping(SliderClamping::Edits)), "Time step over the limit").changed() {
                // A hair under, so that rounding cannot make 100% unstable.
                edits.push(Edit::set("time.step", tidy(0.01 * percent * limit * (1.0 - 1e-8))));
            }
        } else {
            meter(ui, share, color, theme);
        }
        let switch = Checkbox::new(&mut is_unlocked, RichText::new("Let me break the limit").size(13.0).weak());
        if ui.add(switch).changed() {
            edits.extend(if is_unlocked { vec![Edit::set("time.unstable", true)] } else { edits_to_mend(&setup.plan) });
        }
    });
}

fn meter(ui: &mut Ui, share: f64, color: egui::Color32, theme: &Theme) {
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), 12.0), Sense::hover());
    let rail = Rect::from_center_size(rect.center(), vec2(rect.width(), 4.0));
    let place = |share: f64| lerp(rail.x_range(), (share / MOST_UNSTABLE) as f32);
    ui.painter().rect_filled(rail, 2.0, theme.raised);
    ui.painter().rect_filled(rail.with_max_x(place(share)), 2.0, color);
    ui.painter().vline(place(1.0), rect.y_range(), Stroke::new(1.5, theme.bad));
}
