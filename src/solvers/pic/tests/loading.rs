//! The distributions that particles start from.

use crate::physics::sampling::normal_quantile;
use crate::testing::{assert_close, numbers, start, state};

#[test]
fn both_loadings_give_independent_normal_momenta() {
    for (share, quantile) in [(0.5, 0.0), (0.841_344_746, 1.0), (0.975, 1.959_963_985), (1e-6, -4.753_424_309)] {
        assert_close(normal_quantile(share), quantile, 1e-7);
    }
    let warm = "solver = 'pic'\ngrid = { size = [5], cells = [50] }\nspecies = [{ name = 'e', per_cell = 800, thermal = [1, 2, 3] }]";
    let momenta = |assignments: &[&str]| numbers(&state(&mut start(warm, assignments)), "e_momentum");
    let random = "species.e.loading='random'";
    for (momenta, tolerance) in [(momenta(&[]), 2e-3), (momenta(&[random]), 0.025)] {
        for (a, b) in [(0, 0), (1, 1), (2, 2), (0, 1), (0, 2), (1, 2)] {
            let product = momenta.chunks(3).map(|u| u[a] * u[b]).sum::<f64>() / 40_000.0;
            assert_close(product / ((a + 1) * (b + 1)) as f64, f64::from(a == b), tolerance);
        }
    }
    assert!(momenta(&[random]) == momenta(&[random]) && momenta(&[random]) != momenta(&[random, "pic.seed=2"]));
}

/// With h = K₃(1/θ)/K₂(1/θ), a drifting gas has mean u = h γV, mean γ = h Γ − θ/Γ, and pressure nθ/Γ across its drift.
#[test]
fn a_relativistic_gas_has_the_moments_of_maxwell_and_juttner() {
    let gas = "solver = 'pic'\ngrid = { size = [5], cells = [50] }
        species = [{ name = 'e', per_cell = 1000, temperature = 1, drift = [0.48, 0, 0.64] }]
        probe = [{ name = 'energy', quantity = 'kinetic_energy' }, { name = 'pressure', quantity = 'pressure_y' }]";
    let enthalpy = 7.101_262_825 / 1.624_838_899;
    let gamma = 5.0 / 3.0;
    for (loading, tolerance) in [("species.e.loading='quiet'", 2e-3), ("species.e.loading='random'", 0.02)] {
        let mut simulation = start(gas, &[loading]);
        let momenta = numbers(&state(&mut simulation), "e_momentum");
        let mean = |axis: usize| momenta.iter().skip(axis).step_by(3).sum::<f64>() / 50_000.0;
        assert_close(mean(0) / (enthalpy * gamma * 0.48), 1.0, tolerance);
        assert_close(mean(2) / (enthalpy * gamma * 0.64), 1.0, tolerance);
        let first = |probe| simulation.probe(probe).unwrap()[0][1];
        assert_close((first("energy") / 5.0 + 1.0) / (enthalpy * gamma - 1.0 / gamma), 1.0, tolerance);
        assert_close(first("pressure") * gamma, 1.0, tolerance);
    }
}

#[test]
fn particles_follow_a_density_profile() {
    let blob = "solver = 'pic'\ngrid = { size = [8, 6], cells = [41, 33] }
        species = [{ name = 'e', per_cell = 50, density = '3*exp(-(x - 0.5)^2 - 2*y^2)' }]
        probe = [{ name = 'charge', quantity = 'rho', at = [0.5, 0] }]";
    let mut simulation = start(blob, &[]);
    let arrays = state(&mut simulation);
    let positions = numbers(&arrays, "e_position");
    let mean = |of: fn(&[f64]) -> f64| 2.0 * positions.chunks(2).map(of).sum::<f64>() / positions.len() as f64;
    assert_close(mean(|point| point[0]), 0.5, 0.01);
    assert_close(mean(|point| point[1] * point[1]), 0.25, 0.01);
    let ions = numbers(&arrays, "_state/background_charge").iter().sum::<f64>() * 48.0 / (41.0 * 33.0);
    assert_close(ions, 3.0 * std::f64::consts::PI / 2f64.sqrt(), 0.05);
    assert_close(simulation.probe("charge").unwrap()[0][1], 0.0, 1e-6);
}
