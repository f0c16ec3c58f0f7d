//! What each imprint puts on a state.

use super::*;
use crate::testing::{assert_close, assert_same_state, refusal, start};

const FLUID: &str = "initial = 1\na = 1\ns = -1\npotential = -1";

fn imprinted(toml: &str, imprints: &[&str]) -> String {
    format!(
        "imprint = [{}]\n{toml}",
        imprints.iter().map(|keys| format!("{{ {keys} }}")).collect::<Vec<_>>().join(", ")
    )
}

#[test]
fn solitons_keep_their_shapes_and_speeds() {
    let dark = imprinted(&boxed(1, "40", 203, "msd", FLUID), &["kind = 'dark_soliton', mach = 0.6, direction = [-1]"]);
    let bright = "kind = 'bright_soliton', width = 0.8, center = [-2], wave_vector = [1], phase = 90";
    let cases = [
        (dark, "0.6*i - 0.8*tanh(0.8*(x + 0.6*sqrt(2)*t)/sqrt(2))"),
        (
            imprinted(&boxed(1, "30", 303, "zero", "s = 4"), &[bright]),
            "0.625*i*sech((x + 2 - t)/0.8)*exp(i*(x + 2 + 0.28125*t))",
        ),
    ];
    for (toml, exact) in cases {
        let mut simulation = start(&toml, &["time.end=2"]);
        simulation.run_to_end().unwrap();
        assert!(largest_error(&mut simulation, exact) < 1e-3, "{exact}");
    }
}

#[test]
fn a_packet_has_its_norm_place_and_momentum() {
    let packet = "kind = 'packet', width = [1, 1.2, 0.9], center = [1, -0.5, 0.25], wave_vector = [0.5, -1, 0.7]";
    let mut simulation = start(&imprinted(&boxed(3, "11", 37, "zero", ""), &[packet]), &[]);
    let places = [("center_x", 1.0), ("center_y", -0.5), ("center_z", 0.25), ("norm", 1.0)];
    let momenta = [("momentum_x", 0.5), ("momentum_y", -1.0), ("momentum_z", 0.7), ("angular_momentum", -0.75)];
    for (name, expected) in places.into_iter().chain(momenta) {
        assert_close(total(&mut simulation, name), expected, 3e-3);
    }
}

#[test]
fn vortices_compose_and_keep_their_signs() {
    let vortices = [
        "kind = 'vortex', center = [3.1, 2.2]",
        "kind = 'vortex', center = [-4, 1]",
        "kind = 'vortex', center = [0, -6.2], charge = -1",
    ];
    let mut simulation = start(&imprinted(&boxed(2, "30", 61, "msd", FLUID), &vortices), &[]);
    for (name, expected) in [("vortex_count", 3.0), ("vortex_charge", 1.0), ("vortex_x", -0.3), ("vortex_y", -1.0)] {
        assert_close(total(&mut simulation, name), expected, 0.02);
    }
}

#[test]
fn a_line_and_a_tilted_ring_have_their_lengths() {
    let fluid = boxed(3, "22", 37, "msd", FLUID);
    let mut line = start(&imprinted(&fluid, &["kind = 'vortex', direction = [0, 0.3, 1], center = [1, 0, 0]"]), &[]);
    assert_close(total(&mut line, "vortex_length"), 22.0 * 0.3f64.hypot(1.0), 1.0);
    assert_eq!(total(&mut line, "vortex_charge"), 1.0);

    let ring = "kind = 'vortex_ring', radius = 5, direction = [2, -1, 2], center = [0, 1, 0]";
    let mut ring = start(&imprinted(&fluid, &[ring]), &["time.end=1.5"]);
    assert_close(total(&mut ring, "vortex_length"), 10.0 * std::f64::consts::PI, 1.0);
    assert_close(total(&mut ring, "vortex_radius"), 5.0, 0.05);
    ring.run_to_end().unwrap();
    let moved = DVec3::from_array(["vortex_x", "vortex_y", "vortex_z"].map(|name| total(&mut ring, name))) - DVec3::Y;
    assert!(moved.normalize().dot(DVec3::new(2.0, -1.0, 2.0) / 3.0) > 0.98, "{moved}");
}

#[test]
fn imprints_close_smoothly_on_a_periodic_box() {
    let cases = [
        (1, "kind = 'dark_soliton', mach = 0.3"),
        (2, "kind = 'vortex_pair', radius = 7, direction = [1, 2]"),
        (2, "kind = 'vortex_gas', pairs = 3, seed = 5"),
        (3, "kind = 'vortex_ring', radius = 8, direction = [1, 1, 0]"),
    ];
    for (axes, imprint) in cases {
        let psi = psi(&mut start(&imprinted(&boxed(axes, "45", 45, "periodic", FLUID), &[imprint]), &[]));
        for stride in (0..axes as u32).map(|axis| 45usize.pow(axis)) {
            let first = (0..psi.len()).filter(|n| n / stride % 45 == 0);
            let jump = first.map(|n| (psi[n] / psi[n + 44 * stride]).arg().abs()).fold(0.0, f64::max);
            assert!(jump < 0.4, "{imprint}: {jump}");
        }
    }
}

#[test]
fn a_button_imprints_on_the_running_state_once_a_press() {
    let toml = boxed(2, "40", 81, "msd", FLUID) + "[[button]]\nlabel = 'Add'\nkind = 'vortex'\ncenter = [-5, 0]";
    let mut simulation = start(&toml, &[]);
    let untouched = state(&mut simulation);
    for (presses, change) in [(1.0, "button.1.center=[6, 0]"), (2.0, "nlse.s=-1.01")] {
        simulation.advance(20).unwrap();
        let edits = simulation.setup().plan.buttons[0].edits.clone();
        simulation.edit(&edits).unwrap();
        simulation.set(change).unwrap();
        simulation.advance(20).unwrap();
        assert_eq!(total(&mut simulation, "vortex_charge"), presses);
    }
    assert_eq!(simulation.step(), 80);
    assert!(peak_density(&mut simulation) < 1.3, "the edges did not follow");
    let mut resumed = Simulation::resume(&crate::testing::gpu(), &simulation.snapshot().unwrap()).unwrap();
    assert_same_state(&state(&mut resumed), &state(&mut simulation));
    simulation = simulation.restarter()().unwrap();
    assert_same_state(&state(&mut simulation), &untouched);
}

#[test]
fn a_bad_imprint_names_its_key() {
    let cases = [
        ("kind = 'vortex_ring'", "imprint.1.kind"),
        ("kind = 'dark_soliton', direction = [0, 0]", "imprint.1.direction"),
        ("kind = 'packet', width = 1e-9", "imprint.1.width"),
        ("kind = 'vortex', radius = 2", "imprint.1.radius"),
    ];
    for (imprint, key) in cases {
        assert!(refusal(&imprinted(&boxed(2, "9", 9, "msd", FLUID), &[imprint]), &[]).contains(key), "{imprint}");
    }
}

#[test]
fn a_net_circulation_in_a_periodic_box_is_warned_of() {
    let warns = |boundary: &str, kind: &str| {
        let nlse = format!("initial = 1\ns = -1\n[[imprint]]\nkind = '{kind}'");
        let simulation = start(&boxed(2, "16", 32, boundary, &nlse), &[]);
        simulation.setup().plan.warnings.iter().any(|warning| warning.text.contains("net circulation"))
    };
    assert!(warns("periodic", "vortex"));
    assert!(!warns("periodic", "vortex_pair") && !warns("msd", "vortex"));
}
