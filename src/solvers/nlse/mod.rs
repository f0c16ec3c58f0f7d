//! Condensates: the Gross–Pitaevskii, or nonlinear Schrödinger, equation i ψ_t = −a ∇²ψ + potential ψ − s |ψ|² ψ,
//! by Runge–Kutta (RK4) on a grid of nodes. `twin.rs` is the scheme in a page.

mod formula;
mod imprint;
mod model;
mod needs;
mod outputs;
mod schema;
mod solver;
mod stability;
mod step;
#[cfg(test)]
mod tests;
mod tools;
#[cfg(test)]
mod twin;
mod views;
mod walls;

use super::{Contents, Method, Plan, choose_time_step};
use crate::error::Result;
use crate::gpu::{Limits, Shader, largest_binding};
use crate::ops::Fft;
use crate::scene::Settings;
use crate::scene::common::time;
use formula::{forecast, stride_for};
use model::Model;
use outputs::{diagnostics, fields, spectrum, totals};
use stability::audit;
use stability::rates::Rates;
use stability::steering::Steering;
use step::painter::{Paint, Painter};
use step::tiles::{Tiles, Tiling};
use step::{edges, stages, state};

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
    let stride = stride_for(&model.lattice, DIAGNOSTIC_SAMPLES);
    model.exact.iter().try_for_each(|exact| exact.wave_values(&model.lattice, stride).map(drop))?;
    model.regions.iter().try_for_each(|region| region.real_values(&model.lattice, stride, 0.0).map(drop))?;
    let rates = Rates::estimate(&model)?;
    let steering = Steering { model: &model, rates: &rates };
    let time_step = choose_time_step(settings, rates.stability_limit(), steering.first_step())?;
    check_ahead(settings, steering)?;
    Ok(Plan {
        monitors: Vec::new(),
        meters: Vec::new(),
        is_static: false,
        footing: Default::default(),
        time_step,
        stability_limit: Some(rates.stability_limit()),
        updates: model.lattice.len(),
        update_unit: "point",
        // A tile reads ψ and the potential and writes ψ; four separate stages also read one another's results.
        bytes_an_update: if Tiles::can_advance(&model) { 20.0 / f64::from(Tiling::most_steps(&model)) } else { 120.0 },
        counter: None,
        fields: fields::probed(&model),
        totals: totals::all(&model, settings)?,
        views: views::all(&model, &rates, time_step, limits),
        warnings: rates.warnings(&model).into_iter().map(Into::into).collect(),
        buttons: model.buttons.iter().map(|button| button.press.clone()).collect(),
        units: outputs::units::all(settings.units(), model.grid.axes),
        objections: Vec::new(),
        contents: Contents { matter_waves: Some(*settings.units()), ..Contents::plain(&["psi"], &model.lattice) },
        shaders: shaders(&model, time_step, limits)?,
        grid: model.grid.clone(),
        audit: Some(audit::audit(model, rates)),
    })
}

/// Refuses a moving formula that fails before the end, and a given step that the potential will outrun by then.
fn check_ahead(settings: &Settings, steering: Steering) -> Result<()> {
    let model = steering.model;
    let times = settings.table(&time::SECTION);
    let span = [0.0, model.end.unwrap_or(0.0)];
    let mut moving = model.regions.iter().chain([&model.potential]).filter(|each| each.formula.uses_input(3));
    if let Some(fault) = moving.find_map(|function| forecast::first_fault(function, &model.lattice, span)) {
        return Err(fault);
    }
    let step = model.given_step.filter(|_| model.potential_moves() && !times.flag(&time::UNSTABLE));
    match step.and_then(|step| audit::outrun(steering, step, span)) {
        Some(cause) => {
            Err(times.error(&time::STEP, format!("is too long: {cause}; lower it, or leave it out to have it chosen")))
        }
        None => Ok(()),
    }
}

fn shaders(model: &Model, time_step: f64, limits: &Limits) -> Result<Vec<Shader>> {
    let mut shaders = vec![Painter::shader(&model.potential, Paint::Potential)?, spectrum::Spectrum::shader()];
    shaders.extend(stages::Stages::shaders(model).into_iter().chain(state::State::shaders()).chain(Fft::shaders()));
    let tilings = Tiling::candidates(model, limits).into_iter().filter(|_| Tiles::can_advance(model));
    shaders.extend(tilings.map(|tiling| tiling.shader(model)));
    shaders.extend(diagnostics::recording(model, time_step).map(|recording| recording.shader()));
    for function in model.exact.iter().chain(&model.regions) {
        shaders.push(Painter::shader(function, Paint::Wave)?);
    }
    Ok(shaders)
}
