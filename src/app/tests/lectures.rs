//! Lectures on a clicker, the projector, the gallery's search, and files that change.

use super::*;
use crate::session::tests::talk;

const SIZE: Vec2 = Vec2::new(1280.0, 800.0);
const SOLITON: &str = "format = 1
    solver = 'nlse'
    grid = { size = [16], cells = [81] }
    nlse = { s = 1, initial = '1/cosh(x)' }";

#[derive(Debug)]
struct Dropped(std::path::PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &std::path::Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

impl Window {
    pub(super) fn drop_file(&mut self, name: &str, text: &(impl AsRef<[u8]> + ?Sized)) -> std::path::PathBuf {
        let path = self.folder.path().join(name);
        std::fs::write(&path, text).unwrap();
        self.harness.input_mut().dropped_files.push(std::sync::Arc::new(Dropped(path.clone())));
        self.frames(3);
        path
    }

    fn until_paused(&mut self) {
        self.until(|harness| harness.query_by_label("Play").is_some() && !harness.state().session.is_busy());
    }
}

#[test]
fn a_lecture_shows_its_words_obeys_the_clicker_and_reloads_when_edited() {
    let mut window = Window::small();
    let path = window.drop_file("talk.toml", &talk());
    window.until_paused();
    window.harness.get_by_label("Will it slow down?");
    assert!(window.harness.query_by_label("It will.").or(window.harness.query_by_label("Energy at first")).is_none());
    std::fs::write(&path, talk().replace("meets a rod", "meets some glass")).unwrap();
    window.until(|harness| harness.query_by_label("A pulse meets some glass").is_some());
    window.press(Key::PageDown);
    window.harness.get_by_label("It will.");
    window.press(Key::PageDown);
    window.harness.get_by_label("Denser glass");
    window.press(Key::PageDown);
    assert_eq!(window.harness.get_all_by_label("Picture 1").count(), 2);
    window.press(Key::PageUp);
    window.harness.get_by_label("2 / 3");
}

#[test]
fn a_cue_is_typed_into_its_dialog() {
    let mut window = Window::small();
    window.press(Key::C);
    window.press(Key::G);
    window.harness.event(egui::Event::Text("A darker dip".to_owned()));
    window.click("Add to the lecture");
    window.harness.get_by_label("A darker dip");
    assert!(std::fs::read_to_string(window.folder.path().join("my-lecture.toml")).unwrap().contains("A darker dip"));
}

#[test]
fn the_theme_and_recent_files_outlast_the_window() {
    let mut window = Window::small();
    window.drop_file("soliton.toml", SOLITON);
    window.press(Key::L);
    let opening = Opening::Run(Box::new(|gpu| Simulation::new(gpu, Scene::parse("rod.toml", SMALL)?)));
    let mut window = Window::launch(opening, SIZE, window.close(true), 0);
    assert!(!window.harness.state().screen.theme.dark);
    window.click("File");
    window.harness.get_by_label_contains("soliton.toml").click();
    window.until(|harness| harness.state().session.run.simulation.setup().method.name == "nlse");
}

#[test]
fn typing_in_the_gallery_searches_it() {
    let mut window = Window::small();
    window.press(Key::G);
    window.until(|harness| harness.query_by_label("Lecture: Light").is_some());
    window.harness.event(egui::Event::Text("DARK soliton".to_owned()));
    window.frames(3);
    assert!(window.harness.query_by_label("Lecture: Light").is_none());
    window.press(Key::Enter);
    assert_eq!(window.simulation().scene().origin(), "dark-soliton");
}

#[test]
fn the_projector_has_large_type_and_only_the_scenes_own_sliders() {
    for (size, least_zoom) in [(Vec2::new(1024.0, 768.0), 1.06), (Vec2::new(3840.0, 2160.0), 4.0)] {
        let mut window = Window::open(Scene::parse("rod.toml", SMALL).unwrap(), size);
        window.harness.get_by_label("All settings");
        window.press(Key::P);
        window.frames(3);
        assert!(window.harness.ctx.zoom_factor() >= least_zoom);
        assert!(window.harness.query_by_label("All settings").or(window.harness.query_by_label("Gallery")).is_none());
        window.harness.get_by_role_and_label(egui::Role::Slider, "Refractive index");
        window.press(Key::P);
        window.harness.get_by_label("All settings");
    }
}

#[test]
fn the_question_mark_lists_the_keys() {
    let mut window = Window::small();
    window.press(Key::Questionmark);
    window.harness.get_by_label("Next click or cue; also → when presenting");
}

#[test]
fn clicks_land_after_a_move_from_a_dense_screen_and_the_run_goes_on_while_minimised() {
    let mut window = Window::open(Scene::parse("rod.toml", SMALL).unwrap(), Vec2::new(1440.0, 900.0));
    window.harness.set_pixels_per_point(2.0);
    window.frames(3);
    window.harness.render().unwrap();
    window.harness.set_pixels_per_point(1.0);
    window.harness.set_size(Vec2::new(1024.0, 768.0));
    window.frames(3);
    window.harness.get_by_role_and_label(egui::Role::Slider, "Refractive index").click();
    window.frames(3);
    assert!(window.simulation().scene().to_string().contains("value = 2,") && variety(&window.picture()) > 100);

    // eframe calls only `logic` for a window that is not on show.
    let (context, step, started) = (window.harness.ctx.clone(), window.simulation().step(), Instant::now());
    while window.simulation().step() < step + 20 {
        assert!(started.elapsed() < Duration::from_secs(60));
        context.input_mut(|input| input.time += 0.05);
        eframe::App::logic(window.harness.state_mut(), &context, &mut eframe::Frame::_new_kittest());
    }
}
