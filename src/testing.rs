//! Helpers for the tests of every module.

use std::sync::Mutex;

use glam::Vec4;

use crate::gpu::{Encoder, Gpu};
use crate::ops::{Field, Reader, Reading};
use crate::solvers::{Arrays, Data};
use crate::{Scene, Simulation};

/// Devices that no running test is using. They keep their compiled kernels.
static IDLE: Mutex<Vec<Gpu>> = Mutex::new(Vec::new());

struct Loan(Gpu);

impl Drop for Loan {
    fn drop(&mut self) {
        IDLE.lock().unwrap().push(self.0.clone());
    }
}

/// This test's device, held to WebGPU's default limits. With no adapter, tests fail.
/// Each thread has its own, since a software driver compiles a device's shaders one at a time.
pub fn gpu() -> Gpu {
    thread_local! {
        static LOAN: Loan = {
            let idle = IDLE.lock().unwrap().pop();
            Loan(idle.unwrap_or_else(|| Gpu::portable().unwrap()))
        };
    }
    LOAN.with(|loan| loan.0.clone())
}

/// A slab of plasma runs through the absorbing layer, which amplifies its surface waves.
pub const UNSTABLE_LAYER: &str = "solver = 'fdtd'
grid = { size = [40, 30], cells = [40, 30], layer = 8 }
time = { step = 0.5, sample_every = 100 }
fdtd = { polarization = 'te', initial.hz = 'exp(-(x^2 + (y - 3)^2)/8)' }
object = [{ shape = 'box', size = [100, 3], plasma_frequency = 0.8 }]
probe = [{ name = 'energy', quantity = 'energy' }]";

/// A scene from TOML, less its `format` line, changed as by `--set`. Its theories are for the scene as changed.
pub fn scene(toml: &str, assignments: &[&str]) -> Scene {
    let mut scene = Scene::parse("test.toml", &format!("format = 1\n{toml}")).unwrap();
    assignments.iter().for_each(|assignment| scene.set(assignment).unwrap());
    Scene::parse("test.toml", &scene.to_string()).unwrap()
}

pub fn start(toml: &str, assignments: &[&str]) -> Simulation {
    Simulation::on_any_grid(&gpu(), scene(toml, assignments)).unwrap_or_else(|error| panic!("{error}"))
}

/// The message with which a scene is refused as bad input.
pub fn refusal(toml: &str, assignments: &[&str]) -> String {
    let error = Simulation::new(&gpu(), scene(toml, assignments)).err().expect("the scene was accepted");
    assert!(error.is_bad_input(), "{error}");
    error.to_string()
}

pub fn state(simulation: &mut Simulation) -> Arrays {
    simulation.snapshot().unwrap().arrays
}

/// A probe's latest sample.
pub fn last(simulation: &Simulation, probe: &str) -> f64 {
    simulation.probe(probe).unwrap().last().unwrap()[1]
}

/// The largest magnitude among a probe's samples. NaN counts as the largest of all.
pub fn largest(simulation: &Simulation, probe: &str) -> f64 {
    simulation.probe(probe).unwrap().iter().map(|[_, value]| value.abs()).max_by(f64::total_cmp).unwrap()
}

/// A reading of any of the run's fields, as it stands now.
pub fn read(simulation: &mut Simulation, field: &Field, reading: Reading) -> Vec<Vec4> {
    let (gpu, bytes) = (gpu(), 16 * reading.slots() as u64);
    let (mut encoder, results) = (Encoder::new(&gpu), gpu.zeroed("results", bytes));
    let buffers = simulation.field_buffers(&mut encoder, field).unwrap();
    Reader::new(&gpu, "Probes").unwrap().encode(&mut encoder, (field, &buffers), &reading, (&results).into()).unwrap();
    let readback = encoder.read(&results, bytes);
    encoder.submit();
    readback.take(&gpu).unwrap()
}

/// Runs to the scene's end, and requires each of its measures to agree with theory.
pub fn assert_measures(simulation: &mut Simulation) {
    simulation.run_to_end().unwrap();
    let measurements = simulation.measurements();
    assert!(!measurements.is_empty());
    for measurement in measurements {
        println!("{measurement:?}");
        assert!(measurement.agrees(), "{}: {measurement:?}", simulation.scene().origin());
    }
}

#[track_caller]
pub fn assert_close(measured: f64, expected: f64, tolerance: f64) {
    assert!((measured - expected).abs() <= tolerance, "measured {measured}, expected {expected} ± {tolerance}");
}

/// Any array as plain numbers; a complex one gives two for each element.
pub fn numbers(arrays: &Arrays, name: &str) -> Vec<f64> {
    match &arrays.0.get(name).unwrap_or_else(|| panic!("no array {name}")).data {
        Data::F32(values) => values.iter().map(|&value| value.into()).collect(),
        Data::F64(values) => values.clone(),
        Data::C32(values) => values.iter().flat_map(|value| [value.re.into(), value.im.into()]).collect(),
        Data::I32(values) => values.iter().map(|&value| value.into()).collect(),
        Data::I64(values) => values.iter().map(|&value| value as f64).collect(),
        Data::U32(values) => values.iter().map(|&value| value.into()).collect(),
    }
}

/// ‖a − b‖ / ‖b‖.
pub fn relative_error(a: &[f64], b: &[f64]) -> f64 {
    assert_eq!(a.len(), b.len());
    (a.iter().zip(b).map(|(a, b)| (a - b).powi(2)).sum::<f64>() / b.iter().map(|b| b * b).sum::<f64>()).sqrt()
}

#[track_caller]
pub fn assert_same_state(a: &Arrays, b: &Arrays) {
    assert!(a.0.keys().eq(b.0.keys()));
    for (name, array) in &a.0 {
        assert!(*array == b.0[name], "{name} differs by {}", relative_error(&numbers(a, name), &numbers(b, name)));
    }
}

/// Requires the same bits after `first + rest` steps, whether they run unbroken, one by one, or through a snapshot file.
pub fn assert_repeatable(scene: &Scene, first: u64, rest: u64) {
    let run = |groups: &[u64]| {
        let mut simulation = Simulation::on_any_grid(&gpu(), scene.clone()).unwrap();
        groups.iter().for_each(|&steps| simulation.advance(steps).unwrap());
        simulation
    };
    let unbroken = state(&mut run(&[first + rest]));
    assert_same_state(&state(&mut run(&vec![1; (first + rest) as usize])), &unbroken);

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("state.npz");
    run(&[first]).snapshot().unwrap().save(&path).unwrap();
    let mut resumed = Simulation::resume(&gpu(), &crate::Snapshot::open(&path).unwrap()).unwrap();
    resumed.advance(rest).unwrap();
    assert_same_state(&state(&mut resumed), &unbroken);
}

/// One of the totals, now. The scene's own probes are replaced.
pub fn total(simulation: &mut Simulation, quantity: &str) -> f64 {
    for probes in ["probe=[]".to_owned(), format!("probe=[{{ name = 'total', quantity = '{quantity}' }}]")] {
        simulation.set(&probes).unwrap();
    }
    simulation.advance(0).unwrap();
    let value = last(simulation, "total");
    simulation.set("probe=[]").unwrap();
    value
}
