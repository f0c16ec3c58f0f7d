//! Runs a gallery scene with no window, and prints what it measured.
//!
//! `cargo run --release --example headless`

use fieldscope::{Error, Gpu, Scene, Simulation};

fn main() -> Result<(), Error> {
    let gpu = Gpu::new()?;
    println!("Running on {}", gpu.description());

    let mut scene = Scene::open("cavity-modes")?;
    scene.set("m=5")?;
    let mut simulation = Simulation::new(&gpu, scene)?;
    simulation.run_to_end()?;

    for measurement in simulation.measurements() {
        let measured = measurement.measured.unwrap_or(f64::NAN);
        println!("{}: measured {measured:.5}, theory {:.5}", measurement.name, measurement.theory);
    }
    if let Some([time, value]) = simulation.probe("field").and_then(|samples| samples.last().copied()) {
        println!("At t = {time:.2} the probe read {value:.4}");
    }
    Ok(())
}
