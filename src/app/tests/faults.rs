//! Trouble that the solvers report must reach the screen, and leave the run going.

use super::*;

const SIZE: Vec2 = Vec2::new(1024.0, 768.0);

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
    window.edit("spread=0.005");
    window.frames(5);
    assert!(is_warned(&window));
    window.click("Refine the grid");
    assert!(!is_warned(&window) && window.simulation().setup().plan.grid.cells.x > 400);
}
