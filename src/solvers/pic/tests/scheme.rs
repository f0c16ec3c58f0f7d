//! The GPU against the twin, and against itself.

use num_traits::Float;

use super::super::plasma::Plasma;
use super::super::sampling::normal_quantile;
use super::super::twin::{Particle, Twin};
use super::{MIXTURE, largest};
use crate::Simulation;
use crate::testing::{
    assert_close, assert_repeatable, assert_same_state, numbers, relative_error, scene, start, state,
};

const FIELDS: [&str; 6] = ["ex", "ey", "ez", "bx", "by", "bz"];

fn plasma(simulation: &Simulation) -> Plasma {
    Plasma::read(&simulation.setup().settings).unwrap()
}

fn twin_of<T: Float>(simulation: &mut Simulation) -> Twin<T> {
    let (plasma, arrays) = (plasma(simulation), state(simulation));
    let real = |value: f64| T::from(value).unwrap();
    let [ex, ey, ez, bx, by, bz] = FIELDS.map(|name| numbers(&arrays, name).into_iter().map(real).collect());
    let mut particles = Vec::new();
    for species in &plasma.species {
        let [positions, momenta] =
            ["position", "momentum"].map(|part| numbers(&arrays, &format!("{}_{part}", species.name)));
        particles.extend(positions.iter().zip(momenta.chunks(3)).map(|(x, u)| Particle {
            x: real((x - plasma.coordinate(0.0)) / plasma.spacing()),
            u: [u[0], u[1], u[2]].map(real),
            charge_over_mass: real(species.charge / species.mass),
            weight: real(species.charge * species.weight()),
        }));
    }
    let (dx, dt, background_b) =
        (real(plasma.spacing()), real(plasma.time_step), plasma.background_b.to_array().map(real));
    Twin { dx, dt, e: [ex, ey, ez], b: [bx, by, bz], background_b, particles }
}

/// Steps both, and requires the same fields, and the same position and momentum for each id.
#[track_caller]
fn assert_follows_twin<T: Float>(simulation: &mut Simulation, steps: u64, tolerance: f64) {
    let mut twin = twin_of::<T>(simulation);
    (0..steps).for_each(|_| twin.step());
    simulation.advance(steps).unwrap();
    let gpu = twin_of::<T>(simulation);
    let wide = |value: &T| value.to_f64().unwrap();
    let fields = |twin: &Twin<T>| twin.e.iter().chain(&twin.b).flatten().map(wide).collect::<Vec<_>>();
    let momenta = |twin: &Twin<T>| twin.particles.iter().flat_map(|particle| &particle.u).map(wide).collect::<Vec<_>>();
    let cells = twin.e[0].len() as f64;
    let gaps = gpu.particles.iter().zip(&twin.particles).map(|(a, b)| (wide(&a.x) - wide(&b.x)) / cells);
    let farthest = gaps.map(|gap| (gap - gap.round()).abs() * cells).fold(0.0, f64::max);
    let errors = [relative_error(&fields(&gpu), &fields(&twin)), relative_error(&momenta(&gpu), &momenta(&twin))];
    println!("{cells} cells: fields and momenta differ by {errors:?}, positions by {farthest} cells");
    assert!(errors.iter().all(|error| *error < tolerance) && farthest < 100.0 * tolerance);
}

#[test]
fn the_gpu_follows_the_twin_on_any_number_of_cells() {
    // 253 cells are the most that are never binned, and 120 steps include a binning.
    for cells in [1, 2, 3, 37, 253, 254, 1001] {
        let mut simulation = start(MIXTURE, &[&format!("cells={cells}")]);
        assert_follows_twin::<f64>(&mut simulation, 120, 1e-4);
        assert!(largest(&simulation, "gauss") < 1e-5);
    }
    assert_follows_twin::<f32>(&mut start(MIXTURE, &[]), 30, 1e-4);
}

#[test]
fn the_longest_grid_uses_every_bit_of_a_position() {
    let sparse = ["cells=65536", "k=1", "species.electrons.per_cell=1", "species.ions.per_cell=1"];
    let mut simulation = start(MIXTURE, &[&sparse[..], &["species.electrons.displacement=[0.01]"]].concat());
    assert_follows_twin::<f64>(&mut simulation, 20, 1e-4);
    assert!(largest(&simulation, "gauss") < 1e-5);
}

#[test]
fn grouping_and_resuming_change_no_bit() {
    assert_repeatable(&scene(MIXTURE, &[]), 7, 12);
    assert_repeatable(&scene(MIXTURE, &["cells=700"]), 61, 70);
}

/// Neighbours fly apart at almost the speed of light, so most leave their window long before the next binning.
#[test]
fn particles_that_outrun_their_window_are_deposited_all_the_same() {
    let fast = ["cells=900", "species.electrons.thermal=[30, 3, 3]", "time.step=0.0995"];
    let mut simulation = start(MIXTURE, &fast);
    assert_follows_twin::<f64>(&mut simulation, 200, 1e-4);
    assert!(largest(&simulation, "gauss") < 1e-5);
    assert_repeatable(&scene(MIXTURE, &fast), 45, 50);
}

/// Every particle starts on one spot and moves the same way, which takes each tally far past 32 bits.
#[test]
fn a_bunch_of_all_the_particles_overflows_nothing() {
    let bunch = r#"
        solver = "pic"
        grid = { size = [30], cells = [300] }
        species = [{ density = 1e-3, per_cell = 400, displacement = ["-x"], drift = [-0.6, 0.55, -0.55] }]
        probe = [{ name = "rho", quantity = "rho", at = [0] }, { name = "gauss", quantity = "gauss_residual" }]"#;
    assert_follows_twin::<f64>(&mut start(bunch, &["grid.cells=[250]"]), 6, 1e-4);
    let mut simulation = start(bunch, &[]);
    assert_follows_twin::<f64>(&mut simulation, 6, 1e-4);
    assert_close(simulation.probe("rho").unwrap()[0][1], -299e-3, 1e-6);
    assert!(largest(&simulation, "gauss") < 300.0 * 1e-6, "rounding, in a bunch 300 times as dense as the ions");
}

#[test]
fn the_most_species_run_together() {
    let species = (1..=32).map(|n| {
        format!(
            "{{ charge = {}, mass = {n}, density = 0.03, per_cell = {n}, thermal = 0.2, loading = 'random' }}",
            n % 5 - 2
        )
    });
    let species = species.collect::<Vec<_>>().join(", ");
    let scene = format!("solver = 'pic'\ngrid = {{ size = [2], cells = [20] }}\nspecies = [{species}]");
    assert_follows_twin::<f64>(&mut start(&scene, &[]), 30, 1e-4);
}

#[test]
fn light_crosses_a_box_with_no_species() {
    let vacuum = "solver = 'pic'\ngrid = { size = [8], cells = [400] }\ntime = { end = 2, step = 0.01 }
        pic.initial = { ey = 'exp(-4*x^2)', bz = 'exp(-4*x^2)' }
        probe = [{ name = 'peak', quantity = 'ey', from = [-4], to = [4], take = 'peak' }, { name = 'energy', quantity = 'energy' }]";
    let mut simulation = start(vacuum, &[]);
    simulation.run_to_end().unwrap();
    assert_close(simulation.probe("peak").unwrap().last().unwrap()[1], 2.0, 2e-3);
    assert_close(largest(&simulation, "energy"), (std::f64::consts::PI / 8.0).sqrt(), 1e-4);
}

#[test]
fn live_changes_keep_the_state_and_take_effect() {
    let mut simulation = start(MIXTURE, &[]);
    simulation.advance(9).unwrap();
    let before = state(&mut simulation);
    for change in ["pic.background_b=[0, 3, -1]", "time.step=0.02", "species.ions.mass=1"] {
        simulation.set(change).unwrap();
    }
    assert!(simulation.set("time.step=0.2").is_err());
    assert_eq!(simulation.step(), 9);
    assert_same_state(&state(&mut simulation), &before);
    assert_follows_twin::<f64>(&mut simulation, 40, 1e-4);
    assert!(largest(&simulation, "gauss") < 1e-5);
}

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
