//! Bad scenes and damaged snapshots.

use super::MIXTURE;
use crate::Simulation;
use crate::ops::{Reading, Weight};
use crate::solvers::Data;
use crate::testing::{gpu, refusal, start};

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
        ("time.step=0.1", "time.step", "stability limit"),
        ("cells=65537", "grid.cells", "[65536] would fit"),
        ("species.ions.per_cell=1e9", "species.ions.per_cell", "226719 would fit"),
    ] {
        let message = refusal(MIXTURE, &[assignment]);
        assert!(message.contains(&format!("{key}: ")) && message.contains(cause), "{assignment}: {message}");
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
    for cells in ["cells=37", "cells=300"] {
        let simulation = start(MIXTURE, &[cells]);
        let plan = &simulation.setup().plan;
        let layers = plan.views.iter().flat_map(|view| &view.panels).flat_map(|panel| &panel.layers);
        let fields = layers
            .map(|layer| &layer.field)
            .chain(&plan.fields)
            .chain(plan.totals.iter().flat_map(|total| &total.fields));
        let readers = fields.map(|field| Reading::Summary(Weight::Plain).shader(field));
        readers.chain(plan.shaders.iter().cloned()).for_each(|shader| shader.validate().unwrap());
    }
}
