//! The GPU against the twin, and against itself.

use num_traits::Float;

use super::super::read;
use super::super::twin::{Particle, Samples, Twin};
use super::{MIXTURE, PLANE};
use crate::Simulation;
use crate::physics::particles::Plasma;
use crate::testing::{
    assert_close, assert_repeatable, assert_same_state, largest, numbers, relative_error, scene, start, state,
};

const FIELDS: [&str; 6] = ["ex", "ey", "ez", "bx", "by", "bz"];

fn plasma(simulation: &Simulation) -> Plasma {
    read::plasma(&simulation.setup().settings).unwrap().with_time_step(simulation.time_step())
}

fn twin_of<T: Float>(simulation: &mut Simulation) -> Twin<T> {
    let plasma = plasma(simulation);
    let arrays = state(simulation);
    let real = |value: f64| T::from(value).unwrap();
    let axes = plasma.grid().axes;
    let counts = plasma.grid().cells.to_array().map(|cells| cells as usize);
    let [ex, ey, ez, bx, by, bz] =
        FIELDS.map(|name| Samples { values: numbers(&arrays, name).into_iter().map(real).collect(), counts });
    let corner = plasma.grid().corner();
    let spacing = plasma.spacing();
    let mut particles = Vec::new();
    for species in &plasma.species {
        let [positions, momenta] =
            ["position", "momentum"].map(|part| numbers(&arrays, &format!("{}_{part}", species.name)));
        particles.extend(positions.chunks(axes).zip(momenta.chunks(3)).map(|(point, u)| Particle {
            place: [0, 1, 2].map(|n| real(point.get(n).map_or(0.0, |x| (x - corner[n]) / spacing[n]))),
            u: [u[0], u[1], u[2]].map(real),
            charge_over_mass: real(species.charge / species.mass),
            weight: real(species.charge * species.weight),
        }));
    }
    let dt = real(plasma.maxwell.time_step);
    let background_b = plasma.maxwell.background_b.to_array().map(real);
    Twin {
        axes,
        is_quadratic: plasma.is_quadratic,
        spacing: spacing.to_array().map(real),
        dt,
        e: [ex, ey, ez],
        b: [bx, by, bz],
        background_b,
        particles,
    }
}

/// Steps both, and requires the same fields, and the same position and momentum for each id.
#[track_caller]
pub fn assert_follows_twin<T: Float>(simulation: &mut Simulation, steps: u64, tolerance: f64) {
    // The twin has one step, and no filter.
    simulation.set(&format!("time.step={}", simulation.time_step())).unwrap();
    assert_eq!(plasma(simulation).filter.passes, 0);
    let mut twin = twin_of::<T>(simulation);
    (0..steps).for_each(|_| twin.step());
    simulation.advance(steps).unwrap();
    let gpu = twin_of::<T>(simulation);
    let wide = |value: &T| value.to_f64().unwrap();
    let fields =
        |twin: &Twin<T>| twin.e.iter().chain(&twin.b).flat_map(|part| &part.values).map(wide).collect::<Vec<_>>();
    let momenta = |twin: &Twin<T>| twin.particles.iter().flat_map(|particle| &particle.u).map(wide).collect::<Vec<_>>();
    let cells = plasma(simulation).grid().cells.as_dvec3();
    let gaps = gpu.particles.iter().zip(&twin.particles).flat_map(|(a, b)| {
        let turns = |n: usize| (wide(&a.place[n]) - wide(&b.place[n])) / cells[n];
        [0, 1, 2].map(|n| (turns(n) - turns(n).round()).abs() * cells[n])
    });
    let farthest = gaps.fold(0.0, f64::max);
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
fn the_gpu_follows_the_twin_on_any_plane() {
    // 30 steps include two binnings.
    for [nx, ny] in [[1, 1], [2, 5], [19, 13], [43, 26]] {
        let mut simulation = start(PLANE, &[&format!("nx={nx}"), &format!("ny={ny}")]);
        assert_follows_twin::<f64>(&mut simulation, 30, 1e-4);
        assert!(largest(&simulation, "gauss") < 1e-5);
    }
    assert_follows_twin::<f32>(&mut start(PLANE, &[]), 10, 1e-4);
    assert_follows_twin::<f64>(&mut start(PLANE, &["species.electrons.density='1 + sin(k*x)*cos(q*y)'"]), 20, 1e-4);
    assert_repeatable(&scene(PLANE, &[]), 11, 16);
}

/// The plasma starts cold, so it is seldom binned, and a strong field then throws it across many tiles.
#[test]
fn particles_that_outrun_their_tiles_are_deposited_all_the_same() {
    let thrown = r#"
        solver = "pic"
        grid = { size = [4.3, 3.7], cells = [43, 37] }
        pic.initial = { ex = 9, ey = -7, ez = 3 }
        species = [{ density = 0.01, per_cell = 3, loading = "random" }]
        probe = [{ name = "particles", quantity = "particles" }]"#;
    let mut simulation = start(thrown, &[]);
    assert_follows_twin::<f64>(&mut simulation, 90, 1e-4);
    assert_eq!(simulation.probe("particles").unwrap()[90][1], 43.0 * 37.0 * 3.0);
    assert_repeatable(&scene(thrown, &[]), 30, 20);
}

#[test]
fn a_bunch_of_all_the_particles_on_a_plane_overflows_nothing() {
    let bunch = r#"
        solver = "pic"
        grid = { size = [3, 2.2], cells = [30, 22] }
        pic.smoothing = 0
        species = [{ density = 1e-3, per_cell = 100, displacement = ["-x", "-y"], drift = [-0.6, 0.55, -0.55] }]
        probe = [{ name = "rho", quantity = "rho", at = [0, 0] }, { name = "gauss", quantity = "gauss_residual" }]"#;
    let mut simulation = start(bunch, &[]);
    assert_follows_twin::<f64>(&mut simulation, 8, 1e-4);
    assert_close(simulation.probe("rho").unwrap()[0][1], -659e-3, 1e-6);
    assert!(largest(&simulation, "gauss") < 660.0 * 1e-6, "rounding, in a bunch 660 times as dense as the ions");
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
    let mut simulation = start(MIXTURE, &["time.step=0.03"]);
    simulation.advance(9).unwrap();
    let before = state(&mut simulation);
    for change in ["pic.background_b=[0, 3, -1]", "species.ions.mass=1"] {
        simulation.set(change).unwrap();
    }
    assert!(simulation.set("time.step=0.2").is_err());
    assert_eq!(simulation.step(), 9);
    let after = state(&mut simulation);
    assert!(before.0.iter().all(|(name, array)| name.starts_with("_state/audit") || after.0[name] == *array));
    simulation.set("time.step=0.02").unwrap();
    assert_follows_twin::<f64>(&mut simulation, 40, 1e-4);
    assert!(largest(&simulation, "gauss") < 1e-5);
}

#[test]
fn the_adapters_wider_workgroups_change_no_bit() {
    let [narrow, wide] = [crate::testing::gpu(), crate::Gpu::new().unwrap()].map(|gpu| {
        let mut simulation = Simulation::new(&gpu, scene(MIXTURE, &["species.electrons.per_cell=150"])).unwrap();
        simulation.advance(30).unwrap();
        state(&mut simulation)
    });
    assert_same_state(&wide, &narrow);
}
