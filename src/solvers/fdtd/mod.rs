//! Light: Maxwell's equations on a Yee grid. `twin.rs` is the scheme in a page.

mod audit;
mod component;
mod conductors;
mod electrons;
mod fields;
mod intensity;
mod launch;
mod material;
mod medium;
mod model;
mod needs;
mod objections;
mod schema;
mod signal;
mod solver;
mod source;
mod state;
mod stepper;
mod storage;
mod tables;
#[cfg(test)]
mod tests;
mod tools;
#[cfg(test)]
mod twin;
mod units;
mod warnings;

use super::{Method, Plan};
use crate::error::Result;
use crate::gpu::{self, Limits};
use crate::scene::Settings;
use model::Model;
use storage::Storage;

pub const METHOD: Method = Method {
    name: "fdtd",
    subject: "Light",
    summary: "Maxwell's equations by the finite-difference time-domain method, in units where c = ε₀ = μ₀ = 1.",
    schema: schema::SCHEMA,
    needs: |settings| Model::read(settings).map(|model| needs::needs(&model)),
    plan,
    build: solver::Fdtd::build,
};

fn plan(settings: &Settings, limits: &Limits) -> Result<Plan> {
    let model = Model::read(settings)?;
    model.check_layers()?;
    model.grid.check_fits(gpu::largest_binding(limits), |grid| Storage::new(&model, grid).largest_buffer())?;
    electrons::check_fits(&model, gpu::largest_binding(limits))?;
    let (fields, units) = (fields::fields(&model), units::units(&model));
    Ok(Plan {
        time_step: audit::first_time_step(&model),
        stability_limit: Some(model.stability_limit),
        updates: model.grid.cells.as_u64vec3().element_product(),
        update_unit: "cell",
        // Each component is read and written once a dispatch, which in 2D is several steps.
        bytes_an_update: if model.grid.axes == 3 { 48.0 } else { 24.0 / f64::from(storage::HALO) },
        audit: Some(audit::audit(&model)),
        counter: None,
        totals: fields::totals(&model),
        views: fields::views(&model, &fields, &units),
        fields,
        warnings: warnings::warnings(&model).into_iter().chain(needs::doubts(&model)).map(Into::into).collect(),
        buttons: Vec::new(),
        units,
        objections: objections::objections(&model),
        contents: state::contents(&model),
        shaders: [stepper::shaders(&model, limits), electrons::shaders(&model), vec![intensity::shader(&model)]]
            .concat(),
        grid: model.grid,
    })
}
