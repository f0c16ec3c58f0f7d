//! The eigensolver, and states that are made of its levels.

use std::f64::consts::PI;

use glam::DVec3;
use num_complex::Complex64;

use super::super::twin::spinor::Spinor;
use super::{boxed, largest_error, spinor, total};
use crate::Simulation;
use crate::testing::{assert_close, assert_repeatable, gpu, numbers, refusal, scene, start, state};

fn levels(simulation: &mut Simulation) -> Vec<f64> {
    numbers(&state(simulation), "eigen_energy")
}

#[track_caller]
fn assert_levels(simulation: &mut Simulation, expected: impl IntoIterator<Item = f64>, tolerance: f64) {
    let found = levels(simulation);
    let expected: Vec<f64> = expected.into_iter().take(found.len()).collect();
    assert_eq!(found.len(), expected.len());
    let worst = found.iter().zip(&expected).map(|(a, b)| (a / b - 1.0).abs()).max_by(f64::total_cmp).unwrap();
    println!("{} levels, at most {worst:.1e} off", found.len());
    assert!(worst < tolerance, "{found:?} against {expected:?}");
}

const OSCILLATOR: &str = "solver = 'nlse'
    variables = { w = 1 }
    grid = { size = [14], cells = [141] }
    nlse = { potential = 'w^2*x^2/2', eigenstates = 6 }";

#[test]
fn the_oscillator_has_64_even_rungs_on_the_cells_that_are_chosen() {
    let toml = "solver = 'nlse'\ngrid.size = [28]\nnlse.eigenstates = 64\nlandscape = [{ kind = 'harmonic', center = [0.13] }]";
    let mut simulation = Simulation::new(&gpu(), scene(toml, &[])).unwrap();
    assert_levels(&mut simulation, (0..).map(|n| f64::from(n) + 0.5), 2e-3);
    assert!(largest_error(&mut simulation, "exp(-(x - 0.13)^2/2)/pi^0.25") < 1e-4);
}

#[test]
fn degenerate_levels_are_all_found_and_orthonormal() {
    let toml = "solver = 'nlse'
        grid = { size = [9.4, 10], cells = [45, 45] }
        nlse = { potential = '(x^2 + y^2)/2', eigenstates = 10 }";
    let mut simulation = start(toml, &[]);
    assert_levels(&mut simulation, (1..).flat_map(|n| vec![f64::from(n); n as usize]), 2e-3);
    let values = numbers(&state(&mut simulation), "eigen_psi");
    let states: Vec<&[f64]> = values.chunks(values.len() / 10).collect();
    for (i, j) in itertools::iproduct!(0..10, 0..10) {
        let overlap: f64 = states[i].iter().zip(states[j]).map(|(a, b)| a * b).sum();
        assert_close(overlap * 9.4 * 10.0 / 2025.0, f64::from(i == j), 1e-5);
    }
}

#[test]
fn two_coupled_components_in_a_field_have_the_levels_of_the_whole_matrix() {
    let changes = ["nlse.eigenstates=12", "nlse.vector_potential=['0.3', '0.4*x']"];
    let mut simulation = start(&spinor::pair(&[9, 7], "['zero', 'periodic']"), &changes);
    let twin = Spinor { vector_potential: |at| DVec3::new(0.3, 0.4 * at.x, 0.0), ..spinor::twin(&simulation) };
    for (found, expected) in levels(&mut simulation).into_iter().zip(twin.levels()) {
        assert_close(found, expected, 2e-6);
    }
}

#[test]
fn a_turning_trap_splits_its_levels_by_their_angular_momentum() {
    let toml = "solver = 'nlse'
        grid = { size = [8.4, 8.4], cells = [37, 39] }
        nlse = { potential = '(x^2 + y^2)/2', rotation = 0.3, eigenstates = 4 }
        level = [{ number = 2 }]";
    let mut simulation = start(toml, &[]);
    assert_levels(&mut simulation, [1.0, 1.7, 2.3, 2.4], 2e-3);
    assert_close(total(&mut simulation, "angular_momentum"), 1.0, 2e-3);
}

#[test]
fn a_coulomb_centre_between_nodes_has_its_levels() {
    let toml = "solver = 'nlse'
        grid = { size = [11, 11, 11], cells = [37, 37, 37] }
        nlse.eigenstates = 1
        landscape = [{ kind = 'coulomb', center = [0.07, -0.05, 0.11] }]";
    assert_levels(&mut start(toml, &[]), [-0.5], 2e-3);
}

#[test]
fn a_drawn_well_and_a_painted_one_have_the_levels_of_a_square_well() {
    let drawn = "landscape=[{ kind = 'curve', center = [0.013], points = [[-1, -9], [1, -9]] }]";
    for well in [drawn, "wall=[{ shape = 'box', center = [0.013], size = [2], height = -9 }]"] {
        let mut simulation = start(OSCILLATOR, &["w=0", "grid.cells=[701]", "nlse.eigenstates=4", well]);
        assert_eq!(total(&mut simulation, "bound_states"), 3.0);
        for (level, energy) in levels(&mut simulation).into_iter().enumerate().take(3) {
            let k = (2.0 * (energy + 9.0)).sqrt();
            assert_close(2.0 * k + 2.0 * (k / 18_f64.sqrt()).asin(), PI * (level + 1) as f64, 2e-3);
        }
    }
}

#[test]
fn bands_obey_kronig_and_penney() {
    let toml = "solver = 'nlse'
        grid = { size = [3], cells = [135], boundary = 'periodic' }
        nlse = { potential = '4*(abs(x - 0.1) < 0.5)', eigenstates = 3, bloch = [0.3] }
        level = [{ number = 2 }]";
    let cosine = |energy: f64| {
        let [k, q] = [energy, energy - 4.0].map(|kinetic| Complex64::from(2.0 * kinetic).sqrt());
        ((2.0 * k).cos() * q.cos() - (k * k + q * q) / (2.0 * k * q) * (2.0 * k).sin() * q.sin()).re
    };
    let mut simulation = start(toml, &[]);
    let arrays = state(&mut simulation);
    let path = numbers(&arrays, "band_k").into_iter().chain([0.3]);
    let energies = [numbers(&arrays, "band_energy"), numbers(&arrays, "eigen_energy")].concat();
    for (k, energies) in path.zip(energies.chunks(3)) {
        for energy in energies {
            let [below, above] = [0.999, 1.001].map(|factor| cosine(factor * energy) - (3.0 * k).cos());
            assert!(below * above < 0.0, "{energy} at {k}");
        }
    }
    // The running state has the same twist, and so stays what it is.
    simulation.advance(200).unwrap();
    assert_close(total(&mut simulation, "share_2"), 1.0, 1e-4);
    assert_close(total(&mut simulation, "energy"), energies[energies.len() - 2], 1e-4);
}

#[test]
fn a_mixture_has_its_amplitudes_and_phases_and_resumes() {
    let mixture = "level=[{ number = 1, amplitude = 3 }, { number = 2, amplitude = 4, phase = 60 }]";
    let mut simulation = start(OSCILLATOR, &[mixture, "time.end=1"]);
    simulation.run_to_end().unwrap();
    let exact = "(0.6*exp(-0.5*i*t) - 0.8*sqrt(2)*x*exp(i*pi/3 - 1.5*i*t))*exp(-x^2/2)/pi^0.25";
    assert!(largest_error(&mut simulation, exact) < 2e-4);
    assert_close(total(&mut simulation, "share_2"), 0.64, 1e-5);
    assert_close(simulation.monitor("shares").unwrap()[0][1], 0.36, 1e-5);
    assert_repeatable(&scene(OSCILLATOR, &[mixture]), 7, 9);
}

#[test]
fn the_state_follows_a_slider_unless_it_is_kept() {
    // The overlap of two oscillators' ground states, squared.
    for (keeps, share) in [(false, 1.0), (true, 2.0 * 2_f64.sqrt() / 3.0)] {
        let mut simulation = start(OSCILLATOR, &[&format!("nlse.keep_state={keeps}")]);
        simulation.advance(5).unwrap();
        simulation.set("w=2").unwrap();
        assert_eq!(simulation.step(), 5);
        assert_levels(&mut simulation, (0..).map(|n| 2.0 * f64::from(n) + 1.0), 2e-3);
        assert_close(total(&mut simulation, "share_1"), share, 1e-4);
    }
}

#[test]
fn a_warm_start_finds_a_well_where_the_old_states_are_nothing() {
    let wells = "nlse.potential=min(8*(x + 4.5)^2, 8*(x - 4.5)^2 + w)";
    let mut simulation = start(OSCILLATOR, &[wells, "w=200", "nlse.eigenstates=2", "grid.cells=[281]"]);
    assert_levels(&mut simulation, [2.0, 6.0], 2e-3);
    simulation.set("w=1").unwrap();
    assert_levels(&mut simulation, [2.0, 3.0], 2e-3);
}

#[test]
fn too_many_levels_are_refused_with_a_number_that_fits() {
    for count in [50, 100_000] {
        let asked = scene(OSCILLATOR, &["w=0", &format!("nlse.eigenstates={count}")]);
        let message = Simulation::new(&gpu(), asked).err().unwrap().to_string();
        let fitting =
            message.split("the grid resolves ").nth(1).and_then(|rest| rest.split(' ').next()).expect(&message);
        let mut simulation = start(OSCILLATOR, &["w=0", &format!("nlse.eigenstates={fitting}")]);
        assert!(levels(&mut simulation).len() >= 20, "{message}");
        assert_levels(&mut simulation, (1..).map(|n| 0.5 * (f64::from(n) * PI / 14.0).powi(2)), 2e-3);
    }
    let large = "solver = 'nlse'\ngrid = { size = [9, 9], cells = [1200, 1200] }\nnlse.eigenstates = 40";
    assert!(refusal(large, &[]).contains("memory holds 11 on this grid"));
    let mut simulation = start(OSCILLATOR, &[]);
    assert!(simulation.set("nlse.eigenstates=55").is_err());
    assert_eq!(levels(&mut simulation).len(), 6);
}

#[test]
fn levels_that_mean_nothing_are_refused() {
    for (change, cause) in [
        ("level=[{ number = 7 }]", "is above nlse.eigenstates, which is 6"),
        ("level=[{ number = 2 }, { number = 2, phase = 180 }]", "add up to nothing"),
        ("nlse.bloch=[0.2]", "must be 0 along x"),
        ("landscape=[{ kind = 'curve', points = [[1, 0], [0, 1]] }]", "from left to right"),
    ] {
        assert!(refusal(OSCILLATOR, &[change]).contains(cause), "{change}");
    }
}

#[test]
fn a_potential_may_be_as_tall_as_it_likes_where_no_state_reaches() {
    let morse = ["grid.size=[24]", "grid.cells=[301]", "nlse.potential='10*(1 - exp(-x))^2'", "nlse.eigenstates=3"];
    let rung = |n: i32| 20_f64.sqrt() * (f64::from(n) + 0.5) - 0.5 * (f64::from(n) + 0.5).powi(2);
    assert_levels(&mut start(OSCILLATOR, &morse), (0..).map(rung), 2e-4);
    let walled = |height: &str| {
        let potential = format!("nlse.potential='{height}*max(0, abs(x) - 2)'");
        start(OSCILLATOR, &[&potential, "nlse.eigenstates=3", "grid.artefact=true"])
    };
    let mut tallest = walled("1e12");
    assert_levels(&mut walled("1e8"), levels(&mut tallest), 1e-5);
    assert_close(total(&mut tallest, "energy") / levels(&mut tallest)[0], 1.0, 1e-3);
}

#[test]
fn measuring_the_energy_cannot_split_a_degenerate_level() {
    let toml = "solver = 'nlse'
        grid = { size = [10, 10], cells = [40, 40] }
        nlse = { potential = '(x^2 + y^2)/2', eigenstates = 2 }
        measurement = [{ name = 'm', observable = 'energy' }]";
    let refused = Simulation::new(&gpu(), scene(toml, &[])).err().unwrap().to_string();
    assert!(refused.ends_with("ask for 1 or 3"), "{refused}");
}

#[test]
fn levels_that_a_singular_potential_would_shift_are_refused() {
    let started = |axes, cells, potential: &str| {
        let toml = boxed(axes, "12", cells, "zero", &format!("eigenstates = 1\npotential = '{potential}'"));
        Simulation::new(&gpu(), scene(&toml, &[]))
    };
    let message = started(2, 61, "-0.5/hypot(x, y)").err().unwrap().to_string();
    assert!(message.contains("nlse.potential") && message.contains("coulomb"), "{message}");
    // The radial equation has its singularity on the wall, where ψ is zero.
    assert_close(total(&mut started(1, 600, "-1/(x + 6.000001)").unwrap(), "level_1"), -0.5, 1e-3);
    assert!(started(1, 121, "-sin(x - 0.01)/(x - 0.01)").is_ok());
}
