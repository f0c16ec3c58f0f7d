//! The choices for a figure.

use egui::{ComboBox, Ui};

use super::look::{Look, choose, row};
use crate::app::style::named;
use crate::export::{FigureFormat, PlotChoice, plot_choices};
use crate::session::Session;

const WHOLE: &str = "The picture";

pub struct Figure {
    pub look: Look,
    pub format: FigureFormat,
    /// The name of the one plot to show, in place of the picture.
    pub plot: Option<String>,
}

impl Default for Figure {
    fn default() -> Self {
        Self { look: Look::new([1920, 1080]), format: FigureFormat::Png, plot: None }
    }
}

impl Figure {
    /// Returns a note on the file.
    pub fn rows(&mut self, ui: &mut Ui, session: &Session) -> String {
        let formats = [(FigureFormat::Png, "PNG"), (FigureFormat::Pdf, "PDF"), (FigureFormat::Svg, "SVG")];
        choose(ui, "Format", &mut self.format, &formats);
        self.look.size_and_colour_rows(ui);
        self.subject_row(ui, &plot_choices(session.simulation(), &session.run.measurements));
        if self.plot.is_none() {
            self.look.layout_rows(ui);
        }
        let note = match (self.format, &self.plot) {
            (FigureFormat::Png, _) => "The scene is saved inside: drop the picture on this window to open it again.",
            (_, None) => "Text, axes and plots stay sharp at any size. The pixels set how fine the field's image is.",
            (_, Some(_)) => "It stays sharp at any size. The pixels set its shape.",
        };
        note.to_owned()
    }

    fn subject_row(&mut self, ui: &mut Ui, plots: &[PlotChoice]) {
        // The plot that was chosen may have been another scene's.
        let chosen = plots.iter().find(|plot| Some(&plot.name) == self.plot.as_ref());
        self.plot.take_if(|_| chosen.is_none());
        if plots.is_empty() {
            return;
        }
        row(ui, "Of", |ui| {
            let list = ComboBox::from_id_salt("subject").width(290.0).truncate();
            let list = list.selected_text(chosen.map_or(WHOLE, |plot| &plot.title)).show_ui(ui, |ui| {
                ui.selectable_value(&mut self.plot, None, WHOLE);
                for plot in plots {
                    ui.selectable_value(&mut self.plot, Some(plot.name.clone()), format!("Plot: {}", plot.title));
                }
            });
            named(list.response, "Subject of the figure");
        });
    }
}
