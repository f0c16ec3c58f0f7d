//! Sources: their strength, direction and phase.

use std::f64::consts::{PI, TAU};

use super::*;
use crate::testing::{assert_close, numbers, start, state};

const ACROSS: &str =
    "probe = [{ name = 'ahead', quantity = 'ez', at = [30, 0] }, { name = 'behind', quantity = 'ez', at = [-30, 0] }]";
const TE: [&str; 3] = ["fdtd.polarization=te", "probe.ahead.quantity=hz", "probe.behind.quantity=hz"];

#[test]
fn a_steady_plane_wave_goes_one_way_at_its_amplitude() {
    let rest = format!(
        "source = [{{ kind = 'plane_wave', center = [0.3, 0], frequency = 0.05, amplitude = 2, ramp = 6 }}]\n{ACROSS}"
    );
    let scene = unit_grid(&[110, 40], "['pml', 'periodic']", 500.0, &rest);
    // Half a wavelength of phase across each 20 cells joins up over the periodic axis, but for the grid's dispersion.
    for (assignments, leak) in [(&[][..], 1e-3), (&TE, 1e-3), (&["source.1.direction=[0.867, 0.4985]"], 1e-2)] {
        let simulation = run(&scene, assignments);
        assert_close(amplitude(&simulation, "ahead", 340.0), 2.0, 0.04);
        assert!(amplitude(&simulation, "behind", 340.0) < 2.0 * leak, "{assignments:?}");
    }
    let in_glass = run(
        &format!("{scene}\nobject = [{{ shape = 'box', size = 500, epsilon = 2 }}]"),
        &["source.1.direction=[-1,0]"],
    );
    assert_close(amplitude(&in_glass, "behind", 340.0), 2.0, 0.01);
    assert!(amplitude(&in_glass, "ahead", 340.0) < 2e-3);
}

#[test]
fn a_pulse_goes_one_way_and_peaks_on_time() {
    let rest = format!("source = [{{ kind = 'plane_wave', frequency = 0.04, duration = 25, phase = 90 }}]\n{ACROSS}");
    let simulation = run(&unit_grid(&[110, 3], "['pml', 'periodic']", 260.0, &rest), &["time.sample_every=1"]);
    assert_close(largest(&simulation, "ahead"), 1.0, 0.01);
    assert_close(analysis::profile::peak(&since(&simulation, "ahead", 0.0)).unwrap(), 130.0, 0.2);
    assert!(largest(&simulation, "behind") < 2e-3);
}

#[test]
fn a_slanting_beam_goes_one_way_and_falls_off_as_2d_says() {
    // The waist is two wavelengths of 12 cells, so the Rayleigh length is 151.
    let rest = "source = [{ kind = 'gaussian_beam', center = [-72, -54], direction = [4, 3], waist = 24, focus = 20, frequency = '1/12' }]
        probe = [
            { name = 'focus', quantity = 'ez', at = [-56, -42] },
            { name = 'ahead', quantity = 'ez', at = [64, 48] },
            { name = 'behind', quantity = 'ez', at = [-92, -69] },
        ]";
    let scene = unit_grid(&[210, 220], "'pml'", 330.0, rest);
    let simulation = run(&scene, &[]);
    assert_close(amplitude(&simulation, "focus", 250.0), 1.0, 0.02);
    assert_close(amplitude(&simulation, "ahead", 250.0), 0.84, 0.02);
    assert!(amplitude(&simulation, "behind", 250.0) < 0.01);
}

#[test]
fn a_beam_falls_off_as_3d_says() {
    // Cells are long across the beam, where it changes slowly. One Rayleigh length is 4π.
    let scene = "solver = 'fdtd'
        grid = { size = [16, 18, 18], cells = [224, 36, 36], layer = 6 }
        time = { end = 22, sample_every = 2 }
        source = [{ kind = 'gaussian_beam', center = [-6.5, 0, 0], waist = 2, focus = 0.5, component = 'ey', ramp = 2 }]
        probe = [
            { name = 'ahead', quantity = 'ey', at = ['4*pi - 6', 0.25, 0] },
            { name = 'focus', quantity = 'ey', at = [-6, 0.25, 0] },
            { name = 'behind', quantity = 'ey', at = [-7.25, 0.25, 0] },
        ]";
    let simulation = run(scene, &[]);
    assert_close(amplitude(&simulation, "focus", 18.0), 1.0, 0.03);
    assert_close(amplitude(&simulation, "ahead", 18.0), 0.71, 0.03);
    assert!(amplitude(&simulation, "behind", 18.0) < 0.01);
}

#[test]
fn a_circular_wave_in_3d_has_two_equal_parts_in_quadrature() {
    let rest = "source = [{ kind = 'plane_wave', center = [0, 0, -10], direction = [0, 0, 1], polarization = [1, 0, 0], ellipticity = 1, frequency = 0.05 }]
        probe = [{ name = 'x', quantity = 'ex', at = [0, 0, 10] }, { name = 'y', quantity = 'ey', at = [0, 0, 10] }]";
    let simulation = run(&unit_grid(&[2, 2, 60], "['periodic', 'periodic', 'pml']", 200.0, rest), &[]);
    for ([_, x], [_, y]) in since(&simulation, "x", 160.0).into_iter().zip(since(&simulation, "y", 160.0)) {
        assert_close(x.hypot(y), 1.0 / 2f64.sqrt(), 0.005);
    }
}

#[test]
fn currents_radiate_the_same_on_any_grid() {
    let scene = "solver = 'fdtd'
        grid = { size = [7, 4], cells = [140, 80] }
        time = { end = 12, sample_every = 4 }
        source = [{ kind = 'point', center = [-2.01, 0.013] }]
        probe = [{ name = 'p', quantity = 'ez', at = [2, 0] }]";
    // A line current I gives (ωI/4)|H₀(kr)|, and a sheet gives its amplitude.
    let cylindrical = 0.25 * TAU * (2.0 / (PI * TAU * 4.01)).sqrt();
    for cells in ["grid.cells=[140,80]", "grid.cells=[203,101]"] {
        assert_close(amplitude(&run(scene, &[cells]), "p", 8.0), cylindrical, 0.02 * cylindrical);
        assert_close(
            amplitude(&run(scene, &[cells, "source.1.kind=line", "grid.boundary=[pml,periodic]"]), "p", 8.0),
            1.0,
            0.02,
        );
    }
}

#[test]
fn a_sweep_of_an_octave_after_a_million_steps_leaves_no_ripples() {
    let scene = unit_grid(
        &[190, 2],
        "['pml', 'periodic']",
        0.0,
        "source = [{ kind = 'plane_wave', center = [-80, 0], frequency = 0.0213 }]",
    );
    let mut snapshot = start(&scene, &[]).snapshot().unwrap();
    snapshot.clock.step = 1_000_001;
    let mut simulation = Simulation::resume(&crate::testing::gpu(), &snapshot).unwrap();
    // Brought in gently, since a start in mid-cycle would itself leave ripples.
    for notch in 0..=200 {
        simulation.set(&format!("source.1.amplitude={}", (0.5 * PI * f64::from(notch) / 200.0).sin().powi(2))).unwrap();
        simulation.advance(4).unwrap();
    }
    simulation.advance(3000).unwrap();
    for notch in 1..=40 {
        simulation.set(&format!("source.1.frequency={}", 0.0213 * 2f64.powf(f64::from(notch) / 40.0))).unwrap();
        simulation.advance(7).unwrap();
    }
    let row = &numbers(&state(&mut simulation), "ez")[20..170];
    let fourth_difference =
        row.windows(5).map(|w| (w[0] - 4.0 * w[1] + 6.0 * w[2] - 4.0 * w[3] + w[4]).abs()).fold(0.0, f64::max);
    // The wave itself gives (kΔ)⁴ = 0.005; one jump in phase would give about 1.
    assert!(fourth_difference < 0.02, "{fourth_difference}");
    assert_close(row.iter().fold(0.0, |most: f64, value| most.max(value.abs())), 1.0, 0.02);
}

#[test]
fn a_waves_flux_is_the_same_through_a_line_and_a_plane() {
    let rest = "source = [{ kind = 'plane_wave', center = [-25, 0], frequency = 0.025, amplitude = 2 }]
        probe = [{ name = 'flux', quantity = 'poynting', from = [9, -3], to = [14, 3], take = 'flux' }]";
    let scene = unit_grid(&[80, 6], "['pml', 'periodic']", 360.0, rest);
    let solid = [
        "grid={ size = [80, 6, 5], cells = [80, 6, 5], boundary = ['pml', 'periodic', 'periodic'] }",
        "source.1.center=[-25,0,0]",
        "probe.flux.from=[9,3,-1]",
        "probe.flux.to=[9,-3,1.5]",
    ];
    for (assignments, area) in [(&[][..], 6.0), (&solid, 15.0)] {
        let flux = analysis::mean(&since(&run(&scene, assignments), "flux", 280.0)).unwrap();
        assert_close(flux, 2.0 * area, 0.02 * area);
    }
}
