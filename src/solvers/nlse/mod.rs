//! The nonlinear Schrödinger equation, i ψ_t = −a ∇²ψ + potential ψ − s |ψ|² ψ, by RK4 on a grid of nodes.

mod edges;
mod fields;
mod keys;
mod model;
mod rates;
mod solver;
mod stepper;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod twin;
mod views;

use super::{Method, Plan, choose_time_step};
use crate::error::Result;
use crate::gpu::{Limits, largest_binding};
use crate::scene::Settings;
use model::Model;
use rates::Rates;
use stepper::{Motion, Tiling};

pub const METHOD: Method = Method {
    name: "nlse",
    subject: "Condensates",
    summary: "The nonlinear Schrödinger equation i ψ_t = −a ∇²ψ + potential ψ − s |ψ|² ψ, by RK4 with a Laplacian \
        of fourth or second order.",
    schema: keys::SCHEMA,
    plan,
    build: solver::build,
};

fn plan(settings: &Settings, limits: &Limits) -> Result<Plan> {
    let model = Model::read(settings)?;
    model.grid.check_fits(largest_binding(limits), |grid| {
        // A strip one node wide has two ratios for every node.
        8.0 * grid.nodes().as_dvec3().element_product().max(edges::count(grid.nodes(), grid.axes))
    })?;
    let rates = Rates::estimate(&model)?;
    let motions = [Motion::RealTime].into_iter().chain(model.relaxation.map(|_| Motion::ImaginaryTime));
    Ok(Plan {
        time_step: choose_time_step(settings, rates.stability_limit(), rates.default_step())?,
        updates: model.lattice.len(),
        update_unit: "point",
        fields: fields::probed(&model),
        totals: fields::totals(&model),
        views: views::all(&model, &rates),
        warnings: rates.warnings(&model).into_iter().map(Into::into).collect(),
        buttons: Vec::new(),
        units: Default::default(),
        shaders: motions.map(|motion| Tiling::new(&model, motion).shader()).collect(),
        grid: model.grid,
    })
}
