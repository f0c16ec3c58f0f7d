//! Light: Maxwell's equations on a Yee grid. `twin.rs` is the scheme in a page.

mod audit;
mod averages;
mod bunch;
mod electron_outputs;
mod electrons;
mod fields;
mod light;
mod monitor;
mod monitoring;
mod needs;
mod objections;
mod ray;
mod schema;
mod solver;
mod state;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod twin;
mod units;
mod views;
mod warnings;

use itertools::Itertools;

use super::{Method, Plan};
use crate::error::Result;
use crate::gpu::{self, Limits};
use crate::physics::maxwell::tiled::{self, Storage};
use crate::scene::Settings;
use light::Light;

pub const METHOD: Method = Method {
    name: "fdtd",
    subject: "Light",
    summary: "Maxwell's equations by the finite-difference time-domain method, in units where c = ε₀ = μ₀ = 1.",
    schema: schema::SCHEMA,
    needs: |settings| Light::unmonitored(settings).map(|light| needs::needs(&light)),
    plan,
    build: solver::Fdtd::build,
};

fn plan(settings: &Settings, limits: &Limits) -> Result<Plan> {
    let light = Light::read(settings)?;
    let model = &light.model;
    model.check_layers()?;
    model.grid.check_fits(gpu::largest_binding(limits), |grid| Storage::new(model, grid).largest_buffer())?;
    electrons::check_fits(&light, gpu::largest_binding(limits))?;
    light.monitors.iter().try_for_each(|monitor| monitor.check_fits(model, gpu::largest_binding(limits)))?;
    let units = units::units(&light, settings.units());
    Ok(Plan {
        time_step: audit::first_time_step(&light),
        stability_limit: Some(model.stability_limit(0.0)),
        updates: model.grid.cells.as_u64vec3().element_product(),
        update_unit: "cell",
        // Each component is read and written once a dispatch, which in 2D is several steps.
        bytes_an_update: 8.0 * model.mode.components().count() as f64
            / f64::from(tiled::Tiling::most_steps(model, limits)),
        audit: Some(audit::audit(&light)),
        counter: None,
        totals: fields::totals(&light),
        views: views::views(&light, &units),
        fields: fields::all(&light),
        monitors: light
            .monitors
            .iter()
            .enumerate()
            .map(|(number, own)| monitor::declared(number, own, model, &units))
            .collect(),
        warnings: warnings::warnings(&light)
            .into_iter()
            .chain(needs::doubts(&light))
            .unique()
            .map(Into::into)
            .collect(),
        buttons: Vec::new(),
        units,
        objections: objections::objections(&light),
        contents: state::contents(&light),
        shaders: [
            tiled::shaders(model, limits),
            tiled::starting_shaders(model),
            electrons::shaders(&light),
            averages::shaders(&light),
            monitor::shaders(model, &light.monitors),
        ]
        .concat(),
        grid: light.model.grid,
    })
}
