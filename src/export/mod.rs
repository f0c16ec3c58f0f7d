//! Files made from a run.

mod offscreen;
mod page;
mod picture;
mod table;

use crate::error::Result;
use crate::scene::{Edit, Scene};
use crate::simulation::Simulation;
pub use page::PictureOptions;
pub use picture::Picture;
pub use table::ProbeTable;

/// The simulation's scene, set to open with the view that is on show.
fn scene_as_shown(simulation: &Simulation) -> Result<Scene> {
    let (setup, mut scene) = (simulation.setup(), simulation.scene().clone());
    if simulation.view().name != setup.plan.views[setup.opening_view].name {
        // The scene's range was chosen for its own view.
        scene.apply(&Edit::remove("view.range"))?;
        scene.apply(&Edit::set("view.show", simulation.view().name.as_str()))?;
    }
    Ok(scene)
}
