//! The real app, driven through its buttons and keys.

mod window;

use std::time::{Duration, Instant};

use egui::{Key, Vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

use super::*;
use crate::scene::Scene;

const SMALL: &str = "format = 1
    solver = 'fdtd'
    title = 'A glass rod'
    variables.n = { value = 1.5, min = 1, max = 3, label = 'Refractive index' }
    grid = { size = [6, 4], cells = [90, 60] }
    time = { end = 10, sample_every = 4 }
    fdtd.initial.ez = 'cos(4*x) * exp(-x^2 - y^2)'
    object = [{ name = 'rod', shape = 'ball', center = [1, 0], radius = 0.7, epsilon = 'n^2' }]
    probe = [{ name = 'energy', quantity = 'energy' }]
    measure = [{ name = 'Energy at first', probe = 'energy', fit = 'max', theory = 0.45, tolerance = 0.5 }]";

struct Window {
    harness: Harness<'static, App>,
    folder: tempfile::TempDir,
}

impl Window {
    fn open(scene: Scene, size: Vec2) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().to_owned();
        let builder = Harness::builder().with_size(size).with_step_dt(1.0 / 60.0).wgpu_setup(launch::wgpu_setup());
        let harness = builder.build_eframe(move |creation| {
            let state = creation.wgpu_render_state.as_ref().unwrap();
            App::new(
                &creation.egui_ctx,
                Simulation::new(&launch::gpu_of(state), scene).unwrap(),
                state.target_format,
                path,
            )
        });
        Self { harness, folder }
    }

    fn small() -> Self {
        Self::open(Scene::parse("rod.toml", SMALL).unwrap(), Vec2::new(1024.0, 768.0))
    }

    fn simulation(&mut self) -> &mut Simulation {
        &mut self.harness.state_mut().simulation
    }

    fn until(&mut self, done: impl Fn(&Harness<'_, App>) -> bool) {
        let started = Instant::now();
        self.harness.step();
        while !done(&self.harness) {
            assert!(started.elapsed() < Duration::from_secs(120), "it never happened");
            std::thread::sleep(Duration::from_millis(5));
            self.harness.step();
        }
    }

    fn click(&mut self, label: &str) {
        self.harness.get_by_label(label).click();
        self.harness.run_steps(12);
    }

    fn press(&mut self, key: Key) {
        self.harness.key_press(key);
        self.harness.run_steps(2);
    }

    fn pause(&mut self) -> u64 {
        self.click("Pause");
        self.until(|harness| !harness.state().simulation.is_busy());
        self.simulation().step()
    }

    fn type_into(&mut self, label: &str, text: &str) {
        let role = egui::Role::TextInput;
        self.harness.get_by_role_and_label(role, label).focus();
        self.harness.run_steps(2);
        self.harness.key_press_modifiers(egui::Modifiers::COMMAND, Key::A);
        self.harness.get_by_role_and_label(role, label).type_text(text);
        self.harness.step();
        self.press(Key::Enter);
    }

    /// The colours in the middle of the picture.
    fn picture(&mut self) -> Vec<[u8; 4]> {
        self.harness.step();
        let (rect, image) = (self.harness.get_by_label("Picture 1").rect().shrink(4.0), self.harness.render().unwrap());
        let inside = image.enumerate_pixels().filter(|(x, y, _)| rect.contains(egui::pos2(*x as f32, *y as f32)));
        inside.map(|(.., pixel)| pixel.0).collect()
    }
}

fn variety(pixels: &[[u8; 4]]) -> usize {
    pixels.iter().collect::<std::collections::HashSet<_>>().len()
}
