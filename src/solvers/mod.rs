//! The solvers, and the registry through which everything else reaches them.

mod annotations;
mod arrays;
mod audit;
mod clock;
mod contents;
mod contract;
mod fdtd;
mod fourier;
mod fracture;
mod ladder;
mod launching;
mod meter;
mod monitor;
mod motions;
mod nlse;
mod pic;
mod progress;
mod quantity;
mod resolution;
#[cfg(test)]
mod tests;
mod view;
mod warning;

use crate::error::{Error, Result};
pub use crate::physics::maxwell::VectorField;
use crate::text::suggestion;
pub use crate::units::Unit;
pub use arrays::{Array, Arrays, Data, shed};
pub use audit::{Audit, Books, Evidence, Ledger, Schedule, Steer, Stretch};
pub use clock::{Clock, MOST_UNSTABLE, choose_time_step};
pub use contents::{Contents, Mesh, Particles};
pub use contract::{Capture, Footing, Method, Plan, Solver, Tables, Tabulate, unpack};
pub use fracture::love_spectrum;
pub use ladder::{Bands, Ladder, Rung, SHARES};
pub use meter::{Meter, MeterForm, Readout};
pub use monitor::{Across, Monitor, Outcomes};
pub use progress::{Counter, Progress, Report, Request, Stride};
pub use quantity::{Combine, Total, Units};
pub use resolution::Need;
pub use view::{Axis, Chart, Glyph, Layer, Mark, Panel, Role, SPHERE_AXES, Scale, Seeding, Space, Style, View};
pub use warning::{Button, Warning};

/// In the manual's order.
pub const REGISTRY: &[Method] = &[fdtd::METHOD, pic::METHOD, nlse::METHOD, fracture::METHOD];

pub fn find(name: &str) -> Result<&'static Method> {
    REGISTRY.iter().find(|method| method.name.eq_ignore_ascii_case(name.trim())).ok_or_else(|| {
        let hint = suggestion(name, REGISTRY.iter().map(|method| method.name));
        Error::at("solver", format!("unknown solver \"{name}\"{hint}"))
    })
}
