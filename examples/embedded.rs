//! Shows a live scene inside another egui program: `cargo run --release --example embedded`.

use fieldscope::{Scene, Viewer};

struct Slides {
    viewer: Viewer,
    gap: f64,
}

impl Slides {
    fn show(&mut self, ui: &mut egui::Ui) -> Result<(), fieldscope::Error> {
        ui.heading("Your own program");
        if ui.add(egui::Slider::new(&mut self.gap, 2.5..=8.0).text("Slit separation")).changed() {
            self.viewer.simulation().set(&format!("gap={}", self.gap))?;
        }
        self.viewer.show(ui, 1.0)
    }
}

impl eframe::App for Slides {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        egui::CentralPanel::default().show(ui, |ui| {
            if let Err(error) = self.show(ui) {
                ui.label(error.to_string());
            }
        });
    }
}

fn main() -> eframe::Result {
    eframe::run_native(
        "Embedded",
        eframe::NativeOptions::default(),
        Box::new(|creation| {
            let state = creation.wgpu_render_state.as_ref().ok_or("eframe is not drawing with wgpu")?;
            let viewer = Viewer::new(&creation.egui_ctx, state, Scene::open("double-slit")?)?;
            Ok(Box::new(Slides { viewer, gap: 3.5 }))
        }),
    )
}
