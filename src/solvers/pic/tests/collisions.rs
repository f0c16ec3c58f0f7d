//! Collisions, in a plasma so thin that its fields do nothing.

use std::f64::consts::PI;

use crate::testing::{assert_close, assert_repeatable, scene, start, total};

const GAS: &str = "solver = 'pic'
    grid = { size = [1.3], cells = [13] }
    time = { step = 0.08, end = 16, sample_every = 1000 }
    species = [
        { name = 'a', density = 1e-12, per_cell = 601, thermal = [0.03, 0.02, 0.02] },
        { name = 'b', charge = 2, mass = 4, density = 1e-12, per_cell = 601, thermal = 0.03, drift = [0, 0.01, 0] },
    ]";

#[test]
fn an_anisotropy_relaxes_at_the_rate_of_theory() {
    let mut simulation = start(GAS, &["collision=[{ species = ['a'], coulomb = 5e4 }]"]);
    let gap = |own: &mut _| {
        total(own, "temperature_x_a") - 0.5 * (total(own, "temperature_y_a") + total(own, "temperature_z_a"))
    };
    let first = gap(&mut simulation);
    simulation.run_to_end().unwrap();
    // Ichimaru and Rosenbluth's rate, with coulomb = 2π e⁴ ln Λ, and T⊥ − T∥ falling three times as fast.
    let [mut along, mut across] = [9e-4_f64, 4e-4];
    for _ in 0..1600 {
        let a = across / along - 1.0;
        let shape = (-3.0 + (a + 3.0) * (-a).sqrt().atanh() / (-a).sqrt()) / (a * a);
        let change = 0.01 * 5e-8 / PI.sqrt() / along.powf(1.5) * shape * (along - across);
        [along, across] = [along - 2.0 * change, across + change];
    }
    assert_close((gap(&mut simulation) / first).ln() / ((along - across) / 5e-4).ln(), 1.0, 0.2);
}

#[test]
fn unlike_species_share_their_heat_and_keep_their_momentum_and_energy_whatever_their_weights() {
    for per_cell in [601, 250] {
        // Each must stay Maxwellian for the theory to hold.
        let collisions = "collision=[{ coulomb = 1e6 }, { species = ['a'], coulomb = 1e7 }]";
        let changes = [collisions, &format!("species.b.per_cell={per_cell}")];
        let mut simulation = start(GAS, &changes);
        let sums =
            |own: &mut _| [total(own, "kinetic_energy"), total(own, "velocity_y_a") + 4.0 * total(own, "velocity_y_b")];
        let [energy, momentum] = sums(&mut simulation);
        let gap = |own: &mut _| total(own, "mean_temperature_b") - total(own, "mean_temperature_a");
        let first = gap(&mut simulation);
        simulation.run_to_end().unwrap();
        let after = sums(&mut simulation);
        assert_close(after[0] / energy, 1.0, 1e-4);
        // The velocities are a little short of the momenta, by the Lorentz factor.
        assert_close(after[1] / momentum, 1.0, 2e-3);
        // Spitzer's rate of equipartition.
        let [mut a, mut b] = [17e-4 / 3.0, 36e-4_f64];
        for _ in 0..1600 {
            let change = 0.01 * 1e-6 * 8.0 / 3.0 / (2.0 * PI).sqrt() / (a + b / 4.0).powf(1.5) * (b - a);
            [a, b] = [a + change, b - change];
        }
        assert_close((gap(&mut simulation) / first).ln() / ((b - a) / first).ln(), 1.0, 0.15);
        assert_repeatable(&scene(GAS, &changes), 7, 9);
    }
}

#[test]
fn a_gas_slows_a_drift_at_its_rate_and_takes_no_energy() {
    let changes = ["species.b.drift=[0, 0.3, 0]", "collision=[{ species = ['b'], rate = 0.05 }]"];
    let mut simulation = start(GAS, &changes);
    let [energy, drift] = ["kinetic_energy", "velocity_y_b"].map(|name| total(&mut simulation, name));
    simulation.run_to_end().unwrap();
    assert_close(total(&mut simulation, "velocity_y_b") / drift, (-0.8_f64).exp(), 0.025);
    assert_close(total(&mut simulation, "kinetic_energy") / energy, 1.0, 1e-5);
    assert_repeatable(&scene(GAS, &changes), 7, 9);
}
