//! Grids and sources that would give a wrong result are refused, and what they are told will do does.

use super::*;
use crate::simulation::Setup;
use crate::testing::{assert_close, gpu, numbers, refusal, scene, start, state};

const STRIP: &str = "solver = 'fdtd'
    grid = { size = [12, 0.2], cells = [30, 4], boundary = ['pml', 'periodic'] }
    time = { end = 14, sample_every = 2 }
    source = [{ kind = 'plane_wave', center = [-1.5, 0] }]
    probe = [{ name = 'e', quantity = 'ez', at = [1, 0] }]";

fn objection(toml: &str, assignments: &[&str]) -> Option<crate::solvers::Warning> {
    Setup::without_adapter(scene(toml, assignments)).unwrap().objection
}

/// Takes the remedy, which must leave nothing to object to, and runs to the end.
fn mended(toml: &str, assignments: &[&str]) -> Simulation {
    let mut simulation = start(toml, assignments);
    simulation.edit(&objection(toml, assignments).unwrap().remedy.unwrap().edits).unwrap();
    assert!(simulation.setup().objection.is_none());
    simulation.run_to_end().map(|()| simulation).unwrap()
}

#[test]
fn a_coarse_axis_is_refused_only_if_the_waves_use_it() {
    let message = refusal(STRIP, &[]);
    assert!(message.contains("grid.cells: Cells 0.4 wide along x") && message.contains("[288, 4]"), "{message}");
    assert_close(amplitude(&mended(STRIP, &[]), "e", 9.0), 1.0, 0.01);
    assert!(objection(STRIP, &["grid.artefact=true"]).is_none());

    let oblong = ["grid.size=[12,12]", "grid.cells=[240,30]"];
    let with = |assignment| objection(STRIP, &[oblong[0], oblong[1], assignment]).map(|objection| objection.text);
    assert_eq!(with("object=[{ shape = 'box', size = [1, 99], epsilon = 2 }]"), None);
    assert!(with("object=[{ shape = 'ball', epsilon = 2 }]").unwrap().contains("along y"));
    assert!(with("source.1.kind=point").unwrap().contains("along y"));
    assert!(with("object=[{ shape = 'box', size = [1, 99], epsilon = 16 }]").unwrap().contains("in Object 1"));
    assert!(with("source.1.waveform=sin(40*t)").unwrap().contains("along x"));
    assert!(with("fdtd.initial.ez=cos(2*pi*y)").unwrap().contains("starting E_z"));
    // No wave travels within steel, nor within a film.
    assert_eq!(with("object=[{ shape = 'box', size = [1, 99], conductivity = 1e6, mu = 1000 }]"), None);
    assert_eq!(with("object=[{ shape = 'box', size = [1e-3, 99], epsilon = 200 }]"), None);
}

#[test]
fn chosen_cells_are_right_and_last_through_edits_and_snapshots() {
    let mut simulation = run(STRIP, &["grid={ size = [12, 0.2], boundary = ['pml', 'periodic'] }"]);
    assert_close(amplitude(&simulation, "e", 9.0), 1.0, 0.01);
    let cells = simulation.setup().plan.grid.cells;
    let step = simulation.step();
    simulation.set("source.1.frequency=1.2").unwrap();
    let resumed = Simulation::resume(&gpu(), &simulation.snapshot().unwrap()).unwrap();
    assert_eq!((resumed.setup().plan.grid.cells, resumed.step()), (cells, step));
    simulation.set("source.1.frequency=3").unwrap();
    assert_eq!((simulation.setup().plan.grid.cells.x, simulation.step()), (3 * cells.x, 0));
}

#[test]
fn a_slanting_wave_is_told_the_angles_that_fit_the_period() {
    let slanted = ["grid.size=[6,2.5]", "grid.cells=[120,50]", "source.1.direction=[0.978,0.208]"];
    let message = refusal(STRIP, &slanted);
    assert!(message.contains("source.1.direction") && message.contains("0°, 23.58°, 53.13°"), "{message}");
    // One wave alone has the same amplitude everywhere, and leaves nothing behind.
    let mut simulation = mended(STRIP, &slanted);
    assert_close(amplitude(&simulation, "e", 9.0), 1.0, 0.01);
    let ez = numbers(&state(&mut simulation), "ez");
    assert!((0..50).all(|row| ez[row * 121 + 20].abs() < 0.01));
}

#[test]
fn a_beam_too_tight_is_told_a_waist_that_reaches_its_amplitude() {
    let beam = "solver = 'fdtd'
        grid = { size = [8, 12], cells = [128, 192] }
        time = { end = 15, sample_every = 2 }
        source = [{ kind = 'gaussian_beam', center = [-3, 0], waist = 0.3, focus = 4 }]
        probe = [{ name = 'e', quantity = 'ez', at = [1, 0] }]";
    assert!(refusal(beam, &[]).contains("source.1.waist"));
    assert_close(amplitude(&mended(beam, &[]), "e", 10.0), 1.0, 0.05);
    assert!(refusal(beam, &["source.1.waist=1.2", "source.1.focus=30"]).contains("the box cuts it off"));
}

#[test]
fn the_layer_absorbs_a_pulse_with_no_carrier() {
    let scene = "solver = 'fdtd'
        grid = { size = [6, 0.2], cells = [120, 4], boundary = ['pml', 'periodic'] }
        time = { end = 200, sample_every = 200 }
        fdtd.polarization = 'te'
        source = [{ kind = 'plane_wave', center = [-2, 0], amplitude = 0.002, waveform = 'exp(-(t - 4)^2)' }]
        electrons = [{ count = 1 }]
        probe = [{ name = 'v', quantity = 'electron_vy' }]";
    assert_close(last(&run(scene, &[]), "v"), -0.002 * std::f64::consts::PI.sqrt(), 2e-5);
    let kick = ["source.1.waveform=100*(abs(t - 4) < 0.005)", "source.1.amplitude=1e-4", "time.end=60"];
    assert_close(last(&run(scene, &kick), "v"), -1e-4, 1e-5);
    let broken = start(scene, &["source.1.waveform=sqrt(2 - t)"]).run_to_end().unwrap_err().to_string();
    assert!(
        broken.contains("source.1.waveform is not a finite real number near t = 2") || broken.contains("t = 1.9"),
        "{broken}"
    );
}

#[test]
fn a_static_field_stays_between_absorbing_edges() {
    let rest = "fdtd.initial = { ez = 1, hx = 0.5 }\nprobe = [{ name = 'e', quantity = 'ez', at = [3, 0] }]";
    assert_close(last(&run(&unit_grid(&[40, 36], "'pml'", 1500.0, rest), &["time.sample_every=1000"]), "e"), 1.0, 0.01);
}

#[test]
fn a_source_may_not_send_waves_along_an_array_into_the_absorbing_layer() {
    let grating = "solver = 'fdtd'
        grid = { size = [6, 4], cells = [120, 80] }
        source = [{ kind = 'point', center = [0.05, 0.7], frequency = 0.5 }]
        object = [{ shape = 'box', size = [0.25, 0.5], count = [17, 1], pitch = 0.5, epsilon = 6 }]";
    assert!(refusal(grating, &[]).contains("would reflect the waves that Source 1 sends along it"));
    for change in ["object.1.count=[9, 1]", "grid.boundary=[periodic, pml]"] {
        let setup = crate::simulation::Setup::without_adapter(crate::testing::scene(grating, &[change])).unwrap();
        assert!(setup.objection.is_none(), "{change}");
    }
}
