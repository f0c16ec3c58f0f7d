//! Two versions of a run side by side: the original, and the one that is being changed.

use egui::{Align, Label, Layout, Rect, RichText, Ui, UiBuilder, vec2};

use super::settings::tidy;
use super::{Action, App};
use crate::error::Result;
use crate::figure::pair::{HEADING_HEIGHT, halves};
use crate::figure::{Figure, theme::semibold};
use crate::render::Renderer;
use crate::scene::Edit;
use crate::simulation::{Fork, Measurement, Setup};
use crate::text::significant;

pub struct Comparison {
    pub fork: Fork,
    /// The original's.
    pub measurements: Vec<Measurement>,
    /// Its own, since a renderer keeps one picture's textures.
    renderer: Renderer,
}

impl Comparison {
    pub fn measure(&mut self) {
        self.measurements = self.fork.original.measurements();
    }

    /// The moves of sliders that turn the original into the changed run, if nothing else tells them apart.
    pub fn slider_moves(&self, changed: &Setup) -> Option<Vec<Edit>> {
        let original = &self.fork.original;
        let pairs = original.setup().settings.sliders.iter().zip(&changed.settings.sliders);
        let moves: Vec<_> = pairs
            .filter(|(a, b)| a.value != b.value)
            .map(|(_, moved)| Edit::set(&moved.name, tidy(moved.value)))
            .collect();
        let moved = Setup::without_adapter(original.edited(&moves).ok()?).ok()?;
        (!moves.is_empty() && moved.settings.effect_of_becoming(&changed.settings).is_none()).then_some(moves)
    }

    /// What to call the original and the changed run: by the sliders that differ, if any do.
    pub fn names(&self, changed: &Setup) -> [String; 2] {
        let pairs = self.fork.original.setup().settings.sliders.iter().zip(&changed.settings.sliders);
        let differing: Vec<_> =
            pairs.filter(|(a, b)| a.name == b.name && a.value != b.value).map(<[_; 2]>::from).collect();
        if differing.is_empty() {
            return ["Original", "Changed"].map(str::to_owned);
        }
        [0, 1].map(|side| {
            let values = differing.iter().map(|pair| pair[side]).map(|slider| {
                let space = if slider.unit == "°" { "" } else { " " };
                format!("{} = {}{space}{}", slider.label, significant(slider.value, 4).replace('-', "−"), slider.unit)
                    .trim_end()
                    .to_owned()
            });
            values.collect::<Vec<_>>().join(", ")
        })
    }
}

impl App {
    pub(super) fn begin_fork(&mut self) -> Result<()> {
        self.leave_the_past();
        let fork = Fork::new(&mut self.simulation, &mut self.rewind)?;
        let renderer = Renderer::new(self.simulation.gpu(), self.format);
        self.fork = Some(Comparison { fork, measurements: Vec::new(), renderer });
        Ok(())
    }

    pub(super) fn end_fork(&mut self, keep_original: bool) {
        if let Some(Comparison { fork, .. }) = self.fork.take().filter(|_| keep_original) {
            let changed = std::mem::replace(&mut self.simulation, fork.original);
            self.undo.record(changed.scene().clone(), self.simulation.scene());
            self.rewind.follow(fork.rewind, fork.time);
            self.recovery.forget_state();
        }
        self.rewind.budget = self.preferences.rewind_bytes();
    }

    /// Fills `ui` with the picture, or with both of a fork's.
    pub(super) fn pictures(&mut self, ui: &mut Ui, actions: &mut Vec<Action>) {
        let Some(comparison) = &self.fork else { return self.picture(ui, actions) };
        let (whole, [original_name, changed_name]) = (ui.max_rect(), comparison.names(self.simulation.setup()));
        let [first, second] = halves(self.simulation.view(), whole);
        let area = self.heading(ui, first, &original_name, Action::KeepOriginal, actions);
        if let Some(Comparison { fork, renderer, .. }) = &mut self.fork {
            let (simulation, viewpoint) = (&mut fork.original, &mut self.viewpoint);
            let own = ui.new_child(UiBuilder::new().id_salt("original").max_rect(area));
            let shown = Figure { renderer, simulation, viewpoint, theme: self.theme }.show(&own, area).map(drop);
            self.report(shown);
        }
        let area = self.heading(ui, second, &changed_name, Action::ToggleFork, actions);
        self.picture(&mut ui.new_child(UiBuilder::new().id_salt("changed").max_rect(area)), actions);
    }

    /// Returns the room below the heading.
    fn heading(&self, ui: &mut Ui, half: Rect, name: &str, keep: Action, actions: &mut Vec<Action>) -> Rect {
        let (row, rest) = half.split_top_bottom_at_y(half.top() + HEADING_HEIGHT);
        let is_original = matches!(keep, Action::KeepOriginal);
        let builder = UiBuilder::new().id_salt(("heading", is_original)).max_rect(row.shrink2(vec2(14.0, 0.0)));
        let mut ui = ui.new_child(builder.layout(Layout::right_to_left(Align::Center)));
        let label = if is_original { "Keep the original" } else { "Keep the change" };
        if !self.is_projecting() && ui.button(label).on_hover_text("Ends the fork").clicked() {
            actions.push(keep);
        }
        ui.centered_and_justified(|ui| ui.add(Label::new(RichText::new(name).font(semibold(16.0))).truncate()));
        rest
    }
}
