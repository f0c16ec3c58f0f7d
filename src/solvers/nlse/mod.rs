//! The nonlinear Schrödinger equation, i ψ_t = −a ∇²ψ + potential ψ − s |ψ|² ψ, by RK4 on a grid of nodes.

mod audit;
mod averages;
mod blocks;
mod diagnostics;
mod edges;
mod fields;
mod imprint;
mod landscape;
mod medium;
mod model;
mod needs;
mod outlook;
mod painter;
mod potential;
mod rates;
mod schema;
mod solver;
mod spectrum;
mod stages;
mod state;
mod steering;
#[cfg(test)]
mod tests;
mod tiles;
mod tools;
mod totals;
#[cfg(test)]
mod twin;
mod views;
mod vitals;
mod walls;

use super::{Button, Contents, Method, Plan, choose_time_step};
use crate::error::Result;
use crate::gpu::{Limits, Shader, largest_binding};
use crate::ops::Fft;
use crate::scene::common::time;
use crate::scene::{Edit, Settings};
use model::Model;
use painter::{Paint, Painter};
use rates::Rates;
use steering::Steering;

/// The formulas that only diagnostics read are checked at about this many nodes.
const DIAGNOSTIC_SAMPLES: usize = 1 << 12;

pub const METHOD: Method = Method {
    name: "nlse",
    subject: "Condensates",
    summary: "The nonlinear Schrödinger equation i ψ_t = −a ∇²ψ + potential ψ − s |ψ|² ψ, by RK4 with a Laplacian \
        of fourth or second order.",
    schema: schema::SCHEMA,
    needs: needs::all,
    plan,
    build: solver::build,
};

fn plan(settings: &Settings, limits: &Limits) -> Result<Plan> {
    let model = Model::read(settings)?;
    model.grid.check_fits(largest_binding(limits), |grid| {
        // A strip one node wide has two ratios for every node.
        8.0 * grid.nodes().as_dvec3().element_product().max(edges::count(grid.nodes(), grid.axes))
    })?;
    let stride = landscape::stride_for(&model.lattice, DIAGNOSTIC_SAMPLES);
    model.exact.iter().try_for_each(|exact| exact.wave_values(&model.lattice, stride).map(drop))?;
    model.regions.iter().try_for_each(|region| region.real_values(&model.lattice, stride, 0.0).map(drop))?;
    let rates = Rates::estimate(&model)?;
    let steering = Steering { model: &model, rates: &rates };
    let time_step = choose_time_step(settings, rates.stability_limit(), steering.first_step())?;
    let is_steered = settings.table(&time::SECTION).number(&time::STEP).is_err();
    check_ahead(settings, steering, (!is_steered).then_some(time_step))?;
    let press = |button: &imprint::Button| Button {
        label: button.label.clone(),
        edits: vec![Edit::set(&button.key, button.presses as i64 + 1)],
    };
    Ok(Plan {
        time_step,
        stability_limit: Some(rates.stability_limit()),
        updates: model.lattice.len(),
        update_unit: "point",
        // A tile reads ψ and the potential and writes ψ; four separate stages also read one another's results.
        bytes_an_update: match tiles::Tiles::can_advance(&model) {
            true => 20.0 / f64::from(tiles::Tiling::new(&model, limits).most_steps),
            false => 120.0,
        },
        counter: None,
        fields: fields::probed(&model),
        totals: totals::all(&model, settings)?,
        views: views::all(&model, &rates, time_step, limits),
        warnings: rates.warnings(&model).into_iter().map(Into::into).collect(),
        buttons: model.buttons.iter().map(press).collect(),
        units: Default::default(),
        objections: Vec::new(),
        contents: Contents::plain(&["psi"], &model.lattice),
        shaders: shaders(&model, time_step, limits)?,
        grid: model.grid.clone(),
        audit: Some(audit::audit(model, rates, is_steered)),
    })
}

/// Refuses a moving formula that fails before the end, and a given step that the potential will outrun by then.
fn check_ahead(settings: &Settings, steering: Steering, given_step: Option<f64>) -> Result<()> {
    let (model, times) = (steering.model, settings.table(&time::SECTION));
    let span = [0.0, model.end.unwrap_or(0.0)];
    let mut moving = model.regions.iter().chain([&model.potential]).filter(|each| each.formula.uses_input(3));
    if let Some(fault) = moving.find_map(|landscape| outlook::first_fault(landscape, &model.lattice, span)) {
        return Err(fault);
    }
    let step = given_step.filter(|_| model.potential_moves() && !times.flag(&time::UNSTABLE));
    match step.and_then(|step| audit::outrun(steering, step, span)) {
        Some(cause) => {
            Err(times.error(&time::STEP, format!("is too long: {cause}; lower it, or leave it out to have it chosen")))
        }
        None => Ok(()),
    }
}

fn shaders(model: &Model, time_step: f64, limits: &Limits) -> Result<Vec<Shader>> {
    let mut shaders =
        vec![stages::Stages::shader(model), stages::Stages::linearised_shader(model), spectrum::Spectrum::shader()];
    shaders.push(Painter::shader(&model.potential, Paint::Potential)?);
    shaders.extend(state::State::shaders().into_iter().chain(Fft::shaders()));
    shaders.extend(tiles::Tiles::can_advance(model).then(|| tiles::Tiling::new(model, limits).shader()));
    shaders.extend(diagnostics::recording(model, time_step).map(|recording| recording.shader()));
    for landscape in model.exact.iter().chain(&model.regions) {
        shaders.push(Painter::shader(landscape, Paint::Wave)?);
    }
    Ok(shaders)
}
