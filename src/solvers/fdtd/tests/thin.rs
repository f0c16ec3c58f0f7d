//! Things thinner than a cell, between nodes, or touching each other.

use std::f64::consts::{PI, TAU};

use super::*;
use crate::testing::assert_close;

/// A wave of 20 cells meets the objects head on, in a strip 0.2 wide. Returns what passes, and what comes back.
fn scattered(objects: &str, assignments: &[&str]) -> [f64; 2] {
    let scene = format!(
        "solver = 'fdtd'
        grid = {{ size = [5, 0.2], cells = [100, 4], boundary = ['pml', 'periodic'] }}
        time = {{ end = 14, sample_every = 4 }}
        source = [{{ kind = 'plane_wave', center = [-1.2, 0] }}]
        probe = [{{ name = 'on', quantity = 'ez', at = [1.5, 0] }}, {{ name = 'back', quantity = 'ez', at = [-1.7, 0] }}]
        object = [{objects}]"
    );
    let simulation = run(&scene, assignments);
    ["on", "back"].map(|probe| amplitude(&simulation, probe, 9.0))
}

const TE: [&str; 3] = ["fdtd.polarization=te", "probe.on.quantity=hz", "probe.back.quantity=hz"];

#[test]
fn a_metal_sheet_stops_everything_wherever_it_lies() {
    for (place, thickness) in [(0.025, 0.01), (0.025, 0.0), (0.0131, 1e-6), (0.0, 0.0)] {
        let sheet = format!("{{ shape = 'box', center = [{place}, 0], size = [{thickness}, 9], conductor = true }}");
        for assignments in [&["grid.cells=[100,8]"][..], &TE] {
            let [on, back] = scattered(&sheet, assignments);
            assert!(on == 0.0 && (back - 1.0).abs() < 0.02, "{sheet}: {on}, {back}");
        }
    }
    assert_eq!(scattered("{ shape = 'region', inside = 'abs(x - 0.02) < 1e-4', conductor = true }", &[])[0], 0.0);
}

#[test]
fn a_slanting_metal_sheet_is_tight_in_3d() {
    let rest = "source = [{ kind = 'point', center = [-7, -2, 1], polarization = [1, 2, 3], frequency = 0.1 }]
        object = [{ shape = 'box', size = [1e-4, 500, 500], angle = 33, axis = [0, 0.6, 1], conductor = true }]
        probe = [{ name = 'ahead', quantity = 'e', at = [8, 1, 0] }, { name = 'behind', quantity = 'e', at = [-9, 1, 0] }]";
    let simulation = run(&unit_grid(&[26, 14, 12], "'pec'", 40.0, rest), &["grid.cells=[26,21,10]", "time.step=0.4"]);
    assert!(largest(&simulation, "ahead") == 0.0 && largest(&simulation, "behind") > 1e-3);
}

/// Marcuvitz: a grating of pitch p is a shunt reactance X = (p/λ) ln(p/2πa).
#[test]
fn a_grating_of_thin_wires_has_their_own_inductance() {
    let solid = [
        "grid={ size = [5, 0.2, 0.1], cells = [100, 4, 2], boundary = ['pml', 'periodic', 'periodic'] }",
        "source.1.center=[-1.2,0,0]",
        "probe.on.at=[1.5,0,0]",
        "probe.back.at=[-1.7,0,0]",
        "object.1.center=[0.01,0.02,0]",
    ];
    let cases = [(0.02, "0.025, 0", &[][..]), (0.02, "0, 0", &[]), (1e-3, "0.013, 0.1", &[]), (0.005, "0, 0", &solid)];
    for (radius, center, assignments) in cases {
        let wire = format!("{{ shape = 'cylinder', radius = {radius}, center = [{center}], conductor = true }}");
        let reactance = 0.2 * (0.2 / (TAU * radius)).ln();
        let passed = scattered(&wire, assignments)[0];
        let expected = 2.0 * reactance / (2.0 * reactance).hypot(1.0);
        println!("wires of radius {radius}: {passed:.3}, against {expected:.3}");
        // Four cells apart, the wires' links are a fair part of the grating. A bare node would pass 0.42 at any radius.
        assert_close(passed, expected, 0.07);
    }
}

#[test]
fn a_thin_film_keeps_what_it_holds() {
    // A sheet of conductance G passes 2/(2 + G), and one of glass or plasma has an imaginary G.
    let box_of = |material: &str| format!("{{ shape = 'box', center = [0.017, 0], size = [1e-3, 9], {material} }}");
    let formula = |material: &str| format!("{{ shape = 'box', size = [2, 9], {material} }}");
    for (film, expected) in [
        (box_of("conductivity = 2000"), 0.5),
        (box_of("epsilon = 201"), 1.0 / (0.2 * PI).hypot(1.0)),
        (formula("conductivity = '2e4*(abs(x - 0.31) < 5e-5)'"), 0.5),
        (
            formula("plasma_frequency = '30*exp(-((x - 0.31)/0.01)^2)'"),
            1.0 / (9.0 * (0.5 * PI).sqrt() / (2.0 * TAU)).hypot(1.0),
        ),
    ] {
        assert_close(scattered(&film, &[])[0], expected, 0.02);
    }
}

#[test]
fn a_slab_given_by_formula_is_as_opaque_as_a_box() {
    let long = ["grid.size=[60,0.1]", "grid.cells=[2400,4]"];
    let slab = "{ shape = 'box', size = [58, 1], plasma_frequency = '20*(abs(x - 0.65) < 0.1)' }";
    // Tunnelling through 0.2 at κ = √(ωp² − ω²).
    let decay = (400.0 - TAU * TAU).sqrt();
    let expected = 1.0 / (200.0 / (TAU * decay) * (0.2 * decay).sinh()).hypot(1.0);
    assert_close(scattered(slab, &long)[0], expected, 0.1 * expected);
}

#[test]
fn blocks_of_one_glass_reflect_nothing_where_they_touch() {
    let block = |center: f64| format!("{{ shape = 'box', center = [{center}, 0], size = [10, 9], epsilon = 2 }}");
    let [whole, joined] =
        [block(0.0), format!("{}, {}", block(-4.996), block(5.004))].map(|glass| scattered(&glass, &[]));
    assert_close(joined[1], whole[1], 1e-6);
}

#[test]
fn steel_is_a_mirror_wherever_its_face_lies() {
    for face in [0.01, 0.04] {
        let steel =
            format!("{{ shape = 'box', center = [{}, 0], size = [1, 9], conductivity = 1e6, mu = 1000 }}", 0.5 + face);
        // Half a wavelength before a metal, E has a node.
        let [node, back] = scattered(&steel, &[&format!("probe.on.at=[{}, 0]", face - 0.5)]);
        assert!(node < 0.45 && back > 0.85, "{node}, {back}");
    }
}

#[test]
fn every_copy_of_an_off_centre_polygon_is_there() {
    let rest = "fdtd.initial.ez = 1
        object = [{ shape = 'polygon', points = [[30, -5], [35, -5], [35, 5], [30, 5]], count = [3, 1], pitch = 10, conductor = true }]";
    let mut simulation = crate::testing::start(&unit_grid(&[120, 40], "'pec'", 0.0, rest), &[]);
    let ez = crate::testing::numbers(&crate::testing::state(&mut simulation), "ez");
    assert_eq!([12, 22, 32, 42, 52].map(|x| ez[20 * 121 + 60 + x]), [1.0, 0.0, 0.0, 0.0, 1.0]);
}

#[test]
fn a_line_source_longer_than_its_period_is_one_period_long() {
    let line = "source=[{ kind = 'line', center = [-1.2, 0], size = [0, 2000] }]";
    assert_close(scattered("", &[line])[0], 1.0, 0.02);
}
