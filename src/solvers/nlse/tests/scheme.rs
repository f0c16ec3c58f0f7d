//! The kernel against the CPU twin, and against itself.

use num_complex::Complex;
use num_traits::Float;

use super::super::twin::Twin;
use super::*;
use crate::testing::{assert_repeatable, assert_same_state, relative_error, scene, start};

/// No symmetry, ripples down to the grid's scale, and nowhere near zero.
fn rough(cells: &[u32], boundary: &str, scheme: &str) -> String {
    let size: Vec<f64> = cells.iter().zip([0.4, 0.55]).map(|(&cells, spacing)| f64::from(cells) * spacing).collect();
    let y = if cells.len() == 2 { "y" } else { "0" };
    format!(
        r#"solver = "nlse"
        grid = {{ size = {size:?}, cells = {cells:?}, boundary = {boundary} }}
        [nlse]
        a = 0.7
        s = -1.3
        scheme = "{scheme}"
        potential = "sin(1.7*x + 0.3) + 0.5*cos(2.3*{y} - x)"
        initial = "exp(i*(0.4*x - 0.3*{y})) + 0.15*sin(5.1*x + 1) + 0.1*i*cos(4.3*{y} + 2*x)""#
    )
}

fn twin<T: Float>(model: &Model) -> Twin<T> {
    let number = |value: f64| T::from(value).unwrap();
    Twin {
        counts: [0, 1].map(|axis| model.lattice.counts[axis] as usize),
        spacing: [0, 1].map(|axis| number(model.lattice.spacing[axis])),
        edges: [0, 1].map(|axis| model.grid.edges[axis]),
        a: number(model.a),
        s: number(model.s),
        fourth_order: model.fourth_order,
        potential: model.potential_values(1).unwrap().into_iter().map(|value| number(value.into())).collect(),
        psi: model.initial_values(1).unwrap().iter().map(|z| Complex::new(number(z.re), number(z.im))).collect(),
    }
}

fn twin_result<T: Float>(simulation: &Simulation) -> Vec<f64> {
    let mut twin = twin::<T>(&model(simulation));
    twin.run(T::from(simulation.setup().plan.time_step).unwrap(), simulation.step());
    twin.psi.iter().flat_map(|z| [z.re, z.im]).map(|part| part.to_f64().unwrap()).collect()
}

fn assert_matches_twin(cells: &[u32], boundary: &str) {
    for scheme in ["2shoc", "cd2"] {
        let mut simulation = start(&rough(cells, boundary, scheme), &[]);
        simulation.advance(19).unwrap();
        let (measured, expected) = (numbers(&state(&mut simulation), "psi"), twin_result::<f64>(&simulation));
        assert_eq!(measured.len(), expected.len());
        let worst = measured.iter().zip(&expected).map(|(a, b)| (a - b).abs()).max_by(f64::total_cmp).unwrap();
        assert!(worst < 1e-5, "{cells:?} {boundary} {scheme}: {worst}");
    }
}

#[test]
fn a_line_matches_the_twin() {
    // Tiles keep 896 nodes with 2SHOC and 960 with CD2.
    for cells in [2, 3, 7, 896, 897, 898, 961, 962, 1795] {
        for boundary in ["'periodic'", "'msd'", "'zero'", "[['msd', 'zero']]"] {
            assert_matches_twin(&[cells], boundary);
        }
    }
    assert_matches_twin(&[1], "'periodic'");
}

#[test]
fn a_plane_matches_the_twin() {
    let mixed = ["['periodic', 'msd']", "['msd', 'periodic']", "[['zero', 'msd'], ['msd', 'zero']]"];
    // Tiles keep 32×26 nodes with 2SHOC and 40×34 with CD2.
    for cells in [[2, 2], [3, 50], [33, 27], [34, 28], [41, 35], [42, 36], [71, 5], [103, 79]] {
        for boundary in ["'periodic'", "'msd'", "'zero'"].into_iter().chain(mixed) {
            assert_matches_twin(&cells, boundary);
        }
    }
    assert_matches_twin(&[1, 9], "['periodic', 'msd']");
}

#[test]
fn the_kernel_rounds_no_worse_than_the_single_precision_twin() {
    let mut simulation = start(&rough(&[30, 20], "'periodic'", "2shoc"), &[]);
    simulation.advance(200).unwrap();
    let exact = twin_result::<f64>(&simulation);
    let error = relative_error(&numbers(&state(&mut simulation), "psi"), &exact);
    assert!(error < 3.0 * relative_error(&twin_result::<f32>(&simulation), &exact), "{error}");
}

#[test]
fn grouping_and_resuming_change_no_bit() {
    for scheme in ["2shoc", "cd2"] {
        for boundary in ["'periodic'", "'msd'"] {
            for cells in [&[1931][..], &[13], &[67, 51]] {
                assert_repeatable(&scene(&rough(cells, boundary, scheme), &[]), 11, 22);
            }
        }
    }
    assert_repeatable(&scene(GROUND_STATE, &["nlse.relax.time=0.1"]), 5, 12);
}

#[test]
fn live_changes_keep_the_field_and_then_act() {
    for cells in [&[200][..], &[40, 30]] {
        for change in ["nlse.a=0.4", "nlse.s=2", "nlse.potential='x/3'", "nlse.scheme='cd2'", "time.step=0.003"] {
            let toml = rough(cells, "'msd'", "2shoc");
            let mut changed = start(&toml, &[]);
            let before = state(&mut changed);
            changed.set(change).unwrap();
            assert_same_state(&state(&mut changed), &before);
            let mut fresh = start(&toml, &[change]);
            [&mut changed, &mut fresh].into_iter().for_each(|simulation| simulation.advance(9).unwrap());
            assert_same_state(&state(&mut changed), &state(&mut fresh));

            let moved = state(&mut changed);
            changed.set("nlse.s=-0.5").unwrap();
            assert_eq!(changed.step(), 9);
            assert_same_state(&state(&mut changed), &moved);
        }
    }
}

#[test]
fn a_snapshot_holds_psi_and_the_edge_ratios() {
    let arrays = state(&mut start(&rough(&[6, 4], "['periodic', 'msd']", "2shoc"), &[]));
    let shapes: Vec<_> = arrays.0.iter().map(|(name, array)| (name.as_str(), &array.shape[..])).collect();
    assert_eq!(shapes, [("_state/edge_ratio_y", &[2, 6][..]), ("psi", &[5, 6]), ("psi_x", &[6]), ("psi_y", &[5])]);
}
