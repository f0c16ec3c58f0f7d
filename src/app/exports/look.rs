//! The choices that a figure and a clip share, and the rows that every export's choices are set in.

use egui::{DragValue, Ui};

use crate::app::style::named;
use crate::export::{Layout, PictureOptions, SIDES};
use crate::figure::{Theme, Viewpoint};

const COMMON_SIZES: [[u32; 2]; 6] = [[960, 540], [1280, 720], [1920, 1080], [3840, 2160], [1200, 800], [1600, 1200]];

pub fn row(ui: &mut Ui, label: &str, controls: impl FnOnce(&mut Ui)) {
    ui.label(label);
    ui.horizontal(controls);
    ui.end_row();
}

pub fn choose<T: PartialEq + Copy>(ui: &mut Ui, label: &str, value: &mut T, options: &[(T, &str)]) {
    row(ui, label, |ui| options.iter().for_each(|(option, text)| _ = ui.selectable_value(value, *option, *text)));
}

pub struct Look {
    size: [u32; 2],
    pub is_dark: bool,
    layout: Layout,
    keeps_editing_marks: bool,
}

impl Look {
    pub fn new(size: [u32; 2]) -> Self {
        Self { size, is_dark: true, layout: Layout::Whole, keeps_editing_marks: false }
    }

    pub fn options(&self, mut viewpoint: Viewpoint) -> PictureOptions {
        viewpoint.hides_editing_marks = !self.keeps_editing_marks;
        let theme = if self.is_dark { Theme::DARK } else { Theme::LIGHT };
        PictureOptions { size: self.size, theme, viewpoint, layout: self.layout }
    }

    pub fn size_and_colour_rows(&mut self, ui: &mut Ui) {
        row(ui, "Pixels", |ui| {
            named(ui.add(DragValue::new(&mut self.size[0]).range(SIDES).speed(4)), "Width in pixels");
            ui.label("×");
            named(ui.add(DragValue::new(&mut self.size[1]).range(SIDES).speed(4)), "Height in pixels");
            ui.menu_button("Common sizes", |ui| {
                for size @ [width, height] in COMMON_SIZES {
                    ui.selectable_value(&mut self.size, size, format!("{width} × {height}"));
                }
            });
        });
        choose(ui, "Colours", &mut self.is_dark, &[(true, "On dark"), (false, "On white")]);
    }

    pub fn layout_rows(&mut self, ui: &mut Ui) {
        let layouts = [(Layout::Whole, "Everything"), (Layout::Axes, "No plots"), (Layout::Bare, "Bare picture")];
        choose(ui, "Show", &mut self.layout, &layouts);
        row(ui, "", |ui| {
            let marks = ui.checkbox(&mut self.keeps_editing_marks, "Editing marks");
            marks.on_hover_text("The probes, and the edge of the absorbing layer");
        });
    }
}
