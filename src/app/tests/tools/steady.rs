use super::*;
use crate::testing::{assert_close, last};

impl Window {
    fn meter(&mut self, name: &str) -> f64 {
        self.advance(0);
        last(self.simulation(), name)
    }
}

#[test]
fn charges_wires_and_meters_are_placed_and_dragged_and_the_field_is_released() {
    let mut window = Window::at_rest(
        "solver = 'fdtd'
        grid = { size = [8, 6], cells = [80, 60], layer = 6 }
        fdtd.static = true
        charge = [{ charge = 2, center = [-1.5, 0] }]
        probe = [{ name = 'through', quantity = 'ex', from = [-3, 0], to = [3, 0] }]",
    );
    window.add("Negative charge", [1.5, 0.0]);
    window.assert_holds("charge.minus.charge", &[-2.0], 1e-9);
    window.add("Gaussian surface", [1.5, 0.1]);
    assert_close(window.meter("gauss"), -2.0, 0.01);
    // By its rim, while paused.
    window.drag(&[[2.25, 0.1], [1.0, 0.1], [-0.75, 0.1]]);
    assert_close(window.meter("gauss_inside"), 2.0, 0.01);
    window.add("Electrode", [0.0, -1.7]);
    window.add("Wire with a current", [0.0, 1.5]);
    window.add("Ampèrian loop", [0.1, 1.5]);
    assert_close(window.meter("ampere"), window.values("object.wire.current")[0], 0.01);

    window.click("Release the field");
    window.advance(4);
    assert!(!window.simulation().setup().plan.is_static);
    window.drag(&[[1.5, 0.0], [1.8, 0.2], [2.2, 0.5]]);
    window.assert_holds("charge.minus.center", &[2.2, 0.5], 0.03);
    window.advance(30);
    assert_eq!(window.simulation().step(), 34);
    assert!(window.array("hz").iter().any(|field| field.abs() > 0.05));
}
