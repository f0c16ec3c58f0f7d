//! The bar under the picture: play, step, restart, the time line, the speed and the view.

use egui::{
    Align, Button, ComboBox, Label, Layout, Pos2, Rect, RichText, Sense, Shape, Slider, Stroke, Ui, Vec2, lerp, vec2,
};

use super::Action;
use super::style::named;
use crate::figure::Theme;
use crate::simulation::{Pace, Simulation};
use crate::text::significant;

/// Each notch doubles the speed, and the last is flat out.
const NOTCHES: std::ops::RangeInclusive<isize> = -5..=5;
/// Below this width the bar takes two rows.
const NARROW: f32 = 620.0;

pub struct Transport {
    pub is_playing: bool,
    notch: isize,
}

impl Default for Transport {
    fn default() -> Self {
        Self { is_playing: true, notch: 0 }
    }
}

impl Transport {
    pub fn pace(&self, is_playing: bool) -> Pace {
        match (is_playing, self.notch == *NOTCHES.end()) {
            (false, _) => Pace::Paused,
            (true, true) => Pace::FlatOut,
            (true, false) => Pace::Natural(2f64.powi(self.notch as i32)),
        }
    }

    pub fn shift_speed(&mut self, notches: isize) {
        self.notch = (self.notch + notches).clamp(*NOTCHES.start(), *NOTCHES.end());
    }

    pub fn show(&self, ui: &mut Ui, simulation: &Simulation, theme: &Theme, actions: &mut Vec<Action>) {
        let is_narrow = ui.available_width() < NARROW;
        ui.horizontal(|ui| {
            self.buttons(ui, theme, actions);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if !is_narrow {
                    self.view_and_speed(ui, simulation, actions);
                    ui.add_space(8.0);
                }
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| time_line(ui, simulation, theme));
            });
        });
        if is_narrow {
            let row = vec2(ui.available_width(), 26.0);
            ui.allocate_ui_with_layout(row, Layout::right_to_left(Align::Center), |ui| {
                self.view_and_speed(ui, simulation, actions)
            });
        }
    }

    fn buttons(&self, ui: &mut Ui, theme: &Theme, actions: &mut Vec<Action>) {
        let triangle = |from: f32, to: f32| vec![vec2(from, -6.5), vec2(to, 0.0), vec2(from, 6.5)];
        let bar = |x: f32, half: f32| {
            vec![vec2(x - half, -6.0), vec2(x + half, -6.0), vec2(x + half, 6.0), vec2(x - half, 6.0)]
        };
        let play = match self.is_playing {
            true => ("Pause", "Space", vec![bar(-3.5, 1.8), bar(3.5, 1.8)], Action::PlayOrPause),
            false => ("Play", "Space", vec![triangle(-4.5, 7.0)], Action::PlayOrPause),
        };
        let restart =
            ("Restart", "R", vec![bar(-5.5, 1.0), triangle(6.0, -4.0).into_iter().rev().collect()], Action::Restart);
        let step = ("Step", "→", vec![triangle(-6.0, 4.0), bar(5.5, 1.0)], Action::Step);
        for (name, key, outlines, action) in [restart, play, step] {
            let is_main = matches!(action, Action::PlayOrPause);
            let button = Button::new("").min_size(vec2(if is_main { 48.0 } else { 36.0 }, 30.0));
            let response = named(ui.add(if is_main { button.fill(theme.accent) } else { button }), name);
            for outline in outlines {
                let points: Vec<Pos2> = outline.iter().map(|offset: &Vec2| response.rect.center() + *offset).collect();
                ui.painter().add(Shape::convex_polygon(
                    points,
                    if is_main { theme.backdrop } else { theme.text },
                    Stroke::NONE,
                ));
            }
            if response.on_hover_text(format!("{name} ({key})")).clicked() {
                actions.push(action);
            }
        }
    }

    /// Laid out from the right.
    fn view_and_speed(&self, ui: &mut Ui, simulation: &Simulation, actions: &mut Vec<Action>) {
        let current = simulation.view();
        let picker =
            ComboBox::from_id_salt("view").selected_text(&current.label).width(130.0).height(480.0).show_ui(ui, |ui| {
                for view in &simulation.setup().plan.views {
                    if ui.selectable_label(view.name == current.name, &view.label).clicked() {
                        actions.push(Action::Show(view.name.clone()));
                    }
                }
            });
        named(picker.response, "View").on_hover_text("What the picture shows (V)");

        let speed = match self.pace(true) {
            Pace::Natural(factor) if factor < 1.0 => format!("1/{}×", factor.recip()),
            Pace::Natural(factor) => format!("{factor}×"),
            _ => "Flat out".to_owned(),
        };
        ui.add_sized([54.0, 24.0], Label::new(speed));
        let mut notch = self.notch;
        ui.spacing_mut().slider_width = 90.0;
        if named(ui.add(Slider::new(&mut notch, NOTCHES).show_value(false)), "Speed")
            .on_hover_text("Speed (↑ and ↓)")
            .changed()
        {
            actions.push(Action::Faster(notch - self.notch));
        }
        ui.label(RichText::new("Speed").weak());
    }
}

/// How far the run is toward its end, with a tick at each live change. Past the end it rescales.
fn time_line(ui: &mut Ui, simulation: &Simulation, theme: &Theme) {
    let time = simulation.time();
    let end = simulation.setup().end.filter(|end| *end > 0.0).unwrap_or(15.0 * simulation.setup().natural_speed);
    let unit = simulation.setup().plan.units.of("time");
    let decimals = (2.0 - (end * unit.factor).log10().floor()).clamp(0.0, 12.0) as usize;
    let (text, filled) = match simulation.preparation() {
        Some(done) => ("Preparing…".to_owned(), done),
        None => (format!("t = {:.decimals$} {}", time * unit.factor, unit.symbol), (time / end).min(1.0) as f32),
    };
    ui.allocate_ui_with_layout(vec2(88.0, 24.0), Layout::left_to_right(Align::Center), |ui| {
        ui.set_min_width(88.0);
        ui.label(RichText::new(text).size(15.0)).on_hover_text(format!("Step {}", simulation.step()));
    });
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width().max(0.0), 24.0), Sense::hover());
    response.on_hover_text(format!(
        "The scene makes its point by t = {}, and plays on after that.",
        significant(end * unit.factor, 4)
    ));
    let rail = Rect::from_center_size(rect.center(), vec2(rect.width(), 4.0));
    ui.painter().rect_filled(rail, 2.0, theme.raised);
    ui.painter().rect_filled(rail.with_max_x(lerp(rail.x_range(), filled)), 2.0, theme.accent);
    let mut ticks: Vec<f32> = simulation
        .journal()
        .iter()
        .map(|change| lerp(rail.x_range(), (change.time / end.max(time)) as f32).round())
        .collect();
    ticks.dedup();
    for x in ticks {
        ui.painter().vline(x, rail.y_range().expand(3.0), Stroke::new(1.5, theme.warning));
    }
}
