//! Objects: their shapes, and the averaging at their surfaces.

use std::f64::consts::{PI, TAU};

use super::*;
use crate::testing::{assert_close, numbers, start, state};

/// The area or volume of an object of ε = 2, from the energy of a uniform Ez, which lies along every surface in 2D.
fn extent(cells: &[u32], object: &str) -> f64 {
    let rest = format!(
        "fdtd.initial.ez = 1\nobject = [{{ {object}, epsilon = 2 }}]\nprobe = [{{ name = 'w', quantity = 'electric_energy' }}]"
    );
    2.0 * last(&run(&unit_grid(cells, "'periodic'", 0.0, &rest), &[]), "w")
        - cells.iter().map(|&n| f64::from(n)).product::<f64>()
}

#[test]
fn every_shape_covers_its_area() {
    let segment = |radius: f64, half_chord: f64| {
        radius.powi(2) * (half_chord / radius).asin() - half_chord * (radius.powi(2) - half_chord.powi(2)).sqrt()
    };
    for (object, area) in [
        ("shape = 'box', size = [30.4, 11.3], center = [3.2, 1], angle = 25", 30.4 * 11.3),
        ("shape = 'box', size = [0.3, 40]", 12.0),
        ("shape = 'ball', radius = 17.3, center = [45, 0]", PI * 17.3 * 17.3),
        ("shape = 'cylinder', radius = 4, count = [3, 2], pitch = [12, 15], angle = 10", 6.0 * PI * 16.0),
        (
            "shape = 'lens', radius = 25, curvature = [0.02, 0.01], angle = 70",
            segment(50.0, 25.0) + segment(100.0, 25.0),
        ),
        (
            "shape = 'lens', radius = 20, curvature = [-0.02, 0], thickness = 5",
            40.0 * (55.0 - 2100f64.sqrt()) - segment(50.0, 20.0),
        ),
        ("shape = 'prism', side = 40, apex = 50, angle = 200", 800.0 * 50f64.to_radians().sin()),
        ("shape = 'polygon', points = [[0, 0], [30, 0], [30, 30], [20, 10], [0, 30]]", 600.0),
        ("shape = 'mirror', radius = 20, thickness = 4, angle = 45", 160.0),
        ("shape = 'parabola', radius = 10, focal_length = 100, thickness = 5", 100.0),
        ("shape = 'region', inside = 'abs(x) + abs(y) < 20.2', angle = 20", 2.0 * 20.2 * 20.2),
    ] {
        let measured = extent(&[101, 83], object);
        assert!((measured / area - 1.0).abs() < 0.01, "{object}: {measured}, not {area}");
    }
}

#[test]
fn solids_fill_their_volume() {
    // Across a surface the harmonic mean holds a little less energy than the plain one.
    for (object, volume) in [
        ("shape = 'ball', radius = 14", 4.0 / 3.0 * PI * 14f64.powi(3)),
        ("shape = 'cylinder', radius = 10, length = 24, angle = 40, axis = [1, 1, 0]", PI * 2400.0),
    ] {
        assert_close(extent(&[41, 39, 37], object), volume, 0.02 * volume);
    }
}

/// The lowest mode of a cavity whose far end is filled with ε = 4, where cot(ωa) = −2 cot(2ωb).
#[test]
fn a_frequency_follows_an_interface_between_grid_lines() {
    for surface in [3.0, 3.3, 3.5, 3.8] {
        let (a, b): (f64, f64) = (20.0 + surface, 20.0 - surface);
        let mismatch = |w: f64| (w * a).cos() * (2.0 * w * b).sin() + 2.0 * (w * a).sin() * (2.0 * w * b).cos();
        let exact = (1..).map(|n| f64::from(n) * 1e-6).find(|&w| mismatch(w) < 0.0).unwrap();
        let rest = format!(
            "fdtd.initial.ez = 'cos(pi*x/40)'
            object = [{{ shape = 'box', center = [{}, 0], size = [40, 100], epsilon = 4 }}]
            probe = [{{ name = 'p', quantity = 'ez', at = [5, 0] }}]",
            surface + 20.0
        );
        let simulation = run(&unit_grid(&[40, 2], "['pec', 'periodic']", 1500.0, &rest), &["time.sample_every=8"]);
        // A staircase would be out by up to 1%.
        assert_close(TAU * analysis::frequency(&since(&simulation, "p", 0.0), None).unwrap(), exact, 1e-3 * exact);
    }
}

#[test]
fn a_field_across_an_interface_sees_the_harmonic_mean() {
    let rest = "fdtd = { polarization = 'te', initial.ex = 1 }
        object = [{ shape = 'box', center = [0.25, 0], size = [10.5, 100], epsilon = 4 }]
        probe = [{ name = 'w', quantity = 'electric_energy' }]";
    // Ten whole cells of glass, and one that is half glass.
    let expected = 9.0 + 10.0 * 4.0 + 1.0 / (0.5 + 0.5 / 4.0);
    assert_close(last(&run(&unit_grid(&[20, 2], "'periodic'", 0.0, rest), &[]), "w"), expected, 1e-4);
}

#[test]
fn the_thinnest_slanting_conductor_lets_nothing_through() {
    let rest = "source = [{ kind = 'point', center = [-15, 0], frequency = 0.08 }]
        object = [{ shape = 'box', size = [0.01, 500], angle = 33, conductor = true }]
        probe = [{ name = 'ahead', quantity = 'ez', at = [15, 0] }, { name = 'behind', quantity = 'ez', at = [-20, 0] }]";
    for assignments in [&[][..], &["fdtd.polarization=te", "probe.ahead.quantity=hz", "probe.behind.quantity=hz"]] {
        let simulation = run(&unit_grid(&[70, 50], "'pec'", 100.0, rest), assignments);
        assert!(largest(&simulation, "ahead") == 0.0 && largest(&simulation, "behind") > 0.01);
    }
}

#[test]
fn an_object_changes_while_the_wave_runs() {
    let rest =
        "fdtd.initial.ez = 'cos(x/3)'\nobject = [{ name = 'rod', shape = 'ball', radius = 0, conductor = true }]";
    let mut simulation = start(&unit_grid(&[60, 30], "'pec'", 0.0, rest), &[]);
    simulation.advance(3).unwrap();
    let before = numbers(&state(&mut simulation), "ez");
    simulation.set("object.rod.radius=6").unwrap();
    assert_eq!(numbers(&state(&mut simulation), "ez"), before);
    simulation.set("object.rod.plasma_frequency=0.2").unwrap();
    simulation.advance(1).unwrap();
    let ez = numbers(&state(&mut simulation), "ez");
    assert_eq!((simulation.step(), ez[15 * 61 + 33]), (4, 0.0));
    assert!(ez[15 * 61 + 49].abs() > 0.5);
}
