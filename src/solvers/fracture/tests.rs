use super::love;
use super::twin::Twin;
use crate::export::{Layout, Picture, PictureOptions};
use crate::figure::Theme;
use crate::testing::{assert_close, assert_repeatable, last, numbers, refusal, relative_error, scene, start, state};
use crate::{Scene, Simulation};

thread_local! {
    /// Lets a test see what follows a solve that does not converge.
    pub static MOST_ITERATIONS: std::cell::Cell<Option<u32>> = const { std::cell::Cell::new(None) };
}

const BUNDLE: &str = "solver = 'fracture'
    grid.cells = [16, 16]
    probe = [
        { name = 'peak', quantity = 'peak_stress' },
        { name = 'iterations', quantity = 'iterations' },
        { name = 'front', quantity = 'front_mean' },
    ]";

fn after(steps: u64, assignments: &[&str]) -> Simulation {
    let mut simulation = start(BUNDLE, assignments);
    simulation.advance(steps).unwrap();
    simulation
}

fn array(simulation: &mut Simulation, name: &str) -> Vec<f64> {
    numbers(&state(simulation), name)
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

#[test]
fn loves_kernel_has_its_known_values() {
    for (x, y, expected) in
        [(0.0, 0.0, 3.525_494), (1.0, 0.0, 1.038_050), (1.0, 1.0, 0.724_697), (10.0, 0.0, 0.100_042)]
    {
        assert_close(love::kernel(x, y), expected, 1e-6);
    }
}

#[test]
fn forces_are_right_before_anything_breaks() {
    for force in array(&mut after(0, &["grid.boundary=periodic"]), "force") {
        assert_close(force, 0.017_446_1, 1e-6);
    }
    let patch = array(&mut after(0, &[]), "force");
    let notched = array(&mut after(0, &["grid.cells=[32,32]", "fracture.notch=8"]), "force");
    let most = notched.iter().copied().fold(0.0, f64::max);
    for (measured, expected) in
        [(mean(&patch), 0.021_804_4), (patch[0], 0.065_952), (mean(&notched), 0.009_666), (most, 0.055_746)]
    {
        println!("{measured}");
        assert_close(measured, expected, 5e-4 * expected);
    }
}

fn twin<T: num_traits::Float>(
    simulation: &mut Simulation,
    cells: [usize; 2],
    periodic: [bool; 2],
    softness: f64,
) -> Twin<T> {
    let thresholds = array(simulation, "_state/sample").into_iter().map(|threshold| T::from(threshold).unwrap());
    let mut twin = Twin::new(cells, periodic, softness, thresholds.collect());
    twin.solve();
    twin
}

#[test]
fn fibres_break_in_the_twins_order() {
    let mut simulation = after(200, &[]);
    let order = array(&mut simulation, "break_order");
    let stresses = array(&mut simulation, "break_stress");
    assert_eq!(order[..6], [202.0, 102.0, 8.0, 127.0, 95.0, 66.0]);
    assert_close(last(&simulation, "peak"), 0.202_57, 1e-4);
    assert_eq!(simulation.probe("peak").unwrap().len(), 201);
    let (mut exact, mut single) = (
        twin::<f64>(&mut simulation, [16, 16], [false; 2], 1.0),
        twin::<f32>(&mut simulation, [16, 16], [false; 2], 1.0),
    );
    assert_eq!(single.step().0, 202);
    for (fibre, stress) in order.into_iter().zip(stresses) {
        let (expected, expected_stress) = exact.step();
        assert_eq!(fibre, expected as f64);
        assert_close(stress, expected_stress, 1e-4);
    }
}

#[test]
fn every_kind_of_edge_matches_the_twin_on_an_oblong() {
    for (periodic, cells) in
        [([true, false], [32, 16]), ([false, true], [16, 32]), ([true, true], [16, 32]), ([false, false], [32, 16])]
    {
        let edges =
            format!("grid.boundary={:?}", periodic.map(|is_periodic| if is_periodic { "periodic" } else { "open" }));
        let plain = format!("fracture.precondition={}", periodic[0]);
        let mut simulation = after(
            9,
            &[&edges, &plain, &format!("grid.cells={cells:?}"), "fracture.softness=0.3", "fracture.thresholds=weibull"],
        );
        let mut twin = twin::<f64>(&mut simulation, cells, periodic, 0.3);
        assert_eq!(array(&mut simulation, "break_order"), (0..9).map(|_| twin.step().0 as f64).collect::<Vec<_>>());
        assert!(relative_error(&array(&mut simulation, "force"), &twin.forces) < 1e-4);
    }
}

#[test]
fn a_stiff_block_shares_the_load_equally_to_the_last_fibre() {
    let mut simulation = start(BUNDLE, &["fracture.softness=1e-6", "time.sample_every=64"]);
    simulation.run_to_end().unwrap();
    let order = array(&mut simulation, "break_order");
    let thresholds = array(&mut simulation, "_state/sample");
    assert_close(thresholds[0], 0.236_455_5, 1e-7);
    assert!(order.len() == 256 && order.is_sorted_by_key(|&fibre| thresholds[fibre as usize]));
    assert_close(last(&simulation, "peak"), 0.256_154, 1e-5);
    simulation.advance(5).unwrap();
    assert_eq!(simulation.step(), 256);

    let larger = after(
        2400,
        &[
            "fracture.softness=1e-6",
            "fracture.precondition=false",
            "grid.cells=[64,64]",
            "fracture.seed=7",
            "time.sample_every=400",
        ],
    );
    assert_close(last(&larger, "peak"), 0.25, 0.015);
}

#[test]
fn a_front_advances_up_a_gradient() {
    let setting = [
        "grid.cells=[32,32]",
        "grid.boundary=[periodic,open]",
        "fracture.gradient=0.05",
        "fracture.notch=1",
        "time.sample_every=100",
    ];
    let mut simulation = after(300, &setting);
    assert_eq!(array(&mut simulation, "break_order")[..4], [51.0, 55.0, 57.0, 59.0]);
    assert_close(last(&simulation, "peak"), 0.253_78, 1e-4);
    assert_close(last(&simulation, "front"), 10.375, 0.1);
}

#[test]
fn the_hull_lies_at_the_percolation_threshold() {
    let setting = [
        "grid.cells=[256,256]",
        "grid.boundary=[periodic,open]",
        "fracture={ gradient = '1/256', preload = 1, softness = 0 }",
    ];
    let rows: Vec<f64> =
        array(&mut after(0, &setting), "hull").iter().map(|fibre| 1.0 - (fibre / 256.0).floor() / 256.0).collect();
    println!("{}", mean(&rows));
    assert_close(mean(&rows), 0.593, 0.03);
}

#[test]
fn solves_take_few_iterations() {
    let counts = [
        (0.01, [(4.0, 3.0), (5.0, 3.0), (6.0, 3.0), (9.0, 2.0)]),
        (1.0, [(12.0, 9.0), (18.0, 10.0), (22.0, 17.0), (32.0, 23.0)]),
        (100.0, [(16.0, 11.0), (20.0, 12.0), (26.0, 22.0), (36.0, 29.0)]),
    ];
    for (softness, by_size) in counts {
        for (side, (cold, warm)) in [32, 64, 128, 256].into_iter().zip(by_size) {
            for preconditions in [false, true] {
                let fibres = format!(
                    "fracture={{ softness = {softness}, notch = {}, precondition = {preconditions} }}",
                    side / 4
                );
                let simulation = after(8, &[&format!("grid.cells=[{side},{side}]"), &fibres]);
                let taken: Vec<f64> = simulation.probe("iterations").unwrap().iter().map(|[_, count]| *count).collect();
                let [cold, warm] = if preconditions { [5.0; 2] } else { [cold, warm] }.map(|count| 1.5 * count + 2.0);
                assert!(taken[0] <= cold && mean(&taken[1..]) <= warm, "{fibres}: {taken:?}");
            }
        }
    }
}

#[test]
fn a_run_resumes_to_the_same_bits() {
    assert_repeatable(
        &scene(BUNDLE, &["fracture={ notch = 2, gradient = 0.02, control = 'load' }", "time.sample_every=3"]),
        13,
        14,
    );
}

#[test]
fn a_cut_breaks_fibres_at_once_and_a_tough_region_outlasts_the_rest() {
    let mut simulation = after(3, &["fracture.notch=1", "fracture.softness=0", "time.sample_every=1000"]);
    simulation.set("patch.+={ shape = 'ball', center = [4.5, 4.5], toughness = 1000 }").unwrap();
    simulation.set("patch.+={ shape = 'ball', center = [-3.5, -5.5], toughness = 0 }").unwrap();
    simulation.advance(0).unwrap();
    assert_eq!((simulation.step(), array(&mut simulation, "damage")[3 * 16 + 4]), (3, 2.0));
    simulation.run_to_end().unwrap();
    let damage = array(&mut simulation, "damage");
    assert!(damage[15 * 16..].contains(&2.0) && damage[12 * 16 + 12] == 0.0 && simulation.step() < 230);
}

#[test]
fn thresholds_come_from_a_file_beside_the_scene_and_a_snapshot_or_a_figure_needs_no_file() {
    use npyz::WriterBuilder;
    let folder = tempfile::tempdir().unwrap();
    let mut bytes = Vec::new();
    let mut writer = npyz::WriteOptions::<f64>::new()
        .default_dtype()
        .shape(&[16, 32])
        .order(npyz::Order::Fortran)
        .writer(&mut bytes)
        .begin_nd()
        .unwrap();
    writer.extend((0..512).map(|n| if n == 5 * 16 + 3 { 0.01 } else { 1.0 })).unwrap();
    writer.finish().unwrap();
    std::fs::write(folder.path().join("t.npy"), bytes).unwrap();
    let text = "format = 1\nsolver = 'fracture'\ngrid.cells = [32, 16]\nfracture.thresholds = 't.npy'";
    let mut scene = Scene::parse(folder.path().join("s.toml").to_str().unwrap(), text).unwrap();
    let snapshot = Simulation::new(&crate::testing::gpu(), scene.clone()).unwrap().snapshot().unwrap();
    scene.set("grid.cells=[16,32]").unwrap();
    assert!(
        Simulation::new(&crate::testing::gpu(), scene).err().unwrap().to_string().contains("its shape is [16, 32]")
    );
    drop(folder);
    let mut resumed = Simulation::resume(&crate::testing::gpu(), &snapshot).unwrap();
    let refusal = resumed.restarter()().err().unwrap().to_string();
    assert!(refusal.contains("t.npy: there is no such file. Starting from time 0 needs it"), "{refusal}");

    let elsewhere = tempfile::tempdir().unwrap();
    let figure = elsewhere.path().join("figure.png");
    let options =
        PictureOptions { size: [64, 64], theme: Theme::DARK, viewpoint: Default::default(), layout: Layout::Bare };
    Picture::draw(&mut resumed, options).unwrap().save(&figure).unwrap();
    let reopened = Simulation::new(&crate::testing::gpu(), Scene::open(&figure).unwrap()).unwrap();
    for mut run in [resumed, reopened] {
        run.advance(1).unwrap();
        assert_eq!(array(&mut run, "break_order"), [3.0 * 32.0 + 5.0]);
    }
}

#[test]
fn bad_scenes_are_refused_by_key() {
    for (assignment, expected) in [
        ("grid.cells=[100,5000]", "the nearest is [128, 2048]"),
        ("fracture.notch=16", "fracture.notch: must leave"),
        ("fracture.thresholds=weibul", "did you mean \"weibull\"?"),
        ("fracture.thresholds=absent.npy", "fracture.thresholds: absent.npy"),
        ("time.step=2", "time.step: has no meaning"),
    ] {
        let message = refusal(BUNDLE, &[assignment]);
        assert!(message.contains(expected), "{message}");
    }
}

/// The longest lines take the largest workgroup, and the most passes.
#[test]
fn long_lines_are_convolved_as_a_direct_sum_would() {
    let bundle = "solver = 'fracture'
        fracture = { softness = 0.1, preload = 0.3 }
        probe = [{ name = 'error', quantity = 'convolution_error' }, { name = 'residual', quantity = 'residual' }]";
    for (cells, edges) in [([2048, 16], "open"), ([16, 2048], "open"), ([256, 128], "periodic")] {
        let mut simulation = start(bundle, &[&format!("grid.cells={cells:?}"), &format!("grid.boundary={edges}")]);
        simulation.advance(0).unwrap();
        let error = last(&simulation, "error");
        let residual = last(&simulation, "residual");
        assert!(error < 1e-4 && residual < 5e-3, "{cells:?}: {error}, {residual}");
    }
}

#[test]
fn a_solve_that_does_not_converge_stops_the_run() {
    MOST_ITERATIONS.set(Some(3));
    let mut simulation = start(BUNDLE, &["fracture.precondition=false"]);
    let outcome = simulation.advance(5);
    MOST_ITERATIONS.set(None);
    assert!(outcome.unwrap_err().to_string().contains("did not converge"));
    assert_eq!((simulation.step(), simulation.probe("peak").unwrap().len()), (0, 0));
}

/// So far from the edges, the forces round one broken fibre do not depend on the size of the bundle.
#[test]
fn a_large_bundle_shares_out_the_load_of_one_broken_fibre() {
    let excess_beside_the_break = |side: usize| {
        let mut simulation = after(1, &[&format!("grid.cells=[{side},{side}]"), "grid.boundary=periodic"]);
        let broken = array(&mut simulation, "break_order")[0] as usize;
        let forces = array(&mut simulation, "force");
        forces[(broken + side) % forces.len()] / mean(&forces) - 1.0
    };
    let small = excess_beside_the_break(32);
    assert!(small > 0.05);
    assert_close(excess_beside_the_break(512), small, 4e-3);
}
