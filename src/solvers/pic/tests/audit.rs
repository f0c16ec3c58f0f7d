//! Grids that are refused, and runs that stop themselves.

use super::{MIXTURE, PLANE};
use crate::Simulation;
use crate::solvers::Data;
use crate::testing::{assert_measures, gpu, largest, refusal, scene, start};

const LASER: &str = "solver = 'pic'
    grid = { size = [4], boundary = 'open' }
    time = { end = 14 }
    laser = [{ name = 'a', amplitude = 0.1, wavelength = 1 }]
    probe = [{ name = 'e', quantity = 'ey', at = [0] }]
    measure = [{ name = 'm', probe = 'e', fit = 'amplitude', window = [9, 14], theory = '0.2*pi', tolerance = 0.01 }]";
const CORE: &str = "solver = 'pic'
    grid = { size = [6.4], cells = [32] }
    time = { end = 1500, sample_every = 1000 }
    species = [
        { name = 'core', thermal = 0.01, per_cell = 16, loading = 'random' },
        { name = 'hot', density = 0.05, thermal = 0.35, per_cell = 16 },
    ]";

#[test]
fn a_laser_has_its_amplitude_on_the_coarsest_grid_allowed_and_on_the_chosen_one() {
    assert_measures(&mut Simulation::new(&gpu(), scene(LASER, &["grid.cells=[32]"])).unwrap());
    assert_measures(&mut Simulation::new(&gpu(), scene(LASER, &[])).unwrap());
}

#[test]
fn each_length_that_the_grid_misses_is_named() {
    let plane = "grid={ size = [4, 12], cells = [64, 48], boundary = 'open' }";
    let streams = "species=[{ drift = [0.01, 0, 0] }, { drift = [-0.01, 0, 0] }]";
    for (toml, assignments, cause) in [
        (LASER, &["grid.cells=[16]"][..], "light of laser.a"),
        (LASER, &[plane, "grid.cells=[64, 8]", "laser.a.waist=2"], "waist of laser.a"),
        (LASER, &[plane, "laser.a.waist=0.3", "grid.cells=[64, 192]"], "too tight"),
        (LASER, &[plane, "laser.a.waist=1.5", "laser.a.focus=[40, 0]"], "cut off"),
        (LASER, &["grid.cells=[32]", "species=[{ density = 1e4 }]"], "skin depth"),
        (CORE, &[], "Debye length of core"),
        (CORE, &["species=[]", "pic.initial.ez='sin(10*x)'"], "waves of pic.initial.ez"),
        (CORE, &[streams], "streams"),
        (CORE, &["species=[{}]", "history.duration=1e5"], "false frequencies"),
    ] {
        let message = refusal(toml, &[assignments, &["probe=[]", "measure=[]"]].concat());
        assert!(message.contains(cause), "{message}");
    }
}

fn stop(toml: &str, assignments: &[&str]) -> String {
    let error = start(toml, assignments).run_to_end().expect_err("the run went on");
    assert!(!error.is_bad_input(), "{error}");
    error.to_string()
}

#[test]
fn grid_heating_stops_a_run_unless_it_is_meant() {
    let beam = [
        "species=[{ per_cell = 16, drift = [0.03, 0, 0], loading = 'random' }]",
        "pic.background_current=[0.03, 0, 0]",
    ];
    for assignments in [&beam[..], &["species.core.thermal=0"]] {
        let message = stop(CORE, assignments);
        assert!(message.contains("Grid heating"), "{message}");
    }
    start(CORE, &[beam[0], beam[1], "grid.artefact=true", "time.end=150"]).run_to_end().unwrap();
}

const DRIFT: &str = "solver = 'pic'
    grid = { size = [4, 4], cells = [16, 16] }
    time = { end = 100, sample_every = 20 }
    species = [
        { temperature = 0.01, drift = [0.98, 0, 0], per_cell = 8, density = 0.5, loading = 'random' },
        { charge = 1, temperature = 0.01, drift = [0.98, 0, 0], per_cell = 8, density = 0.5, loading = 'random' },
    ]
    probe = [{ name = 'field', quantity = 'magnetic_energy' }, { name = 'total', quantity = 'energy' }]";

#[test]
fn a_fast_drift_grows_nothing_by_default_and_is_stopped_otherwise() {
    let mut simulation = start(DRIFT, &[]);
    simulation.run_to_end().unwrap();
    let share = largest(&simulation, "field") / largest(&simulation, "total");
    assert!(share < 1e-3, "{share}");
    let oblong = ["grid={ size = [8, 8], cells = [32, 80] }", "species.1.per_cell=1", "species.2.per_cell=1"];
    for assignments in [&["pic.smoothing=0", "time.step=0.1"][..], &[&oblong[..], &["time.end=200"]].concat()] {
        let message = stop(DRIFT, assignments);
        assert!(message.contains("Cherenkov"), "{message}");
    }
}

#[test]
fn a_field_that_does_not_belong_to_the_charge_stops_a_run() {
    let mut snapshot = start(MIXTURE, &[]).snapshot().unwrap();
    let Data::F32(field) = &mut snapshot.arrays.0.get_mut("ex").unwrap().data else { panic!("not f32") };
    field[5] += 0.1;
    let error = Simulation::resume(&gpu(), &snapshot).unwrap().advance(1).unwrap_err();
    assert!(error.to_string().contains("Gauss's law"), "{error}");
}

/// The audit's own balance, which the ledger holds from its first reading, against the same at a later one.
#[test]
fn the_energy_that_edges_lasers_currents_and_windows_supply_is_accounted_for() {
    let driven = [
        "grid.boundary='open'",
        "laser=[{ amplitude = 0.3, wavelength = 1, polarization = 'circular' }]",
        "pic.background_current=[0.05, 0.1, -0.1]",
    ];
    let window = "pic.moving_window={ speed = 0.5, start = 3 }";
    let vacuum = "species=[]";
    for (toml, more, tolerance) in [
        (MIXTURE, &[vacuum, window][..], 1e-4),
        (PLANE, &[vacuum, window], 1e-4),
        (MIXTURE, &[window], 0.02),
        (PLANE, &[], 0.02),
    ] {
        let mut simulation = start(toml, &[&driven, more].concat());
        let mut balance = |steps| {
            simulation.advance(steps).unwrap();
            // A live change starts the books again.
            simulation.set(&format!("time.step={}", 0.04 + 1e-9 * steps as f64)).unwrap();
            simulation.advance(1).unwrap();
            let arrays = crate::testing::state(&mut simulation);
            ["first_balance", "most_energy"]
                .map(|name| crate::testing::numbers(&arrays, &format!("_state/audit_latest/{name}"))[0])
        };
        let [before, first] = balance(0);
        let [after, last] = balance(200);
        println!("{more:?}: the balance goes from {before} to {after}, and the energy from {first} to {last}");
        assert!((after - before).abs() < tolerance * first.max(last) && (last - first).abs() > 0.1 * first);
    }
}

/// The step shortens for what the window is about to load, and with it the energy that the light conserves changes.
#[test]
fn a_change_of_step_is_not_taken_for_heating() {
    let light = "solver = 'pic'
        grid = { size = [16], cells = [64], boundary = 'open' }
        pic = { moving_window = { speed = 1 }, initial = { ey = '0.01*exp(-x^2)', bz = '0.01*exp(-x^2)' } }
        species = [{ per_cell = 1, density = '2*(x > 30)' }]";
    let mut simulation = start(light, &[]);
    simulation.advance(16).unwrap();
    assert!(simulation.time_step() < 0.5 * simulation.setup().plan.time_step);
}

#[test]
fn a_tight_beam_has_its_amplitude() {
    let beam =
        ["grid={ size = [3, 8], cells = [60, 96], boundary = 'open' }", "laser.a.waist=0.65", "probe.e.at=[0, 0]"];
    for polarization in ["y", "z"] {
        let along = [format!("laser.a.polarization='{polarization}'"), format!("probe.e.quantity='e{polarization}'")];
        assert_measures(&mut start(LASER, &[&beam[..], &[&along[0], &along[1], "measure.m.tolerance=0.03"]].concat()));
    }
}
