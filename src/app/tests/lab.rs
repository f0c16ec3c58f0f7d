//! The Lab page and the timing panel.

use super::*;

fn measured(app: &App) -> usize {
    let charts = app.screen.lab.report().into_iter().flat_map(|report| &report.charts);
    charts.flat_map(|chart| &chart.entries).filter(|entry| !entry.is_published).count()
}

fn open_lab(experiment: &str, seconds: f64) -> Window {
    let mut window = Window::open(Scene::parse("rod.toml", SMALL).unwrap(), Vec2::new(1280.0, 800.0));
    window.harness.state_mut().screen.lab.seconds = seconds;
    window.click("Lab");
    window.click(experiment);
    window
}

#[test]
fn an_experiment_fills_its_charts_and_is_saved() {
    let mut window = open_lab("Fracture", 0.001);
    let chart = |window: &mut Window| {
        let (rect, image) = (window.harness.get_by_label("Time an iteration").rect(), window.harness.render().unwrap());
        let inside = image.enumerate_pixels().filter(|(x, y, _)| rect.contains(egui::pos2(*x as f32, *y as f32)));
        inside.filter(|(.., pixel)| pixel.0 == Theme::DARK.series(2).to_array()).count()
    };
    let legend_alone = chart(&mut window);
    window.click("Run");
    window.until(|harness| !harness.state().screen.lab.is_busy());
    let report = window.harness.state().screen.lab.report().unwrap();
    assert_eq!((report.failures.len(), report.progress, measured(window.harness.state())), (0, 1.0, 5));
    window.harness.get_by_label_contains("Left out for lack of time: from L = 64 to L = 2048");
    assert!(chart(&mut window) > legend_alone);

    window.click("Save table and chart");
    window.until(|harness| !harness.state().screen.lab.is_busy());
    let table = std::fs::read_to_string(window.folder.path().join("lab-fracture.csv")).unwrap();
    assert!(table.contains("Time an iteration,measured,L = 32,32.0,CPU alone,,"), "{table}");
    assert!(table.contains("published,,,All on the GPU,,100.0,times,"), "{table}");
    assert!(window.folder.path().join("lab-fracture.png").exists());
}

#[test]
fn a_long_experiment_stops_when_cancelled_or_when_a_scene_plays() {
    let mut window = open_lab("Binning", 3000.0);
    let step = window.simulation().step();
    window.press(Key::Space);
    window.until(|harness| harness.state().screen.lab.report().is_some_and(|report| report.activity.ends_with("Hash")));
    window.click("Cancel");
    window.until(|harness| !harness.state().screen.lab.is_busy());
    window.harness.get_by_label_contains("Cancelled before the end");
    assert!(window.harness.state().screen.lab.report().unwrap().failures.is_empty());
    assert_eq!(window.simulation().step(), step);

    window.click("Run");
    assert!(window.harness.state().screen.lab.is_running());
    window.click("Lab");
    assert!(!window.harness.state().screen.lab.is_running());
}

#[test]
fn the_lecture_names_every_experiment_and_its_cues_start_them() {
    use crate::scene::lecture::{Document, Subject};
    let Ok(Document::Lecture(lecture)) = Document::open("gpu-computing".as_ref()) else { panic!("no such lecture") };
    let named =
        lecture.cues.iter().filter_map(|cue| if let Subject::Lab(name) = &cue.subject { Some(name) } else { None });
    assert!(named.eq(crate::lab::EXPERIMENTS.iter().map(|experiment| experiment.name)));

    let mut window = Window::small();
    let path = window.folder.path().join("talk.toml");
    std::fs::write(&path, "format = 1\ncue = [{ lab = 'binning' }, { lab = 'nlse' }]").unwrap();
    window.harness.state_mut().screen.lab.seconds = 0.001;
    window.obey(Command::Open(path));
    window.harness.step();
    window.press(Key::PageDown);
    window.until(|harness| !harness.state().screen.lab.is_busy());
    window.harness.get_by_label("Largest error at t = 10");
    assert!(measured(window.harness.state()) > 8);
}

#[test]
fn the_timing_panel_gives_the_bandwidth_and_what_frames_cost() {
    let mut window = Window::small();
    window.press(Key::T);
    window.until(|harness| harness.query_by_label("measuring…").is_none());
    let started = Instant::now();
    while !window
        .harness
        .state()
        .screen
        .timing
        .history
        .costs
        .iter()
        .any(|costs| costs.iter().all(|seconds| *seconds > 0.0))
    {
        assert!(started.elapsed() < Duration::from_secs(60), "no frame had all three costs");
        window.picture();
    }
    window.until(|harness| {
        let mut shares = harness.query_all_by_label_contains("% of ").filter_map(|node| node.value());
        shares.any(|share| share.ends_with("B/s") && !share.starts_with("0%"))
    });
}
