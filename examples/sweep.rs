//! Runs a gallery scene at several values of a slider, and prints measured against theory as CSV.
//!
//! `cargo run --release --example sweep`

use fieldscope::{Error, Gpu, Scene, Simulation};

fn main() -> Result<(), Error> {
    let gpu = Gpu::new()?;
    println!("m,measured,theory");
    for mode in 1..=5 {
        let mut scene = Scene::open("cavity-modes")?;
        scene.set(&format!("m={mode}"))?;
        let mut simulation = Simulation::new(&gpu, scene)?;
        simulation.run_to_end()?;
        if let Some(first) = simulation.measurements().first() {
            println!("{mode},{},{}", first.measured.unwrap_or(f64::NAN), first.theory);
        }
    }
    Ok(())
}
