//! Lectures on a clicker, the projector, the gallery's search, and files that change.

use super::*;
use crate::scene::lecture::{Document, Lecture};
use crate::simulation::Setup;

const SIZE: Vec2 = Vec2::new(1280.0, 800.0);
const SOLITON: &str = "format = 1
    solver = 'nlse'
    grid = { size = [16], cells = [81] }
    nlse = { s = 1, initial = '1/cosh(x)' }";

fn talk() -> String {
    format!(
        "format = 1
        [[cue]]
        scene_text = '''{SMALL}'''
        caption = 'A pulse meets a rod'
        stop = 0.5
        question = 'Will it slow down?'
        answer = 'It will.'
        [[cue]]
        set.n = 2.5
        view = 'intensity'
        title = 'Denser glass'
        stop = 0.25
        [[cue]]
        scene_text = '''{SOLITON}'''
        compare = {{ nlse.s = 0 }}
        question = 'Which one spreads?'"
    )
}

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
    fn drop_file(&mut self, name: &str, text: &str) -> std::path::PathBuf {
        let path = self.folder.path().join(name);
        std::fs::write(&path, text).unwrap();
        self.harness.input_mut().dropped_files.push(std::sync::Arc::new(Dropped(path.clone())));
        self.harness.run_steps(3);
        path
    }

    fn until_paused(&mut self) {
        self.until(|harness| harness.query_by_label("Play").is_some() && !harness.state().is_busy());
    }
}

#[test]
fn a_clicker_moves_through_questions_stops_and_solvers() {
    let mut window = Window::small();
    window.drop_file("talk.toml", &talk());
    window.until_paused();
    let time_step = window.simulation().setup().plan.time_step;
    assert!((0.5..0.5 + time_step).contains(&window.simulation().time()));
    window.harness.get_by_label("Will it slow down?");
    assert!(window.harness.query_by_label("It will.").or(window.harness.query_by_label("Energy at first")).is_none());

    window.press(Key::PageDown);
    window.harness.get_by_label("It will.");
    window.until(|harness| harness.state().simulation.time() > 0.7);
    window.pause();
    let before = window.simulation().time();
    window.press(Key::PageDown);
    window.until_paused();
    window.harness.get_by_label("Denser glass");
    assert!((0.25..0.25 + time_step).contains(&(window.simulation().time() - before + 1e-9)));
    assert!(window.simulation().scene().to_string().contains("2.5") && window.simulation().view().name == "intensity");

    window.press(Key::PageDown);
    window.until_paused();
    assert_eq!((window.simulation().setup().method.name, window.simulation().step()), ("nlse", 0));
    assert_eq!(window.harness.get_all_by_label("Picture 1").count(), 2);
    (0..2).for_each(|_| window.press(Key::PageDown));
    window.harness.get_by_label("That was the last cue.");
    window.press(Key::PageUp);
    window.harness.get_by_label("2 / 3");
    assert!(window.harness.state().fork.is_none() && window.simulation().scene().to_string().contains("2.5"));
}

#[test]
fn a_faulty_cue_is_named_and_the_clicker_gets_past_it() {
    let mut window = Window::small();
    window.drop_file("talk.toml", &talk().replace("set.n = 2.5", "set.grid.cells = [90000, 60000]"));
    window.harness.get_by_label_contains("Cue 2");
    (0..2).for_each(|_| window.press(Key::PageDown));
    window.harness.get_by_label_contains("would fit");
    assert_eq!(window.simulation().setup().plan.grid.cells.x, 90);
    window.press(Key::PageDown);
    window.harness.get_by_label("Which one spreads?");
}

#[test]
fn cues_are_added_from_the_running_app() {
    let mut window = Window::open(Scene::open("dark-soliton").unwrap(), SIZE);
    for (caption, does_more) in [("A darker dip", false), ("A longer run", true)] {
        window.harness.get_by_role_and_label(egui::Role::Slider, "Darkness").click();
        window.harness.run_steps(3);
        if does_more {
            window.simulation().set("time.end=99").unwrap();
        }
        window.press(Key::C);
        window.press(Key::G);
        window.harness.event(egui::Event::Text(caption.to_owned()));
        window.click("Add to the lecture");
        window.harness.get_by_label(caption);
    }
    let path = window.folder.path().join("my-lecture.toml");
    let Document::Lecture(saved) = Document::open(&path).unwrap() else { panic!() };
    assert!(saved.to_string().contains("scene = \"dark-soliton\"\nset = { depth = "), "{saved}");
    let running = window.simulation().scene().to_string();
    window.press(Key::PageUp);
    assert_eq!(window.simulation().scene().to_string(), running.replace("end = 99", "end = 8"));
    window.press(Key::PageDown);
    assert_eq!(window.simulation().scene().to_string(), running);
}

#[test]
fn every_built_in_cue_fits_the_default_limits() {
    let lectures = Lecture::built_in().unwrap();
    assert!(
        ["light", "plasma", "condensates", "fracture"]
            .iter()
            .all(|name| lectures.iter().any(|each| each.origin() == *name))
    );
    for (lecture, cue) in lectures.iter().flat_map(|lecture| lecture.cues.iter().map(move |cue| (lecture, cue))) {
        let setups = Setup::of_cue(cue, |scene| Setup::new(scene, &Default::default()));
        setups.unwrap_or_else(|error| panic!("{}: {error}", lecture.origin()));
        assert!(!cue.caption.is_empty() || cue.question.is_some());
    }
}

#[test]
fn an_open_file_reloads_when_edited_and_a_bad_edit_loses_nothing() {
    let mut window = Window::small();
    let path = window.drop_file("my rod.toml", SMALL);
    window.until(|harness| harness.state().simulation.step() > 5);
    let step = window.pause();
    std::fs::write(&path, SMALL.replace("radius = 0.7", "radius = 0,75")).unwrap();
    window.until(|harness| harness.query_by_label_contains("my rod.toml: line").is_some());
    std::fs::write(&path, SMALL.replace("radius = 0.7", "radius = 0.875")).unwrap();
    window.until(|harness| harness.state().simulation.scene().to_string().contains("0.875"));
    assert_eq!(window.simulation().step(), step);

    let path = window.drop_file("talk.toml", &talk());
    std::fs::write(&path, talk().replace("meets a rod", "meets some glass")).unwrap();
    window.until(|harness| harness.query_by_label("A pulse meets some glass").is_some());
}

#[test]
fn the_theme_and_recent_files_outlast_the_window() {
    let mut window = Window::small();
    window.drop_file("soliton.toml", SOLITON);
    window.press(Key::L);
    let opening = Opening::Run(Box::new(|gpu| Simulation::new(gpu, Scene::parse("rod.toml", SMALL)?)));
    let mut window = Window::launch(opening, SIZE, window.close(true), 0);
    assert!(!window.harness.state().theme.dark);
    window.click("File");
    window.harness.get_by_label_contains("soliton.toml").click();
    window.until(|harness| harness.state().simulation.setup().method.name == "nlse");
}

#[test]
fn typing_in_the_gallery_searches_it() {
    let mut window = Window::small();
    window.press(Key::G);
    window.harness.get_by_label("Lecture: Light");
    window.harness.event(egui::Event::Text("DARK soliton".to_owned()));
    window.harness.run_steps(3);
    assert!(window.harness.query_by_label("Lecture: Light").is_none());
    window.press(Key::Enter);
    assert_eq!(window.simulation().scene().origin(), "dark-soliton");
}

#[test]
fn the_projector_has_large_type_and_only_the_scenes_own_sliders() {
    for (size, least_zoom) in [(Vec2::new(1024.0, 768.0), 1.25), (Vec2::new(3840.0, 2160.0), 3.0)] {
        let mut window = Window::open(Scene::parse("rod.toml", SMALL).unwrap(), size);
        window.harness.get_by_label("All settings");
        window.press(Key::P);
        window.harness.run_steps(3);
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
    window.harness.get_by_label("Reveal the answer, or next cue");
}

#[test]
fn clicks_land_after_a_move_from_a_dense_screen_and_the_run_goes_on_while_minimised() {
    let mut window = Window::open(Scene::parse("rod.toml", SMALL).unwrap(), Vec2::new(1440.0, 900.0));
    window.harness.set_pixels_per_point(2.0);
    window.harness.run_steps(3);
    window.harness.render().unwrap();
    window.harness.set_pixels_per_point(1.0);
    window.harness.set_size(Vec2::new(1024.0, 768.0));
    window.harness.run_steps(3);
    window.harness.get_by_role_and_label(egui::Role::Slider, "Refractive index").click();
    window.harness.run_steps(3);
    assert!(window.simulation().scene().to_string().contains("value = 2,") && variety(&window.picture()) > 100);

    // eframe calls only `logic` for a window that is not on show.
    let (context, step, started) = (window.harness.ctx.clone(), window.simulation().step(), Instant::now());
    while window.simulation().step() < step + 20 {
        assert!(started.elapsed() < Duration::from_secs(60));
        context.input_mut(|input| input.time += 0.05);
        eframe::App::logic(window.harness.state_mut(), &context, &mut eframe::Frame::_new_kittest());
    }
}
