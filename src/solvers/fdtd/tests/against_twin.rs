//! The GPU against the f64 twin, on grids that do not divide into tiles.

use std::f64::consts::TAU;

use super::super::twin::{Edge, Medium, Optical, Point, Twin};
use crate::testing::{numbers, relative_error, start, state};

const SPACING: [f64; 3] = [0.1, 0.125, 0.11];
const DT: f64 = 0.05;
const STEPS: u64 = 43;
const NAMES: [&str; 3] = ["x", "y", "z"];

fn vacuum(_: Point) -> Medium {
    Medium { epsilon: 1.0, mu: 1.0, sigma: 0.0, plasma_frequency: 0.0, collision_rate: 0.0 }
}

const GRADED: &str = "object = [{ shape = 'box', size = 1000, epsilon = '3 + 0.1*x*y', mu = '1.5 + 0.1*y', \
    conductivity = '0.2*x^2', plasma_frequency = '2 + 0.2*x', collision_rate = 0.3 }]";

/// A cell on a periodic edge lies half at either end of the box, so each coordinate has two values there.
fn graded(point: Point, size: Point, spacing: Point, edges: [Edge; 3]) -> Medium {
    let [xs, ys] = [0, 1].map(|axis| match edges[axis] == Edge::Periodic && point[axis] < -0.5 * size[axis] + 1e-9 {
        true => [-1.0, 1.0].map(|side| side * (0.5 * size[axis] - 0.25 * spacing[axis])),
        false => [point[axis]; 2],
    });
    let mean = |value: fn(f64, f64) -> f64| xs.iter().flat_map(|&x| ys.map(|y| 0.25 * value(x, y))).sum::<f64>();
    Medium {
        epsilon: mean(|x, y| 3.0 + 0.1 * x * y),
        mu: mean(|_, y| 1.5 + 0.1 * y),
        sigma: mean(|x, _| 0.2 * x * x),
        plasma_frequency: mean(|x, _| (2.0 + 0.2 * x).powi(2)).sqrt(),
        collision_rate: 0.3,
    }
}

/// An object that fills the box, as the scene has it and as the twin does.
fn optical(crystal: Option<[f64; 3]>, poles: &[[f64; 3]], [kerr, chi2]: [f64; 2]) -> (String, Optical) {
    let axis = crystal.unwrap_or([0.0; 3]);
    let square = axis.iter().map(|part| part * part).sum::<f64>().max(1e-9);
    let inverse = |a: usize, b: usize| f64::from(a == b) / 2.0 + (1.0 / 3.5 - 1.0 / 2.0) * axis[a] * axis[b] / square;
    let listed: Vec<_> =
        poles.iter().map(|[f, s, d]| format!("{{ frequency = {f}, strength = {s}, damping = {d} }}")).collect();
    let mut keys = format!("epsilon = 2, poles = [{}]", listed.join(", "));
    keys.extend(crystal.map(|axis| format!(", crystal = {{ epsilon = 3.5, axis = {axis:?} }}")));
    keys.extend((kerr != 0.0).then(|| format!(", kerr = {kerr}, chi2 = {chi2}")));
    let poles = poles.iter().map(|[f, s, d]| [TAU * f, *s, TAU * d]).collect();
    let inverse_epsilon = [0, 1, 2].map(|a| [0, 1, 2].map(|b| inverse(a, b)));
    (format!("object = [{{ shape = 'box', size = 1000, {keys} }}]"), Optical { inverse_epsilon, poles, kerr, chi2 })
}

fn compare<T: num_traits::Float>(cells: &[usize], edges: &[Edge], polarization: &str, is_graded: bool) -> f64 {
    compare_in::<T>(cells, edges, polarization, is_graded, None)
}

/// Runs both from a rough H, with a point current on a node, and returns the error of the GPU's fields.
fn compare_in<T: num_traits::Float>(
    cells: &[usize],
    edges: &[Edge],
    polarization: &str,
    is_graded: bool,
    optical: Option<(String, Optical)>,
) -> f64 {
    let axes = cells.len();
    let (driven, seeded): (usize, &[usize]) = match (axes, polarization) {
        (2, "tm") => (2, &[0, 1]),
        (2, "te") => (1, &[2]),
        _ => (0, &[0, 1, 2]),
    };
    let all_cells = [0, 1, 2].map(|axis| cells.get(axis).copied().unwrap_or(1));
    let spacing = [0, 1, 2].map(|axis| if axis < axes { SPACING[axis] } else { 1.0 });
    let all_edges = [0, 1, 2].map(|axis| edges.get(axis).copied().unwrap_or(Edge::Periodic));
    let sides = [0, 1, 2].map(|axis| all_cells[axis] as f64 * spacing[axis]);
    let medium = move |point| if is_graded { graded(point, sides, spacing, all_edges) } else { vacuum(point) };
    let mut twin = Twin::<T>::new(all_cells, spacing, all_edges, DT, Box::new(medium));
    let (object, optical) = optical.unzip();
    twin.optical = optical;
    let count = twin.e[0].len();
    let source = (0..count).find(|&index| twin.node(index) == all_cells.map(|cells| 3 * cells / 4)).unwrap();

    let depth = if axes == 3 { " + 7*z" } else { "" };
    let initial: Vec<_> =
        seeded.iter().map(|axis| format!("h{} = 'sin(9*x*y + {axis}{depth})'", NAMES[*axis])).collect();
    let words: Vec<_> = edges.iter().map(|edge| ["pec", "pml", "periodic"][*edge as usize]).collect();
    let size: Vec<_> = (0..axes).map(|axis| cells[axis] as f64 * SPACING[axis]).collect();
    let scene = format!(
        "solver = 'fdtd'
        grid = {{ size = {size:?}, cells = {cells:?}, boundary = {words:?} }}
        time.step = {DT}
        fdtd = {{ polarization = '{polarization}', initial = {{ {} }} }}
        source = [{{ kind = 'point', component = 'e{}', center = {:?}, amplitude = 0.1, frequency = 0.7, ramp = 0 }}]
        {}",
        initial.join(", "),
        NAMES[driven],
        &twin.position(false, driven, source)[..axes],
        object.as_deref().unwrap_or(if is_graded { GRADED } else { "" }),
    );
    let mut simulation = start(&scene, &[]);
    simulation.advance(STEPS).unwrap();
    let arrays = state(&mut simulation);

    for (&axis, index) in seeded.iter().flat_map(|axis| (0..count).map(move |index| (axis, index))) {
        let [x, y, z] = twin.position(true, axis, index);
        let value = (9.0 * x * y + axis as f64 + if axes == 3 { 7.0 * z } else { 0.0 }).sin();
        twin.h[axis][index] = T::from(if twin.is_on_wall(true, axis, index) { 0.0 } else { value }).unwrap();
    }
    for step in 0..STEPS {
        let density = 0.1 * (TAU * 0.7 * (step as f64 + 0.5) * DT).sin() / spacing.iter().product::<f64>();
        twin.step(|component, index| if (component, index) == (driven, source) { density } else { 0.0 });
    }
    let mut ours = Vec::new();
    let mut theirs = Vec::new();
    for (letter, fields) in [("e", &twin.e), ("h", &twin.h)] {
        for (name, field) in NAMES
            .map(|axis| format!("{letter}{axis}"))
            .iter()
            .zip(fields)
            .filter(|(name, _)| arrays.0.contains_key(*name))
        {
            let values = numbers(&arrays, name);
            let shape = &arrays.0[name].shape;
            let row = shape[axes - 1];
            let rows = shape[axes - 2];
            ours.extend((0..count).map(|index| twin.node(index)).map(|[x, y, z]| values[(z * rows + y) * row + x]));
            theirs.extend(field.iter().map(|value| value.to_f64().unwrap()));
        }
    }
    let error = relative_error(&ours, &theirs);
    println!("{cells:?} {words:?} {polarization}, graded {is_graded}: {error:.1e}");
    error
}

use Edge::{Absorbing, Conducting, Periodic};

#[test]
fn two_dimensions_match_the_twin() {
    for polarization in ["tm", "te", "both"] {
        for (cells, edges, is_graded) in [
            ([193, 151], [Absorbing, Absorbing], false),
            ([97, 49], [Conducting, Periodic], false),
            ([48, 96], [Conducting, Conducting], false),
            ([5, 3], [Periodic, Periodic], false),
            ([101, 53], [Periodic, Absorbing], true),
            ([23, 7], [Absorbing, Periodic], true),
        ] {
            assert!(compare::<f64>(&cells, &edges, polarization, is_graded) < 2e-6);
        }
    }
}

#[test]
fn three_dimensions_match_the_twin() {
    for (cells, edges, is_graded) in [
        ([67, 31, 23], [Absorbing, Absorbing, Absorbing], false),
        ([13, 15, 37], [Conducting, Periodic, Conducting], false),
        ([3, 2, 5], [Periodic, Periodic, Periodic], false),
        ([21, 29, 11], [Periodic, Absorbing, Conducting], true),
    ] {
        assert!(compare::<f64>(&cells, &edges, "tm", is_graded) < 2e-6);
    }
}

#[test]
fn poles_crystals_and_nonlinear_media_match_the_twin() {
    let poles = [[0.5, 0.7, 0.1], [1.3, 0.4, 0.0], [2.5, 0.2, 3.0], [0.05, 9.0, 0.02]];
    let slanting = Some([1.0, -2.0, 1.5]);
    for (cells, edges, polarization, matter) in [
        (&[53, 47][..], &[Absorbing, Periodic][..], "both", optical(None, &poles, [0.0; 2])),
        (&[23, 25, 7], &[Absorbing, Absorbing, Periodic], "tm", optical(None, &poles[..2], [0.0; 2])),
        (&[29, 18], &[Conducting, Periodic], "both", optical(slanting, &poles[..1], [0.0; 2])),
        (&[29, 18], &[Periodic, Conducting], "te", optical(Some([1.0, 0.6, 0.0]), &[], [0.0; 2])),
        (&[13, 7, 10], &[Periodic, Conducting, Periodic], "tm", optical(slanting, &poles, [0.0; 2])),
        (&[31, 26], &[Absorbing, Periodic], "tm", optical(None, &poles[..1], [0.03, 0.02])),
    ] {
        assert!(compare_in::<f64>(cells, edges, polarization, false, Some(matter)) < 2e-6);
    }
}

#[test]
fn the_twin_in_single_precision_is_as_close() {
    assert!(compare::<f32>(&[97, 49], &[Absorbing, Periodic], "te", true) < 2e-6);
}

#[test]
fn wide_sheets_give_what_the_twin_checked_narrow_ones_do() {
    let slab = "solver = 'fdtd'
        grid = { size = [51.7, 1.7, 0.5], cells = [517, 17, 5], boundary = ['pml', 'pec', 'periodic'] }
        fdtd.initial = { ez = 'sin(3*x) * cos(y)', ey = 'cos(2*x + 4*pi*z)' }
        object = [{ shape = 'ball', center = [13, 0, 0], radius = 0.6, epsilon = 3 }]";
    let [narrow, wide] = [crate::testing::gpu(), crate::Gpu::new().unwrap()].map(|gpu| {
        let mut simulation = crate::Simulation::on_any_grid(&gpu, crate::testing::scene(slab, &[])).unwrap();
        simulation.advance(12).unwrap();
        let arrays = state(&mut simulation);
        ["ex", "ey", "ez"].map(|name| numbers(&arrays, name)).concat()
    });
    assert!(relative_error(&wide, &narrow) < 1e-6);
}
