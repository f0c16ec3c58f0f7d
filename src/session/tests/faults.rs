//! Trouble that the solvers report must reach the user, and leave the run going.

use super::*;

#[test]
fn a_run_that_fails_its_audit_stops_and_can_be_shown_on_purpose() {
    let mut rig = Rig::open(scene(crate::testing::UNSTABLE_LAYER, &["time.speed=200"]));
    rig.until_told("absorbing layer has turned unstable");
    rig.frames(5);
    let step = rig.step();
    assert!(!rig.playback.is_playing);
    rig.choose("Show it on purpose");
    assert!(rig.simulation().setup().shows_artefact);
    rig.play_past(step + 300);
}

#[test]
fn a_coarse_grid_opens_paused_and_one_click_refines_it() {
    let coarse = "solver = 'fdtd'
        grid = { size = [4, 0.2], cells = [12, 2], boundary = ['pec', 'periodic'] }
        source = [{ kind = 'plane_wave' }]";
    let mut rig = Rig::open(rod());
    rig.obey(Command::Start(Box::new(scene(coarse, &[]))));
    rig.frames(5);
    assert!(rig.step() == 0 && !rig.playback.is_playing);
    rig.choose("Refine the grid");
    rig.play_past(2);
    assert_eq!(rig.simulation().setup().plan.grid.cells.x, 96);
}

#[test]
fn a_grid_that_cannot_fit_is_told_a_size_and_the_running_scene_is_kept() {
    let mut rig = Rig::open(rod());
    rig.play_past(2);
    let step = rig.step();
    rig.open_file("/cube.toml", "format = 1\nsolver = 'fdtd'\ngrid = { size = [1, 1, 1], cells = [1024, 1024, 1024] }");
    assert!(rig.notice().contains("would fit"), "{}", rig.notice());
    assert!(rig.simulation().scene().origin() == "rod.toml" && rig.step() >= step);
    rig.play_past(step + 10);
}

#[test]
fn an_hour_asleep_is_not_caught_up_on() {
    let mut rig = Rig::open(rod());
    rig.play_past(2);
    let before = rig.simulation().time();
    let frame = Frame { time: rig.session.frame.time + 3600.0, ..rig.session.frame };
    rig.tick(frame);
    rig.frames(5);
    let seconds = (rig.simulation().time() - before) / rig.simulation().setup().natural_speed;
    assert!(seconds < 1.0, "the run leapt by {seconds} s");
    rig.until(|session| session.simulation().time() > before + 0.1);
}
