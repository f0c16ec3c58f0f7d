//! Lost devices, crashes and quitting.

use super::*;
use crate::session::tests::two_cues;
use crate::testing::{assert_same_state, start, state};

const SIZE: Vec2 = Vec2::new(1024.0, 768.0);

fn lecture() -> Opening {
    Opening::Lecture(two_cues())
}

/// The step of the last good checkpoint, once that is past `step`.
fn checkpoint_past(window: &mut Window, step: u64) -> u64 {
    let latest = |app: &App| app.session.run.rewind.last_good().map_or(0, |checkpoint| checkpoint.snapshot.clock.step);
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
fn after_quitting_the_gallery_offers_to_carry_on() {
    let mut window = Window::small();
    let step = checkpoint_past(&mut window, 20);
    let mut window = Window::launch(lecture(), SIZE, window.close(true), 0);
    assert!(window.harness.query_by_label("Go back there").is_none());
    window.press(Key::G);
    window.click("Carry on with “A glass rod”");
    assert!(window.simulation().step() >= step && window.simulation().scene().origin().ends_with("rod.toml"));
}
