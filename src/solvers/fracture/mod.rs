//! Fracture: a bundle of fibres between a stiff plate and an elastic block. `twin.rs` is the model in a page.

mod counter;
mod layout;
mod love;
mod model;
mod outputs;
mod schema;
mod solver;
mod state;
#[cfg(test)]
mod symmetry_tests;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod twin;

use super::{Contents, Counter, Method, Plan};
use crate::error::Result;
use crate::gpu::Limits;
use crate::scene::Settings;
pub use love::spectrum as love_spectrum;
use model::Model;

pub const METHOD: Method = Method {
    name: "fracture",
    subject: "Fracture",
    summary: "Fibres between a stiff plate and an elastic block, broken one at a time, by conjugate gradients with an FFT.",
    schema: schema::SCHEMA,
    needs: |_| Ok(Vec::new()),
    plan,
    build: solver::Fracture::build,
    migration: |_, _| Ok(Vec::new()),
};

/// The largest grid fits WebGPU's default limits, so there is nothing to check against them.
fn plan(settings: &Settings, _: &Limits) -> Result<Plan> {
    let model = Model::read(settings)?;
    let last_step = u64::from(model.grid.cells.x * (model.grid.cells.y - model.notch));
    Ok(Plan {
        monitors: Vec::new(),
        meters: Vec::new(),
        is_static: false,
        footing: Default::default(),
        time_step: 1.0,
        stability_limit: None,
        updates: 1,
        update_unit: "cg-iteration",
        bytes_an_update: solver::bytes_an_iteration(&model),
        audit: None,
        counter: Some(Counter { field: outputs::counter(), last_step }),
        fields: outputs::fields(&model),
        totals: outputs::totals(&model),
        views: outputs::views(&model),
        warnings: Vec::new(),
        buttons: Vec::new(),
        units: Default::default(),
        objections: Vec::new(),
        contents: Contents::plain(&["force", "surface", "damage"], &model.lattice()),
        shaders: solver::shaders(&model).into(),
        grid: model.grid,
    })
}
