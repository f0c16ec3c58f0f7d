//! Steady fields against the textbook.

use std::f64::consts::{PI, TAU};

use crate::Simulation;
use crate::testing::{assert_close, last, numbers, refusal, start, state};

/// A static scene, with the grid's keys and then the rest.
pub fn still(grid: &str, rest: &str) -> String {
    format!("solver = 'fdtd'\ngrid = {{ {grid} }}\nfdtd.static = true\n{rest}")
}

fn solved(toml: &str, assignments: &[&str]) -> Simulation {
    let mut simulation = start(toml, assignments);
    simulation.run_to_end().unwrap();
    simulation
}

#[track_caller]
pub fn assert_reads(simulation: &Simulation, probe: &str, expected: f64, share: f64) {
    println!("{probe}: {:.3}% from theory", 100.0 * (last(simulation, probe) / expected - 1.0));
    assert_close(last(simulation, probe), expected, share * expected.abs());
}

const TOTALS: &str = "probe = [{ name = 'c', quantity = 'capacitance' }, { name = 'u', quantity = 'energy' },
    { name = 'q', quantity = 'charge_core' }, { name = 'rest', quantity = 'charge_shield' }]";

#[test]
fn a_coaxial_cable_has_its_capacitance_wherever_it_lies_and_whatever_fills_it() {
    let cable = still(
        "size = [5.3, 5.9], cells = [131, 117]",
        &format!(
            "variables = {{ filling = 1, off = 0 }}
            object = [{{ name = 'shield', shape = 'box', size = 9, voltage = -1 }},
                {{ shape = 'ball', center = [0.013, -0.07], radius = 2, epsilon = 'filling' }},
                {{ name = 'core', shape = 'ball', center = ['0.013 + off', -0.07], radius = 0.7, voltage = 2 }}]
            {TOTALS}"
        ),
    );
    for (filling, off) in [(1.0, 0.0), (6.0, 0.0), (2.0, 0.8)] {
        let simulation = solved(&cable, &[&format!("filling={filling}"), &format!("off={off}")]);
        let capacitance = TAU * filling / ((4.0_f64 + 0.49 - off * off) / 2.8).acosh();
        assert_reads(&simulation, "c", capacitance, 0.002);
        assert_reads(&simulation, "rest", -3.0 * capacitance, 0.002);
        assert_reads(&simulation, "u", 4.5 * capacitance, 0.002);
    }
    // A wire far thinner than a cell.
    let simulation = solved(&cable, &["object.core.radius=0.002", "grid.cells=[106,118]"]);
    assert_reads(&simulation, "c", TAU / 1000_f64.ln(), 0.01);
}

#[test]
fn open_space_reaches_to_infinity() {
    let sphere = still(
        "size = [4.2, 4.2, 4.4], cells = [42, 39, 45], layer = 8",
        "object = [{ name = 'core', shape = 'ball', center = [0.03, 0, 0.11], radius = 0.9, voltage = 1 }]
        probe = [{ name = 'q', quantity = 'charge_core' }, { name = 'u', quantity = 'energy' }]",
    );
    let simulation = solved(&sphere, &[]);
    assert_reads(&simulation, "q", 4.0 * PI * 0.9, 0.01);
    assert_reads(&simulation, "u", TAU * 0.9, 0.01);
    // In a plane no flux goes to infinity, whatever the voltages.
    let pair = still(
        "size = [6, 4], cells = [123, 77]",
        &format!(
            "object = [{{ name = 'core', shape = 'ball', center = [-1, 0.2], radius = 0.5, voltage = 7 }},
                {{ name = 'shield', shape = 'ball', center = [1.4, 0.2], radius = 0.5, voltage = 5 }}]
            {TOTALS}"
        ),
    );
    let simulation = solved(&pair, &[]);
    assert_reads(&simulation, "q", TAU / 2.4_f64.acosh(), 0.003);
    assert_reads(&simulation, "rest", -TAU / 2.4_f64.acosh(), 0.003);
}

#[test]
fn sheets_thinner_than_a_cell_lie_where_they_are_put_and_a_floating_one_divides_the_voltage() {
    let plates = still(
        "size = [4, 1.3], cells = [61, 9], boundary = ['pml', 'periodic']",
        &format!(
            "object = [{{ name = 'core', shape = 'box', center = [-0.777, 0], size = [0, 9], voltage = 1 }},
                {{ shape = 'box', center = [0.1, 0], size = [0.5, 9], conductivity = 1e-3 }},
                {{ shape = 'box', center = [0.61, 0], size = [0, 9], conductor = true }},
                {{ name = 'shield', shape = 'box', center = [0.923, 0], size = [0, 9], voltage = 0 }}]
            meter = [{{ name = 'v', kind = 'voltmeter', from = [1.2, 0], to = [0.1, 0.3] }}]
            {TOTALS}"
        ),
    );
    let simulation = solved(&plates, &[]);
    assert_reads(&simulation, "c", 1.3 / 1.2, 0.002);
    assert_reads(&simulation, "v", 0.573 / 1.2, 0.003);
    // Slanted, and across the periodic edges.
    let slanted = still(
        "size = [4, 4], cells = [83, 71], boundary = 'periodic'",
        &format!(
            "object = [{{ name = 'core', shape = 'box', size = [0, 5.66], angle = 45, voltage = 1 }},
                {{ name = 'shield', shape = 'box', center = [1.13, 0], size = [0, 5.66], angle = 45, voltage = 0 }}]
            {TOTALS}"
        ),
    );
    assert_reads(&solved(&slanted, &[]), "c", 8.0 * (1.13_f64.recip() + 2.87_f64.recip()), 0.01);
}

#[test]
fn matter_bends_an_applied_field() {
    let cylinder = still(
        "size = [5, 4], cells = [111, 97]",
        "fdtd.applied.e = [0.6, 0.8]
        object = [{ shape = 'ball', center = [0.3, 0.1], radius = 1, epsilon = 4 }]
        probe = [{ name = 'inside', quantity = 'e', at = [0.2, 0.3] }, { name = 'pole', quantity = 'e', at = [1.08, 1.14] }]",
    );
    assert_reads(&solved(&cylinder, &[]), "inside", 0.4, 0.01);
    let metal = solved(&cylinder, &["object.1.conductor=true"]);
    assert_reads(&metal, "pole", 1.0 + 1.3_f64.powi(-2), 0.005);
    assert!(last(&metal, "inside") < 1e-6);
    let glass = solved(&cylinder, &["object.1.epsilon=2", "object.1.poles=[{ frequency = 3, strength = 5 }]"]);
    assert_reads(&glass, "inside", 0.25, 0.01);

    let shell = still(
        "size = [4, 4], cells = [151, 139]",
        "fdtd.applied.b = [0, 2]
        object = [{ shape = 'ball', radius = 1.2, mu = 500 }, { shape = 'ball', radius = 0.8 }]
        probe = [{ name = 'inside', quantity = 'b', at = [0.1, 0] }]",
    );
    let shielding = 2000.0 * 1.44 / (501_f64.powi(2) * 1.44 - 499_f64.powi(2) * 0.64);
    // At such a contrast a curved surface is only met to first order: the wall is 14 cells thick, and then 28.
    assert_reads(&solved(&shell, &[]), "inside", 2.0 * shielding, 0.02);
    assert_reads(&solved(&shell, &["grid.cells=[301, 279]"]), "inside", 2.0 * shielding, 0.01);
    let ball = still(
        "size = [4, 4, 4], cells = [45, 43, 41], layer = 8",
        "fdtd.applied.b = [0, 0, 1]
        object = [{ shape = 'ball', radius = 0.9, mu = 4 }]
        probe = [{ name = 'inside', quantity = 'b', at = [0, 0, 0] }]",
    );
    assert_reads(&solved(&ball, &[]), "inside", 2.0, 0.02);
}

#[test]
fn the_meters_obey_gauss_and_coulomb_and_a_wall_holds_an_image() {
    let charges = still(
        "size = [8, 6], cells = [101, 83], boundary = ['pml', ['pec', 'pml']]",
        "charge = [{ charge = 3, center = [0.33, -1.9], radius = 0.2 }]
        meter = [{ name = 'round', kind = 'gauss', center = [0.5, -1.7], radius = 0.9 },
            { name = 'beside', kind = 'gauss', center = [-1.5, 0], radius = 1 },
            { name = 'test', kind = 'test_charge', center = [0.33, 0.5], charge = -2 }]",
    );
    let simulation = solved(&charges, &[]);
    assert_reads(&simulation, "round", 3.0, 0.002);
    assert_reads(&simulation, "round_inside", 3.0, 0.001);
    assert!(last(&simulation, "beside").abs() < 1e-3 && last(&simulation, "beside_inside").abs() < 1e-3);
    assert_reads(&simulation, "test_y", -6.0 / TAU * (2.4_f64.recip() - 4.6_f64.recip()), 0.005);

    let in_space = still(
        "size = [4, 4, 4], cells = [41, 44, 47], layer = 8",
        "charge = [{ charge = 2, center = [0.04, 0, -0.1], radius = 0.25 }]
        meter = [{ name = 'round', kind = 'gauss', radius = 0.8 }]
        probe = [{ name = 'v', quantity = 'potential', at = [0.04, 0, 0.9] }]",
    );
    let mut simulation = solved(&in_space, &[]);
    assert_reads(&simulation, "round", 2.0, 0.005);
    assert_reads(&simulation, "v", 2.0 / (4.0 * PI), 0.01);
    assert_eq!(numbers(&state(&mut simulation), "potential").len(), 42 * 45 * 48);
}

#[test]
fn currents_and_magnets_make_their_fields() {
    let plane = still(
        "size = [6, 5], cells = [121, 93]",
        "object = [{ shape = 'ball', center = [0.21, 0.1], radius = 0.6, current = 3 }]
        meter = [{ name = 'round', kind = 'ampere', radius = 1.5 }, { name = 'part', kind = 'ampere', center = [0.21, 0.1], radius = 0.3 }]
        probe = [{ name = 'h', quantity = 'hy', at = [2.21, 0.1] }, { name = 'b', quantity = 'b', at = [0.3, 0.2] }]",
    );
    let wire = solved(&plane, &[]);
    assert_reads(&wire, "round", 3.0, 0.002);
    assert_reads(&wire, "round_inside", 3.0, 0.002);
    assert_reads(&wire, "part", 0.75, 0.005);
    assert_reads(&wire, "h", 3.0 / (2.0 * TAU), 0.005);
    let magnet = ["object.1.current=0", "object.1.magnetization=[2, 0]", "object.1.angle=35"];
    assert_reads(&solved(&plane, &magnet), "b", 1.0, 0.005);

    let space = |object: &str, assignments: &[&str]| {
        let rest = format!(
            "object = [{{ {object} }}]
            meter = [{{ name = 'round', kind = 'ampere', radius = 1 }}]
            probe = [{{ name = 'b', quantity = 'b', at = [0, 0, 0] }}, {{ name = 'aside', quantity = 'hx', at = [0, 0.9, 0] }}]"
        );
        solved(&still("size = [4.2, 4, 4], cells = [43, 41, 45], layer = 8", &rest), assignments)
    };
    let coil = "shape = 'coil', radius = 0.8, length = 0.6, thickness = 0.1, current = 2, angle = 30";
    assert_reads(&space(coil, &[]), "b", 1.0 / 0.8_f64.hypot(0.3), 0.01);
    assert_reads(&space("shape = 'ball', radius = 0.7, magnetization = [0, 0, 3]", &[]), "b", 2.0, 0.01);
    let rod = "shape = 'cylinder', radius = 0.2, current = 2";
    for boundary in ["grid.boundary=pml", "grid.boundary=[pml, pml, periodic]"] {
        let straight = space(rod, &[boundary]);
        assert_reads(&straight, "round_inside", 2.0, 0.002);
        assert_reads(&straight, "aside", -2.0 / (0.9 * TAU), 0.01);
    }
    let slanted = space(rod, &["object.1.angle=25", "object.1.axis=[0, 1, 0]"]);
    assert_reads(&slanted, "round", 2.0, 0.005);
    assert_reads(&slanted, "aside", -2.0 / (0.9 * TAU) * 25_f64.to_radians().cos(), 0.02);
}

#[test]
fn what_has_no_solution_is_refused_and_the_scene_goes_on() {
    let plates = still(
        "size = [4, 4], cells = [48, 48]",
        "object = [{ name = 'a', shape = 'box', center = [-0.6, 0], size = 0.5, voltage = 1 },
            { name = 'b', shape = 'box', center = [0.6, 0], size = 0.5, voltage = 0 }]
        probe = [{ name = 'q', quantity = 'charge_a' }]",
    );
    let mut simulation = solved(&plates, &[]);
    let before = last(&simulation, "q");
    let error = simulation.set("object.b.center=[-0.2, 0]").unwrap_err();
    assert!(
        error.is_bad_input() && error.to_string().contains("object.a.voltage: this conductor touches object.b"),
        "{error}"
    );
    simulation.set("object.a.voltage=2").unwrap();
    simulation.advance(1).unwrap();
    assert_reads(&simulation, "q", 2.0 * before, 1e-4);

    let cases: [(&[&str], &str); 7] = [
        (&["grid.boundary=pec", "object.a.center=[-1.9, 0]"], "touches the grounded wall"),
        (&["object.+={ shape = 'box', size = [1, 0.1], conductor = true }"], "touches object.b"),
        (&["charge.+={ center = ['1.2*t', 0] }"], "charge.1.center: moves at 1.2 c"),
        (&["charge.+={ center = ['t > 1', 0] }"], "slower than light"),
        (&["object.a.conductor=false"], "is for a conductor"),
        (&["meter.+={ name = 'q', kind = 'gauss', radius = 0.5 }"], "another probe has"),
        (&["scale.length=1", "charge.+={ charge = '1 nC' }"], "takes a charge per length"),
    ];
    for (assignments, cause) in cases {
        let message = refusal(&plates, assignments);
        assert!(message.contains(cause), "{message}");
    }
    let periodic = |rest: &str| refusal(&still("size = [4, 4], cells = [24, 24], boundary = 'periodic'", rest), &[]);
    assert!(periodic("charge = [{ charge = 2 }, { charge = -1.5, center = [1, 0] }]").contains("net charge is 0.5"));
    assert!(periodic("object = [{ shape = 'ball', current = 1 }]").contains("add a return wire"));
    let stub =
        still("size = [4, 4, 4], cells = [24, 24, 24]", "object = [{ shape = 'cylinder', length = 1, current = 1 }]");
    assert!(refusal(&stub, &[]).contains("pile up charge"));
}

#[test]
fn real_units_come_out_in_si() {
    let scene = still(
        "size = ['40 cm', '40 cm'], cells = [80, 80]",
        "scale.length = '10 cm'
        charge = [{ charge = '2 nC/m' }]
        object = [{ shape = 'ball', radius = '1 cm', center = [0, '-10 cm'], current = '5 A' }]
        probe = [{ name = 'e', quantity = 'e', at = ['10 cm', 0] }, { name = 'b', quantity = 'b', at = [0, 0] }]",
    );
    let simulation = solved(&scene, &[]);
    let units = simulation.setup().settings.units();
    assert_reads(&simulation, "e", 359.5 / units.unit("V/m").unwrap().factor, 0.005);
    assert_reads(&simulation, "b", 10.0 / units.unit("µT").unwrap().factor, 0.005);
}

#[test]
fn a_shell_of_water_shields_as_it_should_though_it_is_thinner_than_a_cell() {
    let rest = "fdtd.applied.e = [1, 0]
        variables.a = 0.9
        object = [{ shape = 'ball', center = [0.02, 0.03], radius = 1, epsilon = 80 }, { shape = 'ball', center = [0.02, 0.03], radius = 'a' }]
        probe = [{ name = 'e', quantity = 'ex', at = [0, 0] }]";
    let shell = still("size = [5, 5], cells = [71, 67]", rest);
    for inner in [0.8, 0.9, 0.97] {
        let theory = 4.0 * 80.0 / (81.0 * 81.0 - (79.0 * inner) * (79.0 * inner));
        assert_reads(&solved(&shell, &[&format!("a={inner}")]), "e", theory, 0.15);
    }
    assert_reads(&solved(&still("size = [5, 5]", rest), &[]), "e", 0.2126, 0.02);
}

#[test]
fn a_ball_of_high_epsilon_or_mu_has_its_true_size() {
    let ball = still(
        "size = [4, 4, 4], cells = [45, 43, 41], layer = 8",
        "fdtd.applied = { e = [0.6, 0, 0.8], b = [0, 0, 1] }
        object = [{ shape = 'ball', center = [0.02, -0.03, 0], radius = 0.75, epsilon = 1000, mu = 1000 }]
        probe = [{ name = 'e', quantity = 'e', at = [0, 0, 0] }, { name = 'b', quantity = 'b', at = [0, 0, 0] },
            { name = 'pole', quantity = 'b', at = [0.02, -0.03, 1.1] }]",
    );
    let simulation = solved(&ball, &[]);
    assert_reads(&simulation, "e", 3.0 / 1002.0, 0.03);
    assert_reads(&simulation, "b", 3000.0 / 1002.0, 0.03);
    assert_reads(&simulation, "pole", 1.0 + 2.0 * 999.0 / 1002.0 * (0.75_f64 / 1.1).powi(3), 0.02);
    let hollow = "object=[{ shape = 'ball', radius = 0.75, mu = 1000 }, { shape = 'ball', radius = 0.7 }]";
    assert!(refusal(&ball, &[hollow]).contains("has a wall only 0.05 thick"));
}

#[test]
fn slabs_of_high_epsilon_side_by_side_add_their_capacitances_across_a_periodic_edge() {
    let plates = still(
        "size = [3, 4], cells = [31, 37], boundary = ['periodic', 'pml']",
        "object = [{ shape = 'box', center = [1.37, 0], size = [0.83, 2], epsilon = 500 },
            { shape = 'box', center = [0, 1.2], size = [9, 0.4], voltage = 1 },
            { shape = 'box', center = [0, -1.2], size = [9, 0.4], voltage = 0 }]
        probe = [{ name = 'c', quantity = 'capacitance' }]",
    );
    assert_reads(&solved(&plates, &["grid.layer=4"]), "c", (500.0 * 0.83 + 2.17) / 2.0, 0.002);
}

#[test]
fn a_thin_gap_in_an_iron_ring_holds_the_field_at_any_angle() {
    let ring = still(
        "size = [10, 10], cells = [128, 128]",
        "variables = { turn = 0, gap = 0.1 }
        object = [{ shape = 'ball', radius = 3, mu = 1e5 }, { shape = 'ball', radius = 2 },
            { shape = 'box', center = ['2.5*cos(turn*pi/180)', '2.5*sin(turn*pi/180)'], size = [1.4, 'gap'], angle = 'turn' },
            { shape = 'ball', radius = 0.4, current = 1 }]
        probe = [{ name = 'b', quantity = 'b', at = ['-2.5*cos(turn*pi/180)', '-2.5*sin(turn*pi/180)'] }]",
    );
    for gap in ["gap=0.03", "gap=0.1", "gap=0.15"] {
        let straight = last(&solved(&ring, &[gap]), "b");
        for turn in ["turn=17", "turn=45", "turn=241"] {
            assert_reads(&solved(&ring, &[gap, turn]), "b", straight, 0.08);
        }
    }
}

#[test]
fn a_permeable_magnet_keeps_its_poles_within_it() {
    let magnet = still(
        "size = [10, 10], cells = [131, 127]",
        "variables.permeability = 1.05
        object = [{ shape = 'ball', radius = 1.5, mu = 'permeability', magnetization = [1, 0] }]
        probe = [{ name = 'h', quantity = 'hx', at = [3, 0] }]",
    );
    for mu in [1.05, 20.0, 1000.0] {
        assert_reads(&solved(&magnet, &[&format!("permeability={mu}")]), "h", 0.25 / (mu + 1.0), 0.01);
    }
}

#[test]
fn a_slab_may_not_slant_through_the_absorbing_layer_in_an_applied_field() {
    let slab = still(
        "size = [10, 10], cells = [64, 64]",
        "fdtd.applied.e = [1, 0]
        object = [{ shape = 'box', size = [1, 99], epsilon = 4 }]
        probe = [{ name = 'e', quantity = 'ex', at = [0, 0] }]",
    );
    assert_reads(&solved(&slab, &[]), "e", 0.25, 0.002);
    assert!(refusal(&slab, &["object.1.angle=40"]).contains("slants through the absorbing layer"));
}
