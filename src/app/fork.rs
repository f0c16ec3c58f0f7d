//! Two versions of a run side by side: the original, and the one that is being changed.

use egui::{Align, Label, Layout, Rect, RichText, Ui, UiBuilder, vec2};

use super::settings::tidy;
use super::style::named;
use super::{Action, App};
use crate::error::Result;
use crate::figure::pair::arrange;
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
        self.compare_with(fork);
        Ok(())
    }

    pub(super) fn compare_with(&mut self, fork: Fork) {
        let renderer = Renderer::new(self.simulation.gpu(), self.format);
        self.fork = Some(Comparison { fork, measurements: Vec::new(), renderer });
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
        let whole = ui.max_rect();
        self.notices.room = whole;
        let Some(comparison) = &self.fork else { return self.picture(ui, whole.into(), actions) };
        let [original_name, changed_name] = comparison.names(self.simulation.setup());
        let [(first_row, first), (second_row, second)] = arrange([&comparison.fork.original, &self.simulation], whole);
        self.heading(ui, first_row, &original_name, Action::KeepOriginal, actions);
        if let Some(Comparison { fork, renderer, .. }) = &mut self.fork {
            let (simulation, viewpoint) = (&mut fork.original, &mut self.viewpoint);
            let own = ui.new_child(UiBuilder::new().id_salt("original").max_rect(first.area));
            let shown = Figure { renderer, simulation, viewpoint, theme: self.theme }.show(&own, first);
            self.report(shown);
        }
        self.heading(ui, second_row, &changed_name, Action::ToggleFork, actions);
        self.picture(&mut ui.new_child(UiBuilder::new().id_salt("changed").max_rect(second.area)), second, actions);
    }

    fn heading(&self, ui: &mut Ui, row: Rect, name: &str, keep: Action, actions: &mut Vec<Action>) {
        let is_original = matches!(keep, Action::KeepOriginal);
        let builder = UiBuilder::new().id_salt(("heading", is_original)).max_rect(row.shrink2(vec2(14.0, 0.0)));
        let mut ui = ui.new_child(builder.layout(Layout::right_to_left(Align::Center)));
        let label = if is_original { "Keep the original" } else { "Keep the change" };
        // The name matters more than the button's full words.
        let is_narrow = row.width() < 420.0;
        if !self.is_projecting() {
            let button = named(ui.button(if is_narrow { "Keep" } else { label }), label);
            actions.extend(button.on_hover_text("Ends the fork, and goes on with this run").clicked().then_some(keep));
        }
        let name = RichText::new(name).font(semibold(if is_narrow { 14.0 } else { 16.0 }));
        ui.centered_and_justified(|ui| ui.add(Label::new(name).truncate()));
    }
}
