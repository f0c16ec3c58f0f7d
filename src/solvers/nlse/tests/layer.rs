//! Absorbing edges.

use itertools::Itertools;

use super::*;
use crate::formula::{Formula, Scope};
use crate::testing::{assert_close, refusal, start};

#[test]
fn absorbing_edges_take_up_a_packet() {
    // From a wavelength of half the layer to one of six cells, with stretched cells and with an absorbing potential.
    let waves = [(1.3, 1e-3), (2.5, 1e-4), (5.0, 1e-3)];
    for ((k, most), layer) in waves.into_iter().cartesian_product(["", "layer_strength = 6"]) {
        let toml = boxed(1, "80", 401, "absorbing", &format!("initial = 'exp(-x^2/50 + i*{k}*x)'\n{layer}"));
        let mut simulation = start(&toml, &[&format!("time.end={}", 90.0 / k)]);
        let before = total(&mut simulation, "norm");
        simulation.run_to_end().unwrap();
        let left = total(&mut simulation, "norm") / before;
        println!("left of a packet of k = {k}: {left:.1e}");
        assert!(left < most);
    }
}

#[test]
fn each_absorbing_face_of_a_volume_does_what_the_end_of_a_line_does() {
    let run = |axes: usize, axis: usize, k: f64| {
        let x = crate::formula::COORDINATES[axis];
        let toml =
            boxed(axes, "24", 70, "zero", &format!("initial = 'exp(-{x}^2/8 + i*{k}*{x})'\nlayer_thickness = 7"));
        let each =
            |own: &'static str, other| (0..axes).map(|n| if n == axis { own } else { other }).collect::<Vec<_>>();
        let cells = format!("grid.cells={:?}", each("70", "1"));
        let edges = format!("grid.boundary={:?}", each("absorbing", "periodic"));
        let mut simulation = start(&toml, &[&cells, &edges, "time.step=0.03"]);
        let before = total(&mut simulation, "norm");
        simulation.advance(150).unwrap();
        total(&mut simulation, "norm") / before
    };
    let on_line = run(1, 0, 2.0);
    assert!((0.05..0.8).contains(&on_line), "{on_line}");
    for (axes, axis, k) in [(2, 1, -2.0), (3, 0, -2.0), (3, 1, 2.0), (3, 2, -2.0), (3, 2, 2.0)] {
        assert_close(run(axes, axis, k), on_line, 1e-4);
    }
}

#[test]
fn a_layer_takes_up_sound_and_keeps_the_background() {
    let nlse = "initial = '1 + 0.02*exp(-x^2/18)*cos(1.5*x)'\ns = -1\nlayer_density = 1\nlayer_thickness = 20";
    let mut simulation = start(&boxed(1, "80", 201, "absorbing", nlse), &["time.end=60"]);
    simulation.run_to_end().unwrap();
    let ripple = psi(&mut simulation).iter().map(|z| (z.norm() - 1.0).abs()).fold(0.0, f64::max);
    println!("left of a ripple of 0.02: {ripple:.1e}");
    assert!(ripple < 5e-4);
}

#[test]
fn a_slow_packet_leaves_as_if_there_were_no_edges() {
    let packet =
        |time: &str| format!("exp(-(x^2/2 - 0.3*i*4*x + 0.045*i*4*{time})/(4 + i*{time}))/sqrt(1 + i*{time}/4)");
    let region = "[[region]]\nname = 'inner'\ninside = 'abs(x) < 15'";
    for (scheme, most) in [("2shoc", 3e-3), ("cd2", 5e-3)] {
        let nlse = format!("initial = '{}'\nscheme = '{scheme}'\n{region}", packet("0"));
        let mut simulation = start(&boxed(1, "40", 161, "absorbing", &nlse), &["time.end=200"]);
        simulation.run_to_end().unwrap();
        let exact = Formula::parse(&packet("t"), &Scope::spacetime()).unwrap();
        let time = simulation.time();
        let lattice = model(&simulation).lattice;
        let nodes =
            psi(&mut simulation).into_iter().enumerate().map(|(n, value)| (lattice.position(lattice.node(n)), value));
        let errors = nodes
            .filter(|(point, _)| point.x.abs() < 15.0)
            .map(|(point, value)| (value - exact.at(point, time)).norm());
        let error = errors.fold(0.0, f64::max);
        assert!(error < most, "{scheme}: {error}");
    }
}

#[test]
fn a_cloud_at_rest_spreads_out_of_a_plane_with_oblong_cells() {
    let toml = boxed(2, "12", 64, "absorbing", "initial = 'exp(-(x^2 + y^2)/2)'\nlayer_thickness = 2.5");
    // In open space, |ψ| at the centre falls as 1/√(1 + t²).
    let error = |more: &str| {
        let mut simulation = start(&toml, &["grid.cells=[64, 54]", "time.end=12", more]);
        simulation.run_to_end().unwrap();
        psi(&mut simulation)[27 * 65 + 32].norm() * simulation.time().hypot(1.0) - 1.0
    };
    // Each of four layers, a dozen cells thick, returns about 1% of the amplitude.
    let plain = error("nlse.a=0.5");
    assert!(plain.abs() < 0.05 && error("nlse.layer_strength=25").abs() > 0.5, "{plain}");
    for other_kernel in ["nlse.frame_velocity=[0.01, 0]", "nlse.vector_potential=[0, 0]", "nlse.second.initial=0"] {
        assert_close(error(other_kernel), plain, 1e-4);
    }
}

#[test]
fn a_bound_state_whose_tail_lies_in_the_layer_keeps_its_norm() {
    let nlse = "initial = 'sech(x)'\npotential = '-sech(x)^2'\nlayer_thickness = 2";
    let mut simulation = start(&boxed(1, "12", 121, "absorbing", nlse), &["time.end=60"]);
    let before = total(&mut simulation, "norm");
    simulation.run_to_end().unwrap();
    assert_close(total(&mut simulation, "norm") / before, 1.0, 0.01);
}

#[test]
fn a_tail_that_starts_in_the_layer_leaves_with_its_packet() {
    let typed = "initial = 'exp(-(x + 9)^2/18 + 2*i*x)'";
    let imprinted = "[[imprint]]\nkind = 'packet'\ncenter = [-9]\nwidth = 3\nwave_vector = [2]";
    for packet in [typed, imprinted] {
        let mut simulation = start(&boxed(1, "40", 321, "absorbing", packet), &["time.end=40"]);
        let before = total(&mut simulation, "norm");
        simulation.run_to_end().unwrap();
        let left = total(&mut simulation, "norm") / before;
        assert!(left < 1e-4, "{packet}: {left}");
    }
}

#[test]
fn a_fluid_at_rest_goes_on_beyond_the_layer() {
    let nlse = "initial = '1 + 0.02*exp(-x^2/18)'\ns = -1";
    let mut simulation = start(&boxed(1, "80", 201, "absorbing", nlse), &["time.end=120"]);
    simulation.run_to_end().unwrap();
    let ripple = psi(&mut simulation)[26..176].iter().map(|z| (z.norm() - 1.0).abs()).fold(0.0, f64::max);
    assert!(ripple < 1e-3, "{ripple}");
}

const FLUID: &str = "solver = 'nlse'
    grid = { size = [60], boundary = 'absorbing' }
    time = { end = 120, sample_every = 200 }
    nlse = { s = -1, initial = 1 }
    probe = [{ name = 'n', quantity = 'density', at = [0] }]";

/// The furthest that the density in the middle strays from 1 after this time.
fn unrest(changes: &[&str], from: f64) -> f64 {
    let mut simulation = start(FLUID, changes);
    simulation.run_to_end().unwrap();
    let late = simulation.probe("n").unwrap().into_iter().filter(|[time, _]| *time > from);
    let unrest = late.map(|[_, density]| (density - 1.0).abs()).fold(0.0, f64::max);
    println!("{changes:?}: {unrest:.4}");
    unrest
}

#[test]
fn a_fluid_that_reaches_the_edges_stays_while_solitons_sound_and_flows_leave() {
    assert!(unrest(&["imprint=[{ kind = 'dark_soliton', mach = 0.5 }]"], 20.0) < 0.05);
    assert!(unrest(&["nlse.initial='sqrt(1 + 0.1*exp(-x^2/25))'"], 20.0) < 0.004);
    assert!(unrest(&["nlse.initial='exp(0.3*i*x)'"], 0.0) < 0.005);
    let dam = "nlse.initial='sqrt(1.25 - 0.25*tanh(x))'";
    assert!(refusal(FLUID, &[dam]).contains("End the run by t = 37"));
    let into_vacuum = ["nlse.initial='(1 - tanh(x))/2'", "grid.boundary=[[absorbing, zero]]"];
    assert!(refusal(FLUID, &into_vacuum).contains("far from balance"));
}

#[test]
fn a_channel_or_a_trapped_cloud_is_not_fed_from_the_edges() {
    let density = |changes: &[&str]| model(&start(FLUID, &[changes, &["time.end=1"]].concat())).layer.density;
    let plane = ["grid.size=[60, 40]", "grid.cells=[120, 80]", "probe=[]"];
    assert_close(density(&[&plane[..], &["nlse.initial=1.1"]].concat()), 1.21, 1e-6);
    assert_close(density(&["nlse.relax.time=0.1", "obstacle=[{ radius = 0.5, height = 3 }]"]), 1.0, 1e-6);
    assert_close(density(&["obstacle=[{ center = [27], radius = 2, height = 3 }]"]), 1.0, 1e-6);
    let channels = [
        "grid.boundary=[absorbing, zero]",
        "imprint=[{ kind = 'dark_soliton' }]",
        "nlse.potential='3*(abs(y) > 17)'",
        "wall=[{ shape = 'box', center = [0, 9], size = [99, 1], height = 3 }]",
    ];
    for channel in channels {
        assert_eq!(density(&[&plane[..], &[channel]].concat()), 0.0, "{channel}");
    }
    for trap in ["nlse.potential='-2*exp(-x^2/60)'", "wall=[{ shape = 'box', size = [20], height = -2 }]"] {
        assert_eq!(density(&["nlse.relax.time=0.1", trap]), 0.0, "{trap}");
    }
    let soliton = "imprint=[{ kind = 'dark_soliton', mach = 0.5 }]";
    assert!(
        refusal(FLUID, &[&plane[..], &[channels[0], soliton]].concat()).contains("only a part of the absorbing edges")
    );
}

#[test]
fn a_vortex_pair_leaves_a_plane_of_fluid_whole() {
    let plane =
        ["grid.size=[25, 23]", "grid.cells=[71, 67]", "probe.1.at=[0, 0]", "nlse.layer_thickness=5", "time.end=70"];
    let pair = "imprint=[{ kind = 'vortex_pair', direction = [1, 0.3] }]";
    assert!(unrest(&[&plane[..], &[pair]].concat(), 55.0) < 0.03);
}

#[test]
fn a_bound_state_whose_tail_lies_in_the_layer_stays_still() {
    let bound = "nlse={ initial = 'sech(0.3*x)', potential = '-0.09*sech(0.3*x)^2' }";
    assert!(unrest(&[bound, "grid.size=[20]", "grid.cells=[128]"], 0.0) < 0.03);
}
