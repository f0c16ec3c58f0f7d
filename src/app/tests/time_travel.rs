//! Rewinding, forking, undoing, and coming back from a blow-up.

use super::*;
use crate::testing::scene;

const SIZE: Vec2 = Vec2::new(1280.0, 800.0);

impl Window {
    /// Plays until there are a few checkpoints, and pauses.
    fn gather_checkpoints(&mut self) -> u64 {
        self.until(|harness| {
            harness.state().session.run.rewind.checkpoints.len() >= 3
                && harness.state().session.run.simulation.step() > 12
        });
        self.pause()
    }

    fn settle(&mut self) {
        self.frames(2);
        self.until(|harness| !harness.state().session.is_busy());
    }

    fn scrub_to(&mut self, time: f64) {
        let app = self.harness.state();
        let span = app
            .session
            .run
            .simulation
            .setup()
            .end
            .unwrap()
            .max(app.session.run.rewind.checkpoints.last().unwrap().time());
        let rail = self.harness.get_by_label("Time line").rect().shrink2(Vec2::new(6.5, 0.0));
        let place =
            rail.lerp_inside(Vec2::new((time / span.max(app.session.run.simulation.time())).min(1.0) as f32, 0.5));
        self.harness.hover_at(place);
        self.harness.drag_at(place);
        self.harness.drop_at(place);
        self.settle();
    }
}

#[test]
fn the_time_line_and_the_arrow_key_rewind() {
    let mut window = Window::open(scene(&each_solver()[0], &[]), SIZE);
    let tip = window.gather_checkpoints();
    let time = window.simulation().time();
    window.scrub_to(0.5 * time);
    let step = window.simulation().step();
    assert!(step.abs_diff(tip / 2) <= 2, "{step} of {tip}");
    window.scrub_to(2.0 * time);
    assert_eq!(window.simulation().step(), tip);
    window.press(Key::ArrowLeft);
    window.settle();
    assert!(window.simulation().step() < tip);
}

#[test]
fn a_fork_names_and_draws_both_runs_and_either_can_be_kept() {
    let mut window = Window::open(scene(&each_solver()[0], &[]), SIZE);
    window.until(|harness| harness.state().session.run.simulation.step() > 5);
    for (button, knob) in [("Keep the original", 1.0), ("Keep the change", 1.5)] {
        window.click("Fork");
        window.harness.get_by_role_and_label(egui::Role::Slider, "Knob").click();
        window.frames(3);
        window.harness.get_all_by_label("Knob = 1").next().unwrap();
        window.harness.get_all_by_label("Knob = 1.5").next().unwrap();
        window.harness.render().unwrap();
        window.click(button);
        assert_eq!(window.simulation().setup().settings.sliders[0].value, knob);
    }
}

#[test]
fn a_whole_drag_is_one_undo_and_can_be_redone() {
    let mut window = Window::open(scene(&each_solver()[0], &[]), SIZE);
    let (step, before) = (window.gather_checkpoints(), window.simulation().scene().to_string());
    let rail = window.harness.get_by_role_and_label(egui::Role::Slider, "Knob").rect();
    window.harness.hover_at(rail.center());
    window.harness.drag_at(rail.center());
    for n in 1..5 {
        window.harness.hover_at(rail.center() + Vec2::new(20.0 * n as f32, 0.0));
        window.frames(1);
    }
    window.harness.drop_at(rail.center() + Vec2::new(80.0, 0.0));
    window.settle();
    let after = window.simulation().scene().to_string();
    assert!(window.simulation().journal().len() > 2);
    window.harness.key_press_modifiers(egui::Modifiers::COMMAND, Key::Z);
    window.settle();
    assert_eq!((window.simulation().scene().to_string(), window.simulation().step()), (before, step));
    window.click("Redo");
    assert_eq!(window.simulation().scene().to_string(), after);
}

#[test]
fn breaking_the_limit_takes_a_switch_and_ends_in_an_offer_of_the_last_good_state() {
    let mut window = Window::open(scene(&each_solver()[0], &[]), SIZE);
    window.gather_checkpoints();
    window.click("Numerical method");
    window.harness.get_by_label_contains("% of the stability limit");
    assert!(window.harness.query_by_label("Time step over the limit").is_none());
    window.click("Let me break the limit");
    let end = window.harness.get_by_label("Time step over the limit").rect().right_center() - Vec2::X;
    window.harness.hover_at(end);
    window.harness.drag_at(end);
    window.harness.drop_at(end);
    window.press(Key::Space);
    (0..6).for_each(|_| window.press(Key::ArrowUp));
    window.until(|harness| harness.query_by_label_contains("The time step is 124% of the stability").is_some());
    window.harness.get_by_label("Play");
    window.settle();
    window.click("Go back to the last good state");
    window.settle();
    assert!(window.simulation().step() > 0 && !window.simulation().setup().plan.is_unstable());
}
