//! A slider's row: its typeset label and its value, over a rail.

use egui::{Align, FontId, Layout, SliderClamping, Ui};

use super::number_box::{Entry, NumberBox};
use super::style::named;
use crate::figure::typeset;
use crate::scene::{Edit, Slider};
use crate::text::plain;

/// A drag of the number crosses the range in so many points.
const DRAG_LENGTH: f64 = 400.0;

/// One of the scene's sliders, as wide as `ui`, with a label of this size.
pub fn row(ui: &mut Ui, slider: &Slider, size: f32) -> Option<Edit> {
    Some(slider.set_to(control(ui, slider, size)?))
}

/// The value to write, once it has been changed.
pub fn control(ui: &mut Ui, slider: &Slider, size: f32) -> Option<toml_edit::Value> {
    let name = plain(&slider.label);
    let both = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        let entry = ui.horizontal(|ui| heading(ui, slider, &name, size)).inner;
        entry.or(rail(ui, slider, &name).map(Entry::Dragged))
    };
    match ui.vertical(both).inner? {
        Entry::Dragged(value) => {
            Some(slider.notched(value)).filter(|to| *to != slider.value).map(|to| slider.written(to))
        }
        Entry::Typed(text) => Some(slider.typed(&text)),
    }
}

fn heading(ui: &mut Ui, slider: &Slider, name: &str, size: f32) -> Option<Entry> {
    let span =
        if slider.is_log { slider.value.abs() * (slider.max / slider.min).ln() } else { slider.max - slider.min };
    let range = [if slider.is_log { f64::MIN_POSITIVE } else { f64::NEG_INFINITY }, f64::INFINITY];
    let number = NumberBox { value: slider.value, unit: slider.unit, speed: span / DRAG_LENGTH, range, digits: 4 };
    let from_the_right = |ui: &mut Ui| {
        let entry = number.show(ui, &format!("{name} value"));
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            typeset::label(ui, &slider.label, FontId::proportional(size), ui.visuals().text_color())
        });
        entry
    };
    ui.with_layout(Layout::right_to_left(Align::Center), from_the_right).inner
}

/// It runs in the unit that is shown, so that it stops at round numbers of that.
fn rail(ui: &mut Ui, slider: &Slider, name: &str) -> Option<f64> {
    let [before, min, max] = [slider.value, slider.min, slider.max].map(|value| value * slider.unit.factor);
    let mut shown = before;
    ui.spacing_mut().slider_width = ui.available_width();
    let rail = egui::Slider::new(&mut shown, min..=max).logarithmic(slider.is_log).show_value(false);
    named(ui.add(rail.clamping(SliderClamping::Edits)), name);
    (shown != before).then(|| shown / slider.unit.factor)
}
