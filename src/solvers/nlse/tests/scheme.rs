//! The kernel against the CPU twin, and against itself.

use num_complex::Complex;
use num_traits::Float;

use super::super::outputs::fields::Quantity;
use super::super::step::tiles::WITHOUT_TILES;
use super::super::twin::Twin;
use super::*;
use crate::gpu::Encoder;
use crate::testing::{assert_repeatable, assert_same_state, gpu, relative_error, scene, start};

/// No symmetry, ripples down to the grid's scale, and nowhere near zero.
pub fn rough(cells: &[u32], boundary: &str, scheme: &str) -> String {
    let size: Vec<f64> =
        cells.iter().zip([0.4, 0.55, 0.47]).map(|(&cells, spacing)| f64::from(cells) * spacing).collect();
    let [y, z] = [(1, "y"), (2, "z")].map(|(axis, name)| if axis < cells.len() { name } else { "0" });
    format!(
        r#"solver = "nlse"
        grid = {{ size = {size:?}, cells = {cells:?}, boundary = {boundary}, artefact = true }}
        [nlse]
        a = 0.7
        s = -1.3
        scheme = "{scheme}"
        potential = "sin(1.7*x + 0.3) + 0.5*cos(2.3*{y} - x + 1.1*{z})"
        initial = "exp(i*(0.4*x - 0.3*{y} + 0.2*{z})) + 0.15*sin(5.1*x + 1 - 3.7*{z}) + 0.1*i*cos(4.3*{y} + 2*x)""#
    )
}

pub const STEP: &str = "time.step=0.03";

/// As the GPU worked it out. Far from the origin, that is not the f64 formula to the kernel's own accuracy.
fn painted_potential(simulation: &mut Simulation) -> Vec<f32> {
    let field = Quantity::Potential.field(&model(simulation));
    let mut encoder = Encoder::new(&gpu());
    let buffers = simulation.field_buffers(&mut encoder, &field).unwrap();
    let readback = encoder.read(&buffers[2].1, 4 * field.lattice.len());
    encoder.submit();
    readback.take(&gpu()).unwrap()
}

fn twin<T: Float>(simulation: &mut Simulation) -> Twin<T> {
    let model = model(simulation);
    let number = |value: f64| T::from(value).unwrap();
    Twin {
        counts: [0, 1, 2].map(|axis| model.lattice.counts[axis] as usize),
        spacing: [0, 1, 2].map(|axis| number(model.lattice.spacing[axis])),
        edges: [0, 1, 2].map(|axis| model.grid.edges[axis].map(crate::scene::Word::word)),
        a: number(model.a),
        s: number(model.s),
        fourth_order: model.fourth_order,
        potential: painted_potential(simulation).into_iter().map(|value| number(value.into())).collect(),
        psi: model
            .initial
            .wave_values(&model.lattice, 1)
            .unwrap()
            .iter()
            .map(|z| Complex::new(number(z.re), number(z.im)))
            .collect(),
    }
}

fn twin_result<T: Float>(simulation: &mut Simulation) -> Vec<f64> {
    let mut twin = twin::<T>(simulation);
    twin.run(T::from(simulation.setup().plan.time_step).unwrap(), simulation.step());
    twin.psi.iter().flat_map(|z| [z.re, z.im]).map(|part| part.to_f64().unwrap()).collect()
}

fn assert_matches_twin(cells: &[u32], boundary: &str) {
    for scheme in ["2shoc", "cd2"] {
        let mut expected = None;
        for is_staged in [true, false] {
            WITHOUT_TILES.set(is_staged);
            let mut simulation = start(&rough(cells, boundary, scheme), &[STEP]);
            simulation.advance(19).unwrap();
            let measured = numbers(&state(&mut simulation), "psi");
            let expected = expected.get_or_insert_with(|| twin_result::<f64>(&mut simulation));
            assert_eq!(measured.len(), expected.len());
            let worst = measured.iter().zip(expected).map(|(a, b)| (a - *b).abs()).max_by(f64::total_cmp).unwrap();
            assert!(worst < 1e-5, "{cells:?} {boundary} {scheme} {is_staged}: {worst}");
        }
    }
}

#[test]
fn the_painted_potential_is_the_formula() {
    for cells in [&[301][..], &[23, 19], &[9, 7, 11]] {
        let mut simulation = start(&rough(cells, "'msd'", "2shoc"), &[]);
        let model = model(&simulation);
        let expected = model.potential.real_values(&model.lattice, 1, 0.0).unwrap();
        assert!(painted_potential(&mut simulation).iter().zip(expected).all(|(a, b)| (a - b).abs() < 3e-5));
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
    // Tiles keep 32×24 nodes with 2SHOC and 40×32 with CD2.
    for cells in [[2, 2], [3, 50], [33, 25], [34, 26], [41, 33], [42, 34], [71, 5], [103, 79]] {
        for boundary in ["'periodic'", "'msd'", "'zero'"].into_iter().chain(mixed) {
            assert_matches_twin(&cells, boundary);
        }
    }
    assert_matches_twin(&[1, 9], "['periodic', 'msd']");
}

#[test]
fn a_volume_matches_the_twin() {
    let mixed = ["['periodic', 'msd', 'zero']", "[['zero', 'msd'], 'periodic', ['msd', 'zero']]"];
    // A workgroup takes 32×8×16 nodes.
    for cells in [[2, 2, 2], [3, 4, 5], [34, 10, 3], [5, 9, 18], [4, 3, 35]] {
        for boundary in ["'periodic'", "'msd'", "'zero'"].into_iter().chain(mixed) {
            assert_matches_twin(&cells, boundary);
        }
    }
    assert_matches_twin(&[6, 1, 1], "['msd', 'periodic', 'periodic']");
}

#[test]
fn the_kernel_rounds_no_worse_than_the_single_precision_twin() {
    let mut simulation = start(&rough(&[30, 20], "'periodic'", "2shoc"), &[STEP]);
    simulation.advance(200).unwrap();
    let exact = twin_result::<f64>(&mut simulation);
    let error = relative_error(&numbers(&state(&mut simulation), "psi"), &exact);
    assert!(error < 3.0 * relative_error(&twin_result::<f32>(&mut simulation), &exact), "{error}");
}

#[test]
fn grouping_and_resuming_change_no_bit() {
    for scheme in ["2shoc", "cd2"] {
        for boundary in ["'periodic'", "'msd'"] {
            for cells in [&[1931][..], &[13], &[67, 51], &[35, 10, 19]] {
                assert_repeatable(&scene(&rough(cells, boundary, scheme), &[]), 11, 22);
            }
        }
    }
    assert_repeatable(&scene(GROUND_STATE, &["nlse.relax.time=0.1"]), 5, 12);
}

#[test]
fn no_feature_depends_on_grouping_or_resuming() {
    let moving = "nlse.potential='sin(x - 3*t)'";
    for cells in [&[70][..], &[37, 12], &[9, 11, 18]] {
        let frame = format!("nlse.frame_velocity={:?}", vec![0.3; cells.len()]);
        let turning = if cells.len() > 1 { "nlse.rotation=0.1" } else { "nlse.history=0.01" };
        let lossy = [moving, &frame, turning, "nlse.damping=0.05", "nlse.layer_density=1"];
        let toml =
            rough(cells, "'absorbing'", "2shoc") + "\n[[imprint]]\nkind = 'dark_soliton'\n[[obstacle]]\nheight = 't'";
        assert_repeatable(&scene(&toml, &lossy), 5, 8);
        assert_repeatable(&scene(&toml, &["grid.boundary='fixed'"]), 5, 8);
        assert_repeatable(&scene(&toml, &[moving, "nlse.motion='imaginary'", "nlse.relax.time=0.05"]), 5, 8);
    }
}

#[test]
fn live_changes_keep_the_field_and_then_act() {
    for cells in [&[200][..], &[40, 30], &[7, 6, 5]] {
        let terms = ["nlse.a=0.4", "nlse.s=2", "nlse.potential='x/3'", "nlse.potential='x*cos(t)'", "nlse.damping=0.1"];
        for change in terms.into_iter().chain(["nlse.scheme='cd2'", "time.step=0.003"]) {
            let toml = rough(cells, "'msd'", "2shoc");
            let mut changed = start(&toml, &[STEP]);
            let before = psi(&mut changed);
            changed.set(change).unwrap();
            assert_eq!(psi(&mut changed), before);
            let mut fresh = start(&toml, &[STEP, change]);
            [&mut changed, &mut fresh].into_iter().for_each(|simulation| simulation.advance(9).unwrap());
            assert_same_state(&state(&mut changed), &state(&mut fresh));

            let moved = psi(&mut changed);
            changed.set("nlse.s=-0.5").unwrap();
            assert_eq!(changed.step(), 9);
            assert_eq!(psi(&mut changed), moved);
        }
    }
}

#[test]
fn a_snapshot_holds_psi_and_the_edge_ratios() {
    let arrays = state(&mut start(&rough(&[6, 4], "['periodic', 'msd']", "2shoc"), &[]));
    let shapes: Vec<_> = arrays.0.iter().map(|(name, array)| (name.as_str(), &array.shape[..])).collect();
    assert_eq!(shapes[1..], [("_state/edge_ratio_y", &[2, 6][..]), ("psi", &[5, 6]), ("psi_x", &[6]), ("psi_y", &[5])]);
}

#[test]
fn wide_tiles_give_what_narrow_ones_do() {
    use crate::testing::{gpu, numbers, relative_error, scene, state};
    let plane = "solver = 'nlse'
        grid = { size = [400, 340], cells = [800, 680], boundary = ['msd', 'periodic'] }
        nlse = { a = 1, s = -1, initial = '(1 + 0.3*sin(2*x)*cos(pi*y/2)) * exp(i*x)' }";
    let [narrow, wide] = [gpu(), crate::Gpu::new().unwrap()].map(|gpu| {
        let mut simulation = crate::Simulation::new(&gpu, scene(plane, &[])).unwrap();
        simulation.advance(3).unwrap();
        numbers(&state(&mut simulation), "psi")
    });
    assert!(relative_error(&wide, &narrow) < 1e-6);
}
