//! The vector potential, and the classical particle that feels it too.

use std::f64::consts::{PI, TAU};

use super::{psi, total};
use crate::Simulation;
use crate::testing::{assert_close, assert_repeatable, numbers, refusal, relative_error, scene, start, state};

fn density(simulation: &mut Simulation) -> Vec<f64> {
    psi(simulation).iter().map(|value| value.norm_sqr()).collect()
}

const ORBIT: &str = "solver = 'nlse'
    grid = { size = [12, 13], cells = [47, 43] }
    time.step = 0.02
    nlse = { vector_potential = ['-y/2', 'x/2'], classical = true }
    imprint = [{ kind = 'packet', center = [0.3, 1.2], width = 1.4142, wave_vector = [1, 0] }]";

/// Landau's gauge with a χ that turns by radians from node to node.
const WILD_GAUGE: &str = "nlse.vector_potential=['9*cos(3*x + y) + 4*x', 'x + 3*cos(3*x + y)']";

#[test]
fn a_packet_circles_with_its_classical_particle_in_any_gauge() {
    let [plain, wild] = [&[][..], &[WILD_GAUGE]].map(|changes| {
        let mut simulation = start(ORBIT, changes);
        simulation.advance(100).unwrap();
        let [x, y] = [0.3 + 2_f64.sin(), 0.2 + 2_f64.cos()];
        for (quantity, expected, tolerance) in
            [("center_x", x, 4e-3), ("center_y", y, 4e-3), ("classical_x", x, 1e-4), ("classical_y", y, 1e-4)]
        {
            assert_close(total(&mut simulation, quantity), expected, tolerance);
        }
        assert_close(total(&mut simulation, "momentum_y"), -2_f64.sin(), 5e-3);
        assert_close(total(&mut simulation, "energy"), 1.0, 2e-3);
        density(&mut simulation)
    });
    assert!(relative_error(&wild, &plain) < 1e-5, "{}", relative_error(&wild, &plain));
    assert_repeatable(&scene(ORBIT, &[]), 5, 6);
}

#[test]
fn open_edges_are_gauge_invariant_too() {
    let fluid = "solver = 'nlse'
        grid = { size = [9, 8], cells = [23, 19], boundary = ['msd', ['fixed', 'msd']] }
        time.step = 0.02
        nlse = { s = -1, vector_potential = ['-0.05*y', '0.05*x'], initial = '1 + 0.2*sin(x + y)' }";
    let changes = [
        "nlse.vector_potential=['-0.05*y + 2*y + 3', '0.05*x + 2*x']",
        "nlse.initial=(1 + 0.2*sin(x + y))*exp(i*(2*x*y + 3*x))",
    ];
    let [plain, turned] = [&[][..], &changes].map(|changes| {
        let mut simulation = start(fluid, changes);
        simulation.advance(60).unwrap();
        density(&mut simulation)
    });
    assert!(relative_error(&turned, &plain) < 1e-5, "{}", relative_error(&turned, &plain));
}

#[test]
fn a_torus_has_one_state_in_each_landau_level_for_each_quantum_of_flux() {
    let torus = "solver = 'nlse'
        variables = { B = '3*2*pi/20' }
        grid = { size = [5, 4], cells = [25, 22], boundary = 'periodic' }
        nlse = { vector_potential = ['-B*y/2', 'B*x/2'], eigenstates = 7 }";
    let mut simulation = start(torus, &[]);
    assert!(simulation.setup().plan.warnings.is_empty());
    for (level, energy) in numbers(&state(&mut simulation), "eigen_energy").into_iter().enumerate() {
        assert_close(energy / (0.3 * PI * ((level / 3) as f64 + 0.5)), 1.0, 2e-3);
    }
    let warnings = crate::simulation::Setup::without_adapter(scene(torus, &["B=1"])).unwrap().plan.warnings;
    assert!(warnings[0].text.contains("whole quanta"));
}

#[test]
fn a_solenoid_thinner_than_a_cell_acts_only_by_its_flux_less_whole_quanta() {
    let ring = "solver = 'nlse'
        variables = { flux = 0, r2 = '(x - 0.03)^2 + (y + 0.04)^2' }
        grid = { size = [9, 9], cells = [37, 39] }
        [nlse]
        potential = '4*(sqrt(r2 + 0.2) - 2.4)^2'
        vector_potential = ['-flux*(y + 0.04)/(2*pi*r2)', 'flux*(x - 0.03)/(2*pi*r2)']
        eigenstates = 3";
    let mut simulation = start(ring, &[]);
    let mut levels = |flux: f64| {
        simulation.set(&format!("flux={flux}")).unwrap();
        numbers(&state(&mut simulation), "eigen_energy")
    };
    let [none, half, whole] = [0.0, PI, TAU].map(&mut levels);
    assert!(relative_error(&whole, &none) < 1e-5, "{whole:?} against {none:?}");
    // On a ring the levels go as (m − Φ/2π)², so half a quantum pairs the lowest two, a quarter of the way up.
    assert_close(half[1], half[0], 1e-4);
    assert_close((half[0] - none[0]) / (none[1] - none[0]), 0.25, 0.005);
}

#[test]
fn the_classical_particle_turns_back_at_a_step_that_the_wave_partly_passes() {
    let toml = "solver = 'nlse'
        grid = { size = [60], cells = [301] }
        time.end = 8
        nlse.classical = true
        landscape = [{ kind = 'step', height = 2.1 }]
        imprint = [{ kind = 'packet', center = [-8], width = 2, wave_vector = [2] }]";
    let mut simulation = start(toml, &[]);
    assert_close(total(&mut simulation, "spread_x"), 2_f64.sqrt(), 1e-4);
    assert_close(total(&mut simulation, "uncertainty_x"), 0.5, 4e-3);
    simulation.run_to_end().unwrap();
    let [place, time] = [total(&mut simulation, "classical_x"), simulation.time()];
    simulation.advance(10).unwrap();
    assert_close((total(&mut simulation, "classical_x") - place) / (simulation.time() - time), -2.0, 2e-3);
    assert!(total(&mut simulation, "center_x") > -5.0);
}

#[test]
fn a_vector_potential_must_be_real_and_still() {
    assert!(
        refusal(ORBIT, &["nlse.vector_potential=['sqrt(x)', 0]"]).contains("is not a finite real number at x = -6")
    );
    assert!(refusal(ORBIT, &["nlse.vector_potential=['t', 0]"]).contains("cannot depend on \"t\""));
}

#[test]
fn a_packet_across_a_periodic_edge_is_the_same_in_a_gauge_that_is_not_periodic() {
    let toml = "solver = 'nlse'
        grid = { size = [12, 10], cells = [47, 41], boundary = 'periodic' }
        imprint = [{ kind = 'packet', center = [5.5, -4.5], wave_vector = [1, 0.5] }]";
    let energy = |gauge: &str| total(&mut start(toml, &[&format!("nlse.vector_potential={gauge}")]), "energy");
    assert_close(energy("['0.2*x + 0.1*x*y', '0.05*x^2 - 0.3*y']"), energy("[0, 0]"), 1e-4);
}
