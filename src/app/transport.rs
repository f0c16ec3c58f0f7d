//! The bar under the picture: play, step, restart, the time line, the speed and the view.

use egui::{Align, Button, ComboBox, Label, Layout, Pos2, RichText, Shape, Slider, Stroke, Ui, Vec2, vec2};

use super::style::named;
use super::{Action, App};
use crate::figure::Theme;
use crate::simulation::{Pace, Simulation};

/// Each notch doubles the speed, and the last is flat out.
const NOTCHES: std::ops::RangeInclusive<isize> = -5..=5;
/// Below this width the bar takes two rows.
const NARROW: f32 = 760.0;

pub struct Transport {
    pub is_playing: bool,
    /// The time at which a cue pauses.
    pub stop: Option<f64>,
    /// The time that a rewound run is being played up to, from the checkpoint before it.
    pub replay: Option<f64>,
    notch: isize,
}

impl Default for Transport {
    fn default() -> Self {
        Self { is_playing: true, stop: None, replay: None, notch: 0 }
    }
}

impl Transport {
    pub fn pace(&self, is_playing: bool) -> Pace {
        match (is_playing, self.notch == *NOTCHES.end()) {
            (false, _) => Pace::Paused,
            (true, true) => Pace::FlatOut,
            (true, false) => Pace::Natural(self.speed()),
        }
    }

    /// As a multiple of the scene's natural speed.
    pub fn speed(&self) -> f64 {
        2f64.powi(self.notch as i32)
    }

    /// To the nearest notch.
    pub fn set_speed(&mut self, speed: f64) {
        self.shift_speed(speed.log2().round().clamp(-9.0, 9.0) as isize - self.notch);
    }

    pub fn shift_speed(&mut self, notches: isize) {
        self.notch = (self.notch + notches).clamp(*NOTCHES.start(), *NOTCHES.end());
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

impl App {
    pub(super) fn transport_bar(&self, ui: &mut Ui, actions: &mut Vec<Action>) {
        let is_narrow = ui.available_width() < NARROW && !self.is_projecting();
        let choices = |ui: &mut Ui, actions: &mut Vec<Action>| {
            self.transport.view_and_speed(ui, &self.simulation, actions);
            let fork = ui.add(Button::new("Fork").selected(self.fork.is_some()));
            let fork = fork.on_hover_text("Keep a copy running beside this one, and change something (F)");
            actions.extend(fork.clicked().then_some(Action::ToggleFork));
        };
        ui.horizontal(|ui| {
            self.transport.buttons(ui, &self.theme, actions);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if !is_narrow && !self.is_projecting() {
                    choices(ui, actions);
                }
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| self.time_line(ui, actions));
            });
        });
        if is_narrow {
            let row = vec2(ui.available_width(), 26.0);
            ui.allocate_ui_with_layout(row, Layout::right_to_left(Align::Center), |ui| choices(ui, actions));
        }
    }
}
