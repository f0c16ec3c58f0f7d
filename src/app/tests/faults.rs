//! Trouble that the solvers report must reach the screen, and leave the run going.

use super::*;

const SIZE: Vec2 = Vec2::new(1024.0, 768.0);

#[test]
fn a_run_that_fails_its_audit_stops_and_can_be_shown_on_purpose() {
    let mut window = Window::open(crate::testing::scene(crate::testing::UNSTABLE_LAYER, &["time.speed=200"]), SIZE);
    window.until(|harness| harness.query_by_label_contains("absorbing layer has turned unstable").is_some());
    window.harness.run_steps(5);
    let step = window.simulation().step();
    assert!(!window.harness.state().transport.is_playing);
    window.click("Show it on purpose");
    assert!(window.simulation().setup().shows_artefact);
    window.until(|harness| harness.state().simulation.step() > step + 300);
}

#[test]
fn a_coarse_grid_opens_paused_and_one_click_refines_it() {
    let coarse = "solver = 'fdtd'
        grid = { size = [4, 0.2], cells = [12, 2], boundary = ['pec', 'periodic'] }
        source = [{ kind = 'plane_wave' }]";
    let mut window = Window::small();
    let context = window.harness.ctx.clone();
    window.harness.state_mut().perform(Action::Start(Box::new(crate::testing::scene(coarse, &[]))), &context).unwrap();
    window.harness.run_steps(5);
    assert!(window.simulation().step() == 0 && !window.harness.state().transport.is_playing);
    window.click("Refine the grid");
    window.until(|harness| harness.state().simulation.step() > 2);
    assert_eq!(window.simulation().setup().plan.grid.cells.x, 96);
}

#[test]
fn grid_heating_is_named_and_one_click_cures_it() {
    let plasma = "solver = 'pic'
        variables.spread = { value = 0.1, min = 0.005, max = 0.1 }
        grid = { size = [6.4], cells = [64] }
        species = [{ per_cell = 4, thermal = 'spread' }]";
    let mut window = Window::open(crate::testing::scene(plasma, &[]), SIZE);
    let is_warned = |window: &Window| window.harness.query_all_by_label_contains("grid heating").count() > 0;
    window.pause();
    assert!(!is_warned(&window));
    window.simulation().edit(&[crate::scene::Edit::parse("spread=0.005").unwrap()]).unwrap();
    window.harness.run_steps(5);
    assert!(is_warned(&window));
    window.click("Refine the grid");
    assert!(!is_warned(&window) && window.simulation().setup().plan.grid.cells.x > 400);
}

#[test]
fn a_grid_that_cannot_fit_is_told_a_size_and_the_running_scene_is_kept() {
    let mut window = Window::small();
    window.until(|harness| harness.state().simulation.step() > 2);
    let (path, step) = (window.folder.path().join("cube.toml"), window.simulation().step());
    std::fs::write(&path, "format = 1\nsolver = 'fdtd'\ngrid = { size = [1, 1, 1], cells = [1024, 1024, 1024] }")
        .unwrap();
    let context = window.harness.ctx.clone();
    let refusal = window.harness.state_mut().perform(Action::Open(path), &context).unwrap_err();
    assert!(refusal.to_string().contains("would fit"), "{refusal}");
    assert!(window.simulation().scene().origin() == "rod.toml" && window.simulation().step() >= step);
    window.until(|harness| harness.state().simulation.step() > step + 10);
}

#[test]
fn an_hour_asleep_is_not_caught_up_on() {
    let mut window = Window::small();
    window.until(|harness| harness.state().simulation.step() > 2);
    let (context, before) = (window.harness.ctx.clone(), window.simulation().time());
    context.input_mut(|input| input.time += 3600.0);
    eframe::App::logic(window.harness.state_mut(), &context, &mut eframe::Frame::_new_kittest());
    window.harness.run_steps(5);
    let seconds = (window.simulation().time() - before) / window.simulation().setup().natural_speed;
    assert!(seconds < 1.0, "the run leapt by {seconds} s");
    window.until(|harness| harness.state().simulation.time() > before + 0.1);
}
