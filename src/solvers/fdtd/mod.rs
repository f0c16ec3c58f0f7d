//! Light: Maxwell's equations on a Yee grid. `twin.rs` is the scheme in a page.

mod annotations;
mod audit;
mod averages;
mod bunch;
mod electron_outputs;
mod electrons;
mod fields;
mod light;
mod line_views;
mod meter;
mod monitoring;
mod needs;
mod objections;
mod ray;
mod schema;
mod sizes;
mod solver;
mod state;
mod steady;
mod steady_fields;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod twin;
mod units;
mod views;
mod warnings;

use itertools::Itertools;

use super::{Method, Plan, fourier};
use crate::error::Result;
use crate::gpu::{self, Limits};
use crate::physics::maxwell;
use crate::physics::maxwell::tiled::{self, Storage};
use crate::physics::poisson::Network;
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
    migration: |_, _| Ok(Vec::new()),
};

fn plan(settings: &Settings, limits: &Limits) -> Result<Plan> {
    let light = Light::read(settings)?;
    let model = &light.model;
    model.check_layers()?;
    model.grid.check_fits(gpu::largest_binding(limits), |grid| Storage::new(model, grid).largest_buffer())?;
    electrons::check_fits(&light, gpu::largest_binding(limits))?;
    light.monitors.iter().try_for_each(|monitor| monitor.check_fits(model, gpu::largest_binding(limits)))?;
    if model.has_steady_field() {
        model.grid.check_fits(gpu::largest_binding(limits), |grid| {
            Network::largest_buffer(grid.nodes().as_dvec3().element_product())
        })?;
        maxwell::steady::check(model)?;
        let end = light.end.filter(|end| *end > 0.0).unwrap_or(4.0 * model.grid.size.length());
        model.charges.iter().try_for_each(|charge| charge.check_path(end))?;
    }
    let meters = settings.list(&meter::keys::SECTION);
    let units = units::units(&light, settings.units(), !meters.is_empty());
    let meters = meters.iter().map(|table| meter::read(table, model, &units, settings.units()));
    let views = views::views(&light, &units);
    let baked = views.iter().flat_map(|view| &view.panels).flat_map(|panel| &panel.layers);
    let baking = baked.filter_map(|layer| steady_fields::baking_shader(&layer.field)).collect();
    Ok(Plan {
        meters: meters.collect::<Result<_>>()?,
        is_static: model.is_static,
        footing: steady::footing(settings, model),
        time_step: audit::first_time_step(&light),
        stability_limit: Some(model.stability_limit(0.0)),
        updates: model.grid.cells.as_u64vec3().element_product(),
        update_unit: "cell",
        // Each component is read and written once a dispatch, which in 2D is several steps.
        bytes_an_update: 8.0 * model.mode.components().count() as f64
            / f64::from(tiled::Tiling::most_steps(model, limits)),
        audit: (!model.is_static).then(|| audit::audit(&light)),
        counter: None,
        totals: fields::totals(&light),
        views,
        fields: fields::all(&light),
        monitors: light
            .monitors
            .iter()
            .enumerate()
            .map(|(number, own)| fourier::declared(number, own, model, &units))
            .collect(),
        warnings: warnings::warnings(&light)
            .into_iter()
            .chain(needs::doubts(&light))
            .unique()
            .map(Into::into)
            .collect(),
        buttons: steady::buttons(settings, model)?,
        units,
        objections: objections::objections(&light),
        contents: state::contents(&light),
        shaders: [
            tiled::shaders(model, limits),
            tiled::starting_shaders(model),
            baking,
            maxwell::steady::shaders(model),
            tiled::deposit_shader(model).into_iter().collect(),
            electrons::shaders(&light),
            averages::shaders(&light),
            fourier::shaders(model, &light.monitors),
        ]
        .concat(),
        grid: light.model.grid,
    })
}
