use super::*;
use crate::testing::{assert_close, assert_same_state};

const BENCH: &str = "solver = 'fdtd'
    variables.place = { value = 1, min = -2, max = 2 }
    grid = { size = [8, 6], cells = [80, 60], layer = 6 }
    time = { end = 10, sample_every = 4 }";

fn peak(values: &[f64]) -> f64 {
    values.iter().fold(0.0, |peak, value| value.abs().max(peak))
}

#[test]
fn every_shape_is_added_moved_turned_resized_and_deleted_while_the_light_goes_on() {
    let mut window = Window::at_rest(&format!("{BENCH}\nfdtd.initial.ez = 'exp(-x^2 - y^2)'"));
    window.advance(8);
    let (blank, before) = (window.file(), state(window.simulation()));
    for (tool, name, handle, by, key, growth) in [
        ("Glass block", "block", "Size", [0.3, 0.0], "size", 0.6),
        ("Glass ball or disc", "ball", "Radius", [0.0, 0.3], "radius", 0.3),
        ("Lens", "lens", "Curvature", [-0.225, 0.0], "curvature", 0.2),
        ("Prism", "prism", "Side", [0.0, 0.433], "side", 1.0),
        ("Glass polygon", "polygon", "Corners 1", [-0.3, 0.0], "points", -0.3),
        ("Flat mirror", "mirror", "Radius", [0.0, -0.3], "radius", -0.3),
        ("Parabolic mirror", "dish", "Focal length", [-0.3, 0.0], "focal_length", 0.3),
        ("Wall with slits", "slits", "Slit width", [0.0, 0.15], "slit_width", 0.3),
        ("Glass region by formula", "region", "Scale", [0.0, 0.3], "scale", 0.3),
    ] {
        let key_of = |key: &str| format!("object.{name}.{key}");
        window.add(tool, [-1.0, 0.5]);
        window.drag(&[[-1.0, 0.5], [0.0, 0.0], [1.0, -0.5]]);
        window.assert_holds(&key_of("center"), &[1.0, -0.5], 0.02);
        let size = window.values(&key_of(key))[0];
        window.pull(handle, by);
        assert_close(window.values(&key_of(key))[0], size + growth, 0.03);
        let (from, to) = (window.handle("Angle"), window.at([2.0, 0.5]));
        window.trace(&[from, to]);
        window.assert_holds(&key_of("angle"), &[45.0], 1.0);
        window.delete();
        assert_eq!(window.file(), blank, "{tool}");
    }
    assert_eq!(window.simulation().step(), 8);
    assert_eq!(state(window.simulation()).0["ez"], before.0["ez"]);
}

#[test]
fn a_dragged_formula_still_follows_its_slider_and_one_drag_is_undone_at_once() {
    let mut window =
        Window::at_rest(&format!("{BENCH}\nobject = [{{ shape = 'ball', center = ['place', 0], epsilon = 2 }}]"));
    window.drag(&[[1.3, 0.3], [1.0, 0.3], [0.3, 0.31]]);
    window.drag(&[[0.3, 0.3], [0.5, 0.3], [0.8, 0.3]]);
    assert!(window.file().contains(r#"["place - 0.5", 0]"#), "{}", window.file());
    window.harness.key_press_modifiers(egui::Modifiers::COMMAND, Key::Z);
    window.frames(4);
    window.simulation().set("place=2").unwrap();
    window.assert_holds("object.1.center", &[1.0, 0.0], 1e-9);
}

#[test]
fn a_pulse_added_late_is_sent_from_then_and_a_beam_is_aimed() {
    let mut window = Window::at_rest(BENCH);
    window.simulation().set("source.+={ kind = 'point', amplitude = 0, frequency = 1.25 }").unwrap();
    window.advance(240);
    window.add("Laser pulses", [-2.0, 0.0]);
    window.assert_holds("source.pulse.frequency", &[1.25], 0.0);
    let (from, to) = (window.handle("Direction"), window.at([-1.0, 1.0]));
    window.trace(&[from, to]);
    window.assert_holds("source.pulse.direction", &[0.707, 0.707], 0.02);
    window.advance(16);
    assert!(peak(&window.array("ez")) < 1e-4);
    // Its peak comes after four durations. A snapshot knows when it began.
    let steps = (4.0 * window.values("source.pulse.duration")[0] / window.simulation().setup().plan.time_step) as u64;
    let snapshot = window.simulation().snapshot().unwrap();
    let mut resumed = crate::Simulation::resume(&window.simulation().gpu().clone(), &snapshot).unwrap();
    resumed.advance(steps).unwrap();
    window.advance(steps);
    assert_close(peak(&window.array("ez")), 1.0, 0.15);
    assert_same_state(&state(&mut resumed), &state(window.simulation()));
}

#[test]
fn placing_in_the_absorbing_layer_warns_on_the_picture() {
    let mut window = Window::at_rest(BENCH);
    for (tool, warning) in [("Point source", "swallows its wave"), ("Wall with slits", "reaches into the absorbing")] {
        window.add(tool, [1.0, 0.0]);
        assert!(window.harness.query_by_label_contains(warning).is_none());
        window.drag(&[[1.0, 0.0], [3.0, 0.0], [9.0, 0.0]]);
        let picture = window.harness.get_by_label("Picture 1").rect();
        assert!(window.harness.get_all_by_label_contains(warning).any(|card| picture.contains_rect(card.rect())));
        window.delete();
    }
}

#[test]
fn a_painted_wall_is_one_entry_that_stops_light_until_a_gap_is_erased() {
    let mut window = Window::at_rest(&format!("{BENCH}\nsource = [{{ kind = 'point', center = [-2, 0] }}]"));
    window.click("Paint metal");
    let circle =
        (0..=90).map(|n| (f64::from(n) * 4.0).to_radians()).map(|angle| [1.0 + 1.5 * angle.cos(), 1.5 * angle.sin()]);
    window.drag(&circle.collect::<Vec<_>>());
    assert_eq!(window.file().matches("[[object]]").count(), 1);
    assert!((2 * 16..2 * 50).contains(&window.values("object.metal.points").len()));
    let inside = |window: &mut Window| {
        window.advance(140);
        peak(&window.array("ez")[30 * 81 + 42..30 * 81 + 58])
    };
    assert_eq!(inside(&mut window), 0.0);
    window.click("Erase");
    window.harness.get_by_role_and_label(egui::Role::Slider, "Brush width").click();
    window.frames(3);
    window.drag(&[[-0.5, 0.0]]);
    window.assert_holds("object.gap.radius", &[0.45], 0.06);
    assert!(inside(&mut window) > 0.05);
}

#[test]
fn probes_and_electrons_come_and_go_without_disturbing_the_others() {
    let extras = "fdtd.initial.ez = 'cos(2*x)'
        probe = [{ name = 'old', quantity = 'ez', at = [0, 2] }]
        measure = [{ name = 'First', probe = 'old', fit = 'max', theory = 1 }]
        electrons = [{ count = 4, center = [2, 2], momentum = [0, -0.2, 0] }]";
    let mut window = Window::at_rest(&format!("{BENCH}\n{extras}"));
    window.advance(12);
    let (samples, flown) = (window.simulation().probe("old").unwrap(), window.array("electrons_position"));
    window.add("Probe at a point", [1.0, -1.0]);
    window.click("Probe along a line");
    window.drag(&[[-3.0, -2.0], [-2.0, -2.0], [-1.0, -2.0]]);
    window.pull("To", [1.0, 0.0]);
    window.assert_holds("probe.line.to", &[0.0, -2.0], 0.02);
    window.advance(0);
    assert_eq!(window.simulation().probe("old").unwrap(), samples);
    assert_eq!(window.simulation().measurements()[0].measured, Some(samples[0][1]));
    assert_eq!(window.simulation().history().profiles[2].len(), 31);
    let [[time, value]] = window.simulation().probe("point").unwrap()[..] else { panic!("not one sample") };
    assert_close(value, 2f64.cos() * (2.0 * time).cos(), 0.03);

    window.add("Electrons", [-2.0, 1.0]);
    window.drag(&[[-2.0, 1.0], [-2.0, 0.5], [-2.0, 0.0]]);
    let added = window.array("electrons2_position");
    assert!(added.chunks(2).all(|place| (place[0] + 2.0).abs() < 0.4 && place[1].abs() < 0.4));
    assert_eq!((window.simulation().step(), window.array("electrons_position")), (12, flown));

    window.drag(&[[0.0, 2.0]]);
    window.delete();
    assert!(window.simulation().probe("old").is_none() && window.simulation().measurements().is_empty());
    assert_eq!(window.simulation().probe("point").unwrap().len(), 1);
}

#[test]
fn hovering_and_the_ruler_read_in_si() {
    let mut window = Window::at_rest(&format!("{BENCH}\nfdtd.initial.ez = 'x + 2*y'\nscale.length = 2e-6"));
    let place = window.at([1.0, 0.5]);
    window.hover(place);
    assert_close(window.reading("x"), 2.0, 0.03);
    assert_close(window.reading("E_z"), 2.0, 0.03);
    window.click("Ruler");
    window.drag(&[[-2.0, -2.0], [0.0, 0.0], [1.0, 2.0]]);
    assert_close(window.reading("Length"), 10.0, 0.04);
    assert_close(window.reading("Angle"), 53.13, 0.3);
    window.harness.get_by_label_contains("µm    Angle");
    window.press(Key::Escape);
    assert!(window.harness.query_by_label_contains("Length = ").is_none());
}

#[test]
fn things_are_placed_dragged_and_painted_on_a_slice() {
    let mut window = Window::at_rest(
        "solver = 'fdtd'
        grid = { size = [4, 3, 3], cells = [24, 18, 18], boundary = 'pec' }
        view.slices = [9, 0.5, 9]
        fdtd.initial.ez = 'x + 2*z'",
    );
    let centre = window.harness.get_by_label("Picture 1").rect().center();
    let positions = [centre + vec2(-60.0, 30.0), centre + vec2(70.0, -60.0)];
    let [from, to] = positions.map(|position| {
        window.hover(position);
        let point = ["x", "y", "z"].map(|axis| window.reading(axis));
        assert_close(window.reading("E_z"), point[0] + 2.0 * point[2], 0.03);
        point
    });
    assert!(from[1] == 0.5 && to[0] > from[0] + 0.5 && to[2] > from[2] + 0.3);
    window.click("Glass ball or disc");
    window.trace(&positions[..1]);
    window.assert_holds("object.ball.center", &from, 0.02);
    window.trace(&positions);
    window.assert_holds("object.ball.center", &to, 0.02);
    assert_eq!(window.harness.state().screen.stage.viewpoint.turn.x, 0.0);
    window.delete();

    window.click("Paint glass");
    window.trace(&positions);
    let setup = window.simulation().setup().clone();
    let stroke =
        crate::scene::shape::Shape::read(setup.settings.find("object.glass.points").unwrap().0, &setup.plan.grid, 0.0);
    assert_close(stroke.unwrap().distance(to.into()), -window.values("object.glass.radius")[0], 0.03);
}
