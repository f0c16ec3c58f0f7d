//! The Export menu.

use std::path::PathBuf;

use super::*;
use crate::snapshot::Snapshot;
use crate::testing::{assert_same_state, state};

impl Window {
    /// The menu's entries are labelled with their formats too.
    fn choose_export(&mut self, entry: &str) {
        self.click("Export");
        self.harness.get_by_label_contains(entry).click();
        self.frames(4);
    }

    fn set_number(&mut self, label: &str, number: u32) {
        self.harness.get_by_label(label).focus();
        self.frames(2);
        self.harness.key_press_modifiers(egui::Modifiers::COMMAND, Key::A);
        self.harness.event(egui::Event::Text(number.to_string()));
        self.press(Key::Enter);
    }

    /// Waits until the app says that it has saved this.
    fn saved(&mut self, name: &str) -> PathBuf {
        let path = name.split('/').fold(self.folder.path().to_owned(), |path, part| path.join(part));
        self.until(|harness| harness.query_by_label_contains(&format!("Saved {}", path.display())).is_some());
        path
    }

    fn rows_of(&mut self, name: &str) -> Vec<String> {
        std::fs::read_to_string(self.saved(name))
            .unwrap()
            .trim_start_matches('\u{feff}')
            .lines()
            .map(str::to_owned)
            .collect()
    }
}

#[test]
fn a_figure_dropped_on_the_window_opens_its_scene_and_view() {
    let mut window = Window::small();
    let step = window.pause();
    window.simulation().set("n=2.25").unwrap();
    window.press(Key::V);
    window.choose_export("Figure…");
    window.set_number("Width in pixels", 701);
    window.set_number("Height in pixels", 433);
    window.click("On white");
    window.press(Key::Enter);
    let path = window.saved(&format!("rod-step-{step}.png"));
    let mut png = png::Decoder::new(std::io::Cursor::new(std::fs::read(&path).unwrap())).read_info().unwrap();
    assert_eq!(png.info().size(), (701, 433));
    assert_eq!(png.next_row().unwrap().unwrap().data()[..3], [0xff; 3]);

    window.simulation().set("n=1").unwrap();
    window.press(Key::V);
    window.harness.input_mut().dropped_files.push(std::sync::Arc::new(Dropped(path)));
    window.until(|harness| harness.state().session.run.simulation.setup().settings.sliders[0].value == 2.25);
    assert_eq!(window.simulation().view().name, "hx");
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &std::path::Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

#[test]
fn the_run_goes_on_during_a_clip_and_cancelling_leaves_nothing() {
    let mut window = Window::small();
    window.choose_export("Clip…");
    window.set_number("Width in pixels", 64);
    window.set_number("Height in pixels", 48);
    window.set_number("Length in seconds", 600);
    window.click("Save");
    let (step, folder) = (window.simulation().step(), window.folder.path().to_owned());
    let files = || std::fs::read_dir(&folder).unwrap().flatten().filter(|entry| entry.path().is_file()).count();
    window.until(|harness| harness.state().session.run.simulation.step() > step + 5 && files() == 1);
    window.until(|harness| harness.query_by_label("Cancel").is_some());
    window.click("Cancel");
    window.until(|harness| harness.query_by_label_contains("Cancelled rod-step-").is_some());
    assert_eq!(files(), 0);

    let step = window.pause();
    window.choose_export("Clip…");
    window.set_number("Length in seconds", 1);
    window.click("Save");
    let gif = std::fs::File::open(window.saved(&format!("rod-step-{step}-clip.gif"))).unwrap();
    assert_eq!(gif::Decoder::new(gif).unwrap().into_iter().count(), 25);
    assert_eq!(window.simulation().step(), step);
}

#[test]
fn closing_the_window_during_a_clip_asks_once() {
    let is_held = |window: &mut Window| {
        let viewport = window.harness.input_mut().viewports.entry(egui::ViewportId::ROOT).or_default();
        viewport.events.push(egui::ViewportEvent::Close);
        window.harness.step();
        let output = &window.harness.output().viewport_output[&egui::ViewportId::ROOT];
        output.commands.contains(&egui::ViewportCommand::CancelClose)
    };
    let mut window = Window::small();
    assert!(!is_held(&mut window));

    window.choose_export("Clip…");
    window.set_number("Width in pixels", 64);
    window.set_number("Height in pixels", 48);
    window.set_number("Length in seconds", 600);
    window.click("Save");
    assert!(is_held(&mut window));
    window.until(|harness| harness.query_by_label_contains("Quitting now would cancel rod-step-").is_some());
    assert!(!is_held(&mut window));
    let folder = window.close(true);
    assert!(!std::fs::read_dir(folder.path()).unwrap().flatten().any(|entry| entry.path().is_file()));
}

#[test]
fn data_tables_and_sweeps_go_to_the_stated_folder() {
    let mut window = Window::small();
    window.until(|harness| harness.state().session.run.simulation.step() > 8);
    let step = window.pause();
    window.choose_export("Data…");
    window.harness.get_by_label(&format!("In {}", window.folder.path().display()));
    ["openPMD", "VTK", "Save"].into_iter().for_each(|label| window.click(label));
    let one = window.saved(&format!("rod-step-{step}-data"));
    assert!(one.join(format!("state_{step:08}.h5")).exists() && one.join("state.pvd").exists());
    assert_same_state(&Snapshot::open(one.join("state.npz")).unwrap().arrays, &state(window.simulation()));

    window.choose_export("Plot as CSV");
    window.harness.get_by_label_contains(" against t").click();
    let rows = window.rows_of(&format!("rod-step-{step}-energy.csv"));
    let [time, energy] = window.simulation().probe("energy").unwrap()[1];
    assert!(rows[2].starts_with(&format!("{time:?},{energy:?},")), "{rows:?}");

    window.choose_export("Data…");
    window.click("A series");
    window.set_number("Number of states", 2);
    window.set_number("Steps between states", 7);
    window.click("Save");
    let (series, last) = (window.saved(&format!("rod-step-{step}-data-2")), step.next_multiple_of(7) + 7);
    window.simulation().advance(last - step).unwrap();
    let written = Snapshot::open(series.join(format!("state_{last:08}.npz"))).unwrap();
    assert_same_state(&written.arrays, &state(window.simulation()));

    window.simulation().set("time.end=0.2").unwrap();
    window.choose_export("Sweep…");
    window.set_number("Number of runs", 3);
    window.click("Save");
    let rows = window.rows_of("rod-sweep-n.csv");
    let column = |index: usize| rows[1..].iter().map(move |row| row.split(',').nth(index).unwrap().parse().unwrap());
    assert!(column(0).eq([1.0, 2.0, 3.0]));
    // The same field holds more energy in denser glass.
    assert!(column(1).is_sorted_by(|a: &f64, b| a < b));
}

#[test]
fn the_chosen_folder_is_remembered_and_a_late_probe_leaves_its_early_cells_empty() {
    let mut window = Window::small();
    let chosen = window.folder.path().join("slides");
    std::fs::create_dir(&chosen).unwrap();
    window.obey(Command::PreferFolder(chosen));

    let opening = Opening::Run(Box::new(|gpu| Simulation::new(gpu, Scene::parse("rod.toml", SMALL)?)));
    let mut window = Window::launch(opening, Vec2::new(1024.0, 768.0), window.close(true), 0);
    let step = window.pause() + 16;
    window.advance(8);
    window.simulation().set("probe.+={ name = 'late', quantity = 'energy' }").unwrap();
    window.advance(8);
    window.choose_export("Plot as CSV");
    window.click("Every probe's samples");
    let rows = window.rows_of(&format!("slides/rod-step-{step}-probes.csv"));
    let late = |row: &str| row.split(',').nth(3).unwrap().to_owned();
    assert_eq!([late(&rows[0]), late(&rows[1])], ["late", ""]);
    assert!(late(&rows[rows.len() - 1]).parse::<f64>().unwrap() > 0.0);
}

#[test]
fn a_fork_goes_whole_into_a_figure_and_into_a_cue() {
    let mut window = Window::small();
    let parted = window.pause();
    window.click("Fork");
    window.harness.get_by_role_and_label(egui::Role::Slider, "Refractive index").click();
    window.frames(3);
    window.press(Key::Space);
    window.until(|harness| harness.state().session.run.simulation.step() > parted + 20);
    let step = window.pause();
    // Each half of the picture is then what that run alone would give. Powers of two keep the pixels' places exact.
    let halves = |window: &mut Window, width: u32, name: &str| {
        window.choose_export("Figure…");
        window.set_number("Width in pixels", width);
        window.set_number("Height in pixels", 200);
        ["Bare picture", "Save"].into_iter().for_each(|label| window.click(label));
        let file = std::fs::read(window.saved(&format!("rod-step-{step}{name}.png"))).unwrap();
        let mut png = png::Decoder::new(std::io::Cursor::new(file)).read_info().unwrap();
        (0..100).for_each(|_| _ = png.next_row().unwrap());
        png.next_row().unwrap().unwrap().data().chunks(3 * 256).map(<[u8]>::to_vec).collect::<Vec<_>>()
    };
    let both = halves(&mut window, 512, "");

    window.press(Key::C);
    window.click("Add to the lecture");
    let lecture = std::fs::read_to_string(window.folder.path().join("my-lecture.toml")).unwrap();
    assert!(lecture.contains("compare = { n = 2 }") && lecture.contains("value = 1.5"), "{lecture}");

    ["Dismiss", "Keep the original"].into_iter().for_each(|label| window.click(label));
    let alone = halves(&mut window, 256, "-2");
    let is_like = |half: &[u8]| half.iter().zip(&alone[0]).all(|(a, b)| a.abs_diff(*b) <= 1);
    let worst = both[0].iter().zip(&alone[0]).map(|(a, b)| a.abs_diff(*b)).max();
    assert_eq!([is_like(&both[0]), is_like(&both[1])], [true, false], "{worst:?}");

    window.press(Key::PageUp);
    window.harness.get_all_by_label("Refractive index = 2").next().unwrap();
}

#[test]
fn escape_closes_an_export_dialog() {
    let mut window = Window::small();
    window.choose_export("Figure…");
    window.harness.get_by_label("Width in pixels");
    window.press(Key::Escape);
    assert!(window.harness.query_by_label("Width in pixels").is_none());
}

#[test]
fn a_clip_and_the_data_of_a_fork_have_both_runs() {
    let mut window = Window::at_rest(SMALL.trim_start_matches("format = 1"));
    // A fork shares its colour range, which a lone run would not.
    window.simulation().set("view.range=[-0.3, 0.3]").unwrap();
    window.click("Fork");
    window.simulation().set("n=3").unwrap();
    let last_row = |window: &mut Window, width: u32, name: &str| {
        window.choose_export("Clip…");
        window.set_number("Width in pixels", width);
        window.set_number("Height in pixels", 40);
        window.set_number("Length in seconds", 1);
        ["Bare picture", "Save"].into_iter().for_each(|label| window.click(label));
        let mut options = gif::DecodeOptions::new();
        options.set_color_output(gif::ColorOutput::RGBA);
        let file = std::fs::File::open(window.saved(&format!("test-step-0-clip{name}.gif"))).unwrap();
        let last = options.read_info(file).unwrap().into_iter().last().unwrap().unwrap();
        last.buffer.chunks(4 * width as usize).nth(20).unwrap().to_vec()
    };
    let both = last_row(&mut window, 120, "");

    window.choose_export("Data…");
    window.click("Save");
    window.saved("test-step-0-data-original and test-step-0-data-changed");
    for (side, value) in [("original", "value = 1.5"), ("changed", "value = 3")] {
        let path = window.folder.path().join(format!("test-step-0-data-{side}/state.npz"));
        assert!(Snapshot::open(path).unwrap().scene.to_string().contains(value), "{side}");
    }

    window.click("Keep the original");
    let alone = last_row(&mut window, 60, "-2");
    // Each frame has a palette of its own, so the colours are only near.
    let distance = |half: &[u8]| half.iter().zip(&alone).map(|(a, b)| u32::from(a.abs_diff(*b))).sum::<u32>();
    let [original, changed] = [distance(&both[..240]), distance(&both[240..])];
    assert!(2 * original < changed, "{original} {changed}");
}

#[test]
fn an_exercise_keeps_only_the_chosen_slider_and_refuses_other_changes() {
    let mut window = Window::open(Scene::open("cavity-modes").unwrap(), Vec2::new(1280.0, 800.0));
    window.pause();
    window.choose_export("An exercise…");
    window.click("Free: m");
    window.click("Save");
    let path = window.saved("cavity-modes-exercise.toml");
    window.obey(Command::Open(path));
    let setup = window.simulation().setup().clone();
    assert_eq!(setup.settings.sliders.iter().map(|slider| &slider.name).collect::<Vec<_>>(), ["m"]);
    assert!(window.harness.query_by_label("All settings").is_none());
    window.edit("time.end=3");
    assert_eq!(window.simulation().setup().end, setup.end);
}
