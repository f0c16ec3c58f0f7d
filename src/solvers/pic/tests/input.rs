//! Bad scenes and damaged snapshots.

use super::{MIXTURE, PLANE};
use crate::Simulation;
use crate::gallery_tests::shaders_of;
use crate::simulation::Setup;
use crate::solvers::Data;
use crate::testing::{gpu, refusal, scene, start};

#[test]
fn bad_values_are_refused_by_key() {
    for (assignment, key, cause) in [
        ("species.beam.drift=[0.8, 0.6, 0.1]", "species.beam.drift", "slower than light"),
        ("species.beam.drift=[1, 0, 0]", "species.beam.drift", "slower than light"),
        ("species.ions.mass=0", "species.ions.mass", "must be"),
        ("species.ions.thermal=-1", "species.ions.thermal", "must be"),
        ("species.ions.kick=['sqrt(x)', 0, 0]", "species.ions.kick", "finite real"),
        ("species.ions.displacement=['1/(x - x)']", "species.ions.displacement", "finite real"),
        ("species.ions.name='a/b'", ".name", "letters"),
        ("pic.initial.ey='log(x)'", "pic.initial.ey", "finite real"),
        ("pic.initial.ex='x'", "pic.initial.ex", "Gauss"),
        ("pic.initial.bx='x'", "pic.initial.bx", "uniform"),
        ("species.ions.density='x'", "species.ions.density", "0 or more"),
        ("species.ions.temperature=1", "species.ions.temperature", "cannot go with"),
        ("pic.moving_window.speed=1", "pic.moving_window", "open"),
        ("laser=[{ amplitude = 1, wavelength = 1 }]", ".side", "open"),
        ("phase_space.up='y'", "phase_space.up", "two axes"),
        ("phase_space.species=['ion']", "phase_space.species", "ions"),
        ("time.step=0.1", "time.step", "stability limit"),
        ("cells=65537", "grid.cells", "[65536] would fit"),
        ("species.ions.per_cell=1e9", "species.ions.per_cell", "226719 would fit"),
    ] {
        let message = refusal(MIXTURE, &[assignment]);
        assert!(message.contains(&format!("{key}: ")) && message.contains(cause), "{assignment}: {message}");
    }
}

#[test]
fn bad_planes_are_refused_by_key() {
    for (assignments, expected) in [
        (&["pic.initial.bx='sin(k*x)'"][..], "pic.initial.bx: gives the magnetic field a divergence"),
        (&["nx=60000", "ny=60000"], "grid.cells: needs a buffer"),
        (&["time.step=0.08"], "time.step: "),
        (&["grid.boundary='open'", "laser=[{ amplitude = 1, wavelength = 0.3 }]"], "The light of laser"),
        (&["history.duration=9", "curve=[{ name = 'a', relation = 'omga - k' }]"], "curve.a.relation: unknown name"),
    ] {
        let message = refusal(PLANE, assignments);
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn damaged_snapshots_are_refused_by_array() {
    let mut simulation = start(MIXTURE, &[]);
    for name in ["ey", "_state/background_charge", "_state/ions_position", "ions_momentum", "ions_id"] {
        for damage in 0..3 {
            let mut snapshot = simulation.snapshot().unwrap();
            let array = snapshot.arrays.0.get_mut(name).unwrap();
            match (damage, &mut array.data) {
                (0, Data::F32(values)) => values[3] = f32::NAN,
                (0, Data::U32(values)) => values[3] = u32::MAX,
                (1, _) => array.shape[0] -= 1,
                _ => drop(snapshot.arrays.0.remove(name)),
            }
            let error = Simulation::resume(&gpu(), &snapshot).err().expect(name);
            assert!(error.is_bad_input() && error.to_string().contains(name), "{error}");
        }
    }
}

#[test]
fn every_shader_is_valid_within_the_default_limits() {
    let everything = [
        "grid.boundary='open'",
        "pic.smoothing=1",
        "pic.moving_window.speed=1",
        "laser=[{ amplitude = 1, wavelength = 1 }]",
    ];
    for (toml, assignments) in [(MIXTURE, &["cells=300"][..]), (MIXTURE, &everything), (PLANE, &everything)] {
        let setup = Setup::without_adapter(scene(toml, &[assignments, &["history.duration=9"]].concat())).unwrap();
        let shaders: std::collections::HashSet<_> = shaders_of(&setup).into_iter().collect();
        shaders.iter().for_each(|shader| shader.validate().unwrap_or_else(|error| panic!("{error}")));
    }
}

#[test]
fn a_wave_that_cannot_be_launched_is_refused_as_it_is_for_light() {
    let toml = "solver = 'pic'
        grid = { size = [8, 8], cells = [96, 96], boundary = 'pml' }
        species = [{ name = 'e', density = 0.01, thermal = 0.05, per_cell = 1 }]
        source = [{ kind = 'plane_wave', center = [-2.5, -2], direction = [4, 3] }]";
    assert!(refusal(toml, &[]).contains("of the box in shadow"));
    assert!(refusal(toml, &["grid.boundary=[pml, periodic]"]).contains("These angles fit"));
    assert!(refusal(toml, &["source.1.kind=gaussian_beam", "source.1.waist=0.3"]).contains("focused too tightly"));
}
