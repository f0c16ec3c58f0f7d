use super::*;
use crate::solvers::Role;
use crate::testing::{assert_close, last};

impl Window {
    /// Where an energy lies on the ladder of a line.
    fn on_ladder(&mut self, x: f64, energy: f64) -> Pos2 {
        let [low, high] = self.simulation().range(0, Role::Backdrop);
        let rect = self.harness.get_by_label("Picture 1").rect();
        Pos2::new(self.at([x, 0.0]).x, rect.bottom() - rect.height() * ((energy - low) / (high - low)) as f32)
    }
}

#[test]
fn a_click_loads_a_level_and_the_pen_redraws_the_potential() {
    let mut window = Window::at_rest(
        "solver = 'nlse'
        grid = { size = [14], cells = [141] }
        nlse = { potential = 'x^2/2', eigenstates = 4 }
        imprint = [{ kind = 'packet', center = [-3] }]
        probe = [{ name = 'third', quantity = 'share_3' }, { name = 'lowest', quantity = 'level_1' }]
        measure = [{ name = 'Lowest', probe = 'lowest', fit = 'last', theory = 0.5 }]",
    );
    let rung = window.on_ladder(1.0, 2.5);
    window.trace(&[rung]);
    window.advance(1);
    assert_close(last(window.simulation(), "third"), 1.0, 1e-5);
    assert!(!window.file().contains("withdrawn"));

    window.click("Draw the potential");
    let path = [-6.0, -2.0, 3.0, 6.0].map(|x| window.on_ladder(x, 1.0));
    window.trace(&path);
    window.advance(1);
    window.assert_holds("landscape.curve.points", &[-6.0, 1.0, 6.0, 1.0], 0.03);
    // A flat floor, between walls that are about 12.3 apart.
    assert_close(last(window.simulation(), "lowest"), 1.0 + 0.5 * (std::f64::consts::PI / 12.3).powi(2), 0.02);
    assert_close(last(window.simulation(), "third"), 1.0, 1e-5);
}
