//! Resuming, live changes, warnings and refusals.

use super::*;
use crate::testing::{UNSTABLE_LAYER, assert_repeatable, refusal, scene, start};

const BUSY: &str = "solver = 'fdtd'
    grid = { size = [15.1, 13], cells = [197, 161] }
    fdtd.initial = { ez = 'exp(-(x-6.5)^2 - y^2) * cos(6*x)' }
    object = [
        { name = 'lens', shape = 'lens', center = [1, 0], radius = 1.5, curvature = 0.3, epsilon = 2.25 },
        { shape = 'ball', center = [-5, 4], radius = 0.6, plasma_frequency = 4, conductivity = 0.5 },
    ]
    source = [{ name = 'beam', kind = 'gaussian_beam', center = [-6, 0], waist = 1, ramp = 0.3 }]
    probe = [{ name = 'i', quantity = 'intensity', at = [-5, 0] }]
    time.sample_every = 16";

#[test]
fn a_pulse_in_the_absorbing_layer_resumes_to_the_same_bits() {
    assert_repeatable(&scene(BUSY, &[]), 13, 16);
    let te = [
        "fdtd={ polarization = 'te', initial = { hz = 'sin(x*y)' } }",
        "grid.boundary=[pml,periodic]",
        "grid.cells=[149,101]",
    ];
    assert_repeatable(&scene(BUSY, &te), 5, 14);
}

#[test]
fn three_dimensions_resume_to_the_same_bits() {
    let rest = "fdtd.initial = { ex = 'sin(x*y + z)' }
        object = [{ shape = 'ball', radius = 4, plasma_frequency = 0.4, epsilon = 2 }]
        source = [{ kind = 'point', polarization = [1, 2, 3], frequency = 0.1 }]";
    assert_repeatable(&scene(&unit_grid(&[25, 23, 9], "['pml', ['pec', 'pml'], 'periodic']", 0.0, rest), &[]), 3, 4);
}

#[test]
fn the_time_step_follows_a_thin_medium_and_a_negative_one_is_refused() {
    let mut simulation = start(BUSY, &["grid.cells=[90,80]", "source.beam.frequency=0.5"]);
    simulation.advance(10).unwrap();
    let time = simulation.time();
    let step = simulation.setup().plan.time_step;
    simulation.set("object.lens.epsilon=0.25").unwrap();
    assert_eq!((simulation.time(), simulation.setup().plan.time_step), (time, 0.5 * step));
    let message = simulation.set("object.lens.epsilon=-1").unwrap_err().to_string();
    assert!(message.contains("object.lens.epsilon") && message.contains("plasma_frequency"), "{message}");
    simulation.advance(600).unwrap();
    assert_eq!(simulation.step(), 610);
    assert!(last(&simulation, "i") < 2.0);
}

#[test]
fn things_in_the_absorbing_layer_are_warned_of() {
    let warnings = |assignments: &[&str]| {
        crate::simulation::Setup::without_adapter(scene(BUSY, assignments)).unwrap().plan.warnings
    };
    assert!(warnings(&[]).is_empty());
    // An array that reaches past the box has its outermost copies beyond the layer.
    assert!(
        warnings(&["object.2.count=[1,201]", "object.2.pitch=0.25"])[0].text.contains("reaches into the absorbing")
    );
    assert!(warnings(&["source.beam.center=[-7.2,0]"])[0].text.contains("\"beam\" lies in the absorbing layer"));
    assert!(
        warnings(&["object.2.count=[1,5]", "object.2.pitch=1"])[0]
            .text
            .contains("Object 2 reaches into the absorbing layer")
    );
}

#[test]
fn a_plasma_surface_in_the_layer_is_warned_of() {
    let warnings = |assignments: &[&str]| {
        let setup = crate::simulation::Setup::new(scene(UNSTABLE_LAYER, assignments), &Default::default());
        setup.unwrap().plan.warnings
    };
    let solid = ["grid.size=[40,30,30]", "grid.cells=[40,30,30]", "object.1.size=[100,3,3]", "fdtd={}"];
    for assignments in [&[][..], &["object.1.size=[3,100]"], &solid] {
        assert!(warnings(assignments)[0].text.contains("Object 1 is a plasma whose surface"), "{assignments:?}");
    }
    for assignment in ["object.1.size=[20,3]", "object.1.size=[100,100]", "object.1.plasma_frequency=0", "fdtd={}"] {
        assert!(warnings(&[assignment]).is_empty(), "{assignment}");
    }
}

#[test]
fn bad_scenes_are_refused_by_key() {
    for (assignment, expected) in [
        ("time.step=1", "time.step: 1 is above the stability limit"),
        ("fdtd.initial.hz=x", "fdtd.initial.hz: \"hz\" needs fdtd.polarization = \"te\""),
        ("fdtd.initial.ez=sqrt(x)", "fdtd.initial.ez: is not a finite real number at"),
        ("object.lens.epsilon=y", "object.lens.epsilon: at ("),
        ("object.lens.curvature=2", "object.lens.curvature: is too strong"),
        ("object.lens.size=2", "object.lens.size: applies only where shape is box"),
        ("source.beam.center=[9,0]", "source.beam.center: lies outside"),
        ("source.beam.profile=log(y)/0", "source.beam.profile: is not finite"),
        ("source.beam.direction=[0,0]", "source.beam.direction"),
        ("grid.cells=[20,400]", "grid.cells: the absorbing layers"),
        ("grid.cells=[100000000,100000000]", "would fit"),
    ] {
        let message = refusal(BUSY, &[assignment]);
        assert!(message.starts_with("test.toml: ") && message.contains(expected), "{message}");
    }
}

#[test]
fn too_large_a_grid_is_told_a_size_that_fits() {
    let cube = |cells: &str| format!("solver = 'fdtd'\ngrid = {{ size = [1, 1, 1], cells = {cells} }}");
    let message = refusal(&cube("[512, 512, 512]"), &[]);
    let offered = &message[message.rfind('[').unwrap()..=message.rfind(']').unwrap()];
    crate::simulation::Setup::new(scene(&cube(offered), &[]), &crate::gpu::Limits::default()).unwrap();
    assert!(offered.starts_with("[19") || offered.starts_with("[20"), "{offered}");
}
