//! Files made from a run.

mod clip;
mod curves;
mod meter;
mod offscreen;
mod openpmd;
mod page;
mod picture;
mod recording;
mod sweep;
mod table;
mod vtk;
mod vtk_index;

use crate::error::Result;
use crate::scene::{Edit, Scene};
use crate::simulation::Simulation;
pub use clip::{ClipFormat, FRAMES_A_SECOND, MOST_SECONDS, Timetable, record_clip};
pub use curves::Curves;
pub use meter::{Meter, Observer, Stepper};
pub use offscreen::{FORMAT, Offscreen};
pub use page::{Exhibit, Layout, PictureOptions, SIDES};
pub use picture::Picture;
pub use recording::{Format, Recording, save_snapshot};
pub use sweep::{MOST_VALUES, Sweep, SweepOptions};
pub use table::ProbeTable;

/// The simulation's scene, set to open with the view that is on show.
pub fn scene_as_shown(simulation: &Simulation) -> Result<Scene> {
    let (setup, mut scene) = (simulation.setup(), simulation.scene().clone());
    if simulation.view().name != setup.plan.views[setup.opening_view].name {
        // The scene's range was chosen for its own view.
        scene.apply(&Edit::remove("view.range"))?;
        scene.apply(&Edit::set("view.show", simulation.view().name.as_str()))?;
    }
    Ok(scene)
}
