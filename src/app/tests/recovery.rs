//! Lost devices, crashes and quitting.

use super::*;
use crate::scene::lecture::Lecture;
use crate::testing::{assert_same_state, start, state};

const SIZE: Vec2 = Vec2::new(1024.0, 768.0);

fn lecture() -> Opening {
    let text = format!(
        "format = 1
        [[cue]]
        scene_text = '''{SMALL}'''
        caption = 'First'
        [[cue]]
        scene_text = '''{SMALL}'''
        set.n = 2
        caption = 'Second'"
    );
    Opening::Lecture(Box::new(Lecture::parse("talk.toml", &text).unwrap()))
}

/// The step of the last good checkpoint, once that is past `step`.
fn checkpoint_past(window: &mut Window, step: u64) -> u64 {
    let latest = |app: &App| app.rewind.last_good().map_or(0, |checkpoint| checkpoint.snapshot.clock.step);
    window.until(|harness| latest(harness.state()) > step);
    latest(window.harness.state())
}

#[test]
fn after_a_lost_device_it_comes_back_at_the_same_cue_and_state() {
    let mut window = Window::launch(lecture(), SIZE, tempfile::tempdir().unwrap(), 0);
    window.press(Key::PageDown);
    let saved = checkpoint_past(&mut window, 20);
    window.simulation().gpu().device.destroy();
    // The frame itself would panic in eframe, so only what comes before it is run.
    let context = window.harness.ctx.clone();
    let started = Instant::now();
    while !window.has_relaunched.get() {
        assert!(started.elapsed() < Duration::from_secs(60));
        eframe::App::logic(window.harness.state_mut(), &context, &mut eframe::Frame::_new_kittest());
    }

    let mut window = Window::launch(lecture(), SIZE, window.close(false), 1);
    window.harness.get_by_label("Second");
    window.harness.get_by_label_contains("is back where it was");
    let step = window.pause();
    assert!(step >= saved);
    let mut unbroken = start(SMALL.trim_start_matches("format = 1"), &["n=2"]);
    unbroken.advance(step).unwrap();
    assert_same_state(&state(window.simulation()), &state(&mut unbroken));
    window.press(Key::PageUp);
    window.harness.get_by_label("First");
}

#[test]
fn after_a_crash_it_comes_back_unasked_or_offers_to() {
    let mut window = Window::launch(lecture(), SIZE, tempfile::tempdir().unwrap(), 0);
    window.press(Key::PageDown);
    checkpoint_past(&mut window, 20);
    window.pause();
    window.until(|harness| !harness.state().recovery.lacks(harness.state().rewind.last_good().unwrap()));

    let mut window = Window::launch(Opening::Unasked, SIZE, window.close(false), 0);
    window.harness.get_by_label("Second");
    let step = window.simulation().step();
    assert!(step > 20);
    window.harness.run_steps(60);

    let mut window = Window::launch(lecture(), SIZE, window.close(false), 0);
    window.harness.get_by_label("First");
    window.click("Go back there");
    window.harness.get_by_label("Second");
    assert_eq!(window.simulation().step(), step);
}

#[test]
fn after_quitting_the_gallery_offers_to_carry_on() {
    let mut window = Window::small();
    let step = checkpoint_past(&mut window, 20);
    let mut window = Window::launch(lecture(), SIZE, window.close(true), 0);
    assert!(window.harness.query_by_label("Go back there").is_none());
    window.press(Key::G);
    window.click("Carry on with “A glass rod”");
    assert!(window.simulation().step() >= step && window.simulation().scene().origin().ends_with("rod.toml"));
}

#[test]
fn a_plain_start_after_quitting_offers_to_carry_on() {
    let mut window = Window::small();
    let step = checkpoint_past(&mut window, 20);
    let mut window = Window::launch(Opening::Unasked, SIZE, window.close(true), 0);
    window.click("Carry on there");
    assert!(window.simulation().step() >= step && window.simulation().scene().origin().ends_with("rod.toml"));
}

#[test]
fn a_damaged_checkpoint_still_gives_the_scene_and_the_cue() {
    let mut window = Window::launch(lecture(), SIZE, tempfile::tempdir().unwrap(), 0);
    window.press(Key::PageDown);
    checkpoint_past(&mut window, 20);
    let folder = window.close(true);
    let files = std::fs::read_dir(folder.path().join(".own/window-1")).unwrap().map(|file| file.unwrap().path());
    let states: Vec<_> = files.filter(|path| path.extension().is_some_and(|extension| extension == "npz")).collect();
    assert_eq!(states.len(), 1);
    std::fs::write(&states[0], "PK").unwrap();
    Window::launch(Opening::Unasked, SIZE, folder, 1).harness.get_by_label("Second");
}

#[test]
fn after_a_crash_a_fork_comes_back_and_both_runs_have_their_plots() {
    let mut window = Window::small();
    let parted = checkpoint_past(&mut window, 20);
    window.harness.state_mut().begin_fork().unwrap();
    window.simulation().set("n=2").unwrap();
    let changed = window.simulation().step();
    checkpoint_past(&mut window, changed + 20);
    window.pause();
    window.until(|harness| !harness.state().recovery.lacks(harness.state().rewind.last_good().unwrap()));
    let samples = |app: &App| {
        let original = &app.fork.as_ref().unwrap().fork.original;
        [original, &app.simulation].map(|run| run.probe("energy").unwrap())
    };
    let is_at_rest = |app: &App| !app.simulation.is_busy() && !app.fork.as_ref().unwrap().fork.is_busy(&app.simulation);
    window.until(|harness| is_at_rest(harness.state()));
    let before = samples(window.harness.state());
    window.harness.run_steps(60);

    let mut window = Window::launch(Opening::Unasked, SIZE, window.close(false), 0);
    window.until(|harness| is_at_rest(harness.state()));
    let after = samples(window.harness.state());
    assert!(window.simulation().step() > changed && changed >= parted && after[0] != after[1]);
    for (before, after) in before.iter().zip(&after) {
        // The last sample may be one taken off schedule.
        let rows = after.len() - 1;
        assert!(rows > 2 && after[..rows] == before[..rows] && after[rows][0] > 0.99 * window.simulation().time());
    }
}
