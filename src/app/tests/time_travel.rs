//! Rewinding, forking, undoing, and coming back from a blow-up.

use super::*;
use crate::testing::{assert_same_state, scene, start, state};

const SIZE: Vec2 = Vec2::new(1100.0, 800.0);
const SLIDER: &str = "variables.knob = { value = 1, min = 1, max = 2, label = 'Knob' }\n";

/// One small scene of each solver, with a slider and a probe.
pub fn each_solver() -> [String; 4] {
    [
        "solver = 'fdtd'
        grid = { size = [6, 4], cells = [45, 30], boundary = 'pec' }
        time = { end = 30, sample_every = 7 }
        fdtd.initial.ez = 'cos(4*x) * exp(-x^2 - y^2)'
        object = [{ shape = 'ball', center = [1, 0], radius = 0.7, epsilon = 'knob' }]
        probe = [{ name = 'total', quantity = 'energy' }]",
        "solver = 'pic'
        grid = { size = [3.3], cells = [33] }
        time.end = 30
        species = [{ per_cell = 16, thermal = 0.1, density = 'knob' }]
        probe = [{ name = 'total', quantity = 'energy' }]",
        "solver = 'nlse'
        grid = { size = [16], cells = [81] }
        time.end = 4
        nlse = { s = '-knob', initial = 'exp(-x^2 + i*x)' }
        probe = [{ name = 'total', quantity = 'energy' }]",
        "solver = 'fracture'
        grid.cells = [32, 32]
        time.end = 600
        fracture.softness = 'knob'
        probe = [{ name = 'total', quantity = 'stress' }]",
    ]
    .map(|text| format!("{SLIDER}{text}"))
}

impl Window {
    /// Plays until there are a few checkpoints, and pauses.
    fn gather_checkpoints(&mut self) -> u64 {
        self.until(|harness| harness.state().rewind.checkpoints().len() >= 3 && harness.state().simulation.step() > 12);
        self.pause()
    }

    fn settle(&mut self) {
        self.harness.run_steps(2);
        self.until(|harness| !harness.state().is_busy());
    }

    fn scrub_to(&mut self, time: f64) {
        let app = self.harness.state();
        let span = app.simulation.setup().end.unwrap().max(app.rewind.checkpoints().last().unwrap().time());
        let rail = self.harness.get_by_label("Time line").rect().shrink2(Vec2::new(6.5, 0.0));
        let place = rail.lerp_inside(Vec2::new((time / span.max(app.simulation.time())).min(1.0) as f32, 0.5));
        self.harness.hover_at(place);
        self.harness.drag_at(place);
        self.harness.drop_at(place);
        self.settle();
    }

    fn set_knob_to_the_middle(&mut self) {
        self.harness.get_by_role_and_label(egui::Role::Slider, "Knob").click();
        self.harness.run_steps(3);
    }

    fn original(&mut self) -> &mut Simulation {
        &mut self.harness.state_mut().fork.as_mut().unwrap().fork.original
    }
}

fn assert_unbroken(simulation: &mut Simulation, text: &str) {
    let mut unbroken = start(text, &[]);
    unbroken.advance(simulation.step()).unwrap();
    assert_same_state(&state(simulation), &state(&mut unbroken));
    let mut samples = simulation.probe("total").unwrap();
    samples.pop_if(|_| simulation.history().provisional.is_some());
    assert_eq!(Some(samples), unbroken.probe("total"));
}

#[test]
fn the_time_line_scrubs_back_and_forth_to_the_very_states_that_were() {
    for text in each_solver() {
        let mut window = Window::open(scene(&text, &[]), SIZE);
        let (tip, time) = (window.gather_checkpoints(), window.simulation().time());
        window.scrub_to(0.5 * time);
        let step = window.simulation().step();
        assert!(step.abs_diff(tip / 2) <= 2, "{step} of {tip}");
        assert_unbroken(window.simulation(), &text);
        window.scrub_to(2.0 * time);
        assert_eq!(window.simulation().step(), tip);
        window.press(Key::ArrowLeft);
        window.settle();
        assert!(window.simulation().step() < tip);
        window.press(Key::Space);
        window.until(|harness| harness.state().simulation.step() > tip + 3);
        window.pause();
        assert_unbroken(window.simulation(), &text);
    }
}

#[test]
fn checkpoints_keep_within_the_budget_and_still_reach_the_start() {
    let mut window = Window::open(scene(&each_solver()[0], &[]), SIZE);
    window.until(|harness| !harness.state().rewind.checkpoints().is_empty());
    let first = window.harness.state().rewind.checkpoints()[0].clone();
    window.harness.state_mut().rewind.budget = 3 * first.bytes;
    let mut seen = std::collections::BTreeSet::new();
    while seen.len() < 5 {
        window.until(|_| true);
        let rewind = &window.harness.state().rewind;
        seen.insert(rewind.checkpoints().last().unwrap().snapshot.clock.step);
        assert!(rewind.bytes() <= 3 * first.bytes && rewind.checkpoints()[0].time() == first.time());
    }
}

#[test]
fn a_fork_runs_in_step_with_its_original_which_goes_on_unchanged() {
    for text in each_solver() {
        let mut window = Window::open(scene(&text, &[]), SIZE);
        window.until(|harness| harness.state().simulation.step() > 5);
        let parted = window.pause();
        window.click("Fork");
        window.set_knob_to_the_middle();
        window.harness.get_all_by_label("Knob = 1").next().unwrap();
        window.harness.get_all_by_label("Knob = 1.5").next().unwrap();
        window.press(Key::Space);
        window.until(|harness| harness.state().simulation.step() > parted + 20);
        window.pause();
        let (time, range) = (window.simulation().time(), window.simulation().range(0, crate::solvers::Role::Values));
        let original = window.original();
        assert!((0.0..original.setup().plan.time_step).contains(&(original.time() - time + 1e-9)), "{text}");
        assert_eq!(original.range(0, crate::solvers::Role::Values), range);
        assert_unbroken(original, &text);
        assert!(window.original().probe("total") != window.simulation().probe("total"));
        window.harness.render().unwrap();
        window.click("Keep the original");
        assert_unbroken(window.simulation(), &text);
    }
}

#[test]
fn a_whole_drag_is_one_undo_and_can_be_redone() {
    let mut window = Window::open(scene(&each_solver()[0], &[]), SIZE);
    let (step, before) = (window.gather_checkpoints(), window.simulation().scene().to_string());
    let rail = window.harness.get_by_role_and_label(egui::Role::Slider, "Knob").rect();
    window.harness.hover_at(rail.center());
    window.harness.drag_at(rail.center());
    (1..5).for_each(|n| window.harness.hover_at(rail.center() + Vec2::new(20.0 * n as f32, 0.0)));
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
    for text in &each_solver()[..3] {
        let mut window = Window::open(scene(text, &[]), SIZE);
        window.gather_checkpoints();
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
        assert_unbroken(window.simulation(), text);
    }
}

#[test]
fn a_slow_adapter_is_offered_a_coarser_grid() {
    // No adapter can keep up with this speed.
    let mut window = Window::open(scene(&each_solver()[0], &["time.speed=1e9"]), SIZE);
    window.until(|harness| harness.query_by_label("Use a coarser grid").is_some());
    window.click("Use a coarser grid");
    // Half the cells would be too few for the wave.
    assert_eq!(window.simulation().setup().plan.grid.cells.truncate().to_array(), [29, 19]);
}

#[test]
fn forked_bundles_come_to_rest_at_the_same_break_though_one_is_much_slower() {
    use crate::simulation::{Fork, Pace};
    let (mut run, mut rewind) = (start(&each_solver()[3], &["knob=0.01"]), Rewind::new(1 << 26));
    run.advance(4).unwrap();
    let mut fork = Fork::new(&mut run, &mut rewind).unwrap();
    run.set("knob=50").unwrap();
    for _ in 0..6 {
        let from = run.step();
        while run.step() < from + 8 && !run.is_finished() {
            fork.tick(&mut run, 0.02, Pace::FlatOut).unwrap();
        }
        while run.is_busy() || fork.is_busy(&run) {
            fork.tick(&mut run, 0.02, Pace::Paused).unwrap();
        }
        assert_eq!(fork.original.step(), run.step());
    }
}
