//! Condensates: the Gross–Pitaevskii, or nonlinear Schrödinger, equation i ψ_t = −a ∇²ψ + potential ψ − s |ψ|² ψ,
//! by Runge–Kutta (RK4) on a grid of nodes. `twin/` is the scheme in a page.

mod background;
mod classical;
mod diagnostics;
mod eigen;
mod faces;
mod formula;
mod gauge;
mod imprint;
mod instrument;
mod landscape;
mod layer;
mod levels;
mod measurement;
mod model;
mod needs;
mod outputs;
mod schema;
mod scheme;
mod solver;
mod source;
mod spectrum;
mod stability;
mod step;
mod stretch;
#[cfg(test)]
mod tests;
mod tools;
#[cfg(test)]
mod twin;
mod views;
mod walls;
mod warnings;

use super::{Arrays, Contents, Footing, Method, Plan, Unit, choose_time_step};
use crate::error::{Error, Result};
use crate::gpu::{Limits, Shader, largest_binding};
use crate::ops::Fft;
use crate::scene::common::{grid, time};
use crate::scene::{Edit, Settings};
use crate::text::significant;
use formula::{forecast, stride_for};
use instrument::{Form, Instrument};
use model::{Model, Term};
use outputs::{fields, totals};
use schema::measurement::{EVERY, OBSERVABLE, Observable, RATE};
use stability::audit;
use stability::rates::Rates;
use stability::steering::Steering;
use step::march::{March, Strip};
use step::painter::{Paint, Painter};
use step::tiles::{Tiles, Tiling};
use step::{edges, stages, state};

/// The formulas that only diagnostics read are checked at about this many nodes.
const DIAGNOSTIC_SAMPLES: usize = 1 << 12;
/// In one step. More would hold the GPU for too long.
const MOST_DETECTIONS: f64 = 1e4;

pub const METHOD: Method = Method {
    name: "nlse",
    subject: "Condensates",
    summary: "The nonlinear Schrödinger equation i ψ_t = −a ∇²ψ + potential ψ − s |ψ|² ψ, by RK4 with a Laplacian \
        of fourth or second order.",
    schema: schema::SCHEMA,
    needs: needs::all,
    plan,
    build: solver::build,
    migration,
};

fn plan(settings: &Settings, limits: &Limits) -> Result<Plan> {
    let model = Model::read(settings)?;
    model.grid.check_fits(largest_binding(limits), |grid| {
        // A strip one node wide has two ratios for every node.
        let nodes = grid.nodes().as_dvec3().element_product();
        let links =
            if model.has_links() { grid.axes as f64 * nodes } else { 0.0 } + stretch::most_weights(&model, grid);
        8.0 * nodes.max(links).max(edges::count(grid.nodes(), grid.axes))
    })?;
    let stride = stride_for(&model.lattice, DIAGNOSTIC_SAMPLES);
    model.exact.iter().try_for_each(|exact| exact.wave_values(&model.lattice, stride).map(drop))?;
    model.regions.iter().try_for_each(|region| region.real_values(&model.lattice, stride, 0.0).map(drop))?;
    if let Some(levels) = &model.levels {
        eigen::limits::check(&model, levels.count, limits, settings.grid().flag(&grid::ARTEFACT))?;
    }
    let rates = Rates::estimate(&model)?;
    let steering = Steering { model: &model, rates: &rates };
    let time_step = choose_time_step(settings, rates.stability_limit(), steering.first_step())?;
    check_ahead(settings, steering)?;
    check_measurements(&model, time_step, limits)?;
    let mut units = outputs::units::all(settings.units(), &model);
    units.add(&["helix"], Unit::new("", (views::helix::RADIUS * model.grid.size.x).recip()));
    let shares = model.levels.as_ref().map(|levels| eigen::overlaps::monitor(levels.count));
    let imprinting = model.buttons.iter().map(|button| button.press.clone());
    let sound_speed = |density: f64| (2.0 * model.a * model.s.abs() * density).sqrt();
    let is_carved = model.possible_imprints().any(|imprint| !imprint.adds());
    let meshes = &["psi", "psi_2"][..model.components().count()];
    Ok(Plan {
        monitors: shares.into_iter().chain(measurement::outputs::monitors(&model, &units)).collect(),
        meters: Vec::new(),
        is_static: false,
        // The edges' ratios and the cells' lengths rest on these.
        footing: Footing { numbers: vec![model.layer.density, model.layer.is_stretched.into()], ..Footing::default() },
        time_step,
        stability_limit: Some(rates.stability_limit()),
        updates: model.lattice.len(),
        update_unit: "point",
        bytes_an_update: bytes_an_update(&model),
        counter: None,
        fields: fields::probed(&model),
        totals: totals::all(&model, settings, &mut units)?,
        views: views::all(&model, &rates, time_step, limits),
        warnings: warnings::all(&model, &rates).into_iter().map(Into::into).collect(),
        buttons: imprinting.chain(model.instruments.iter().filter_map(Instrument::button)).collect(),
        units,
        objections: model.layer.objection(&model.grid, sound_speed, is_carved, model.end).into_iter().collect(),
        contents: Contents { matter_waves: Some(*settings.units()), ..Contents::plain(meshes, &model.lattice) },
        shaders: shaders(&model, time_step, limits)?,
        grid: model.grid.clone(),
        audit: Some(audit::audit(model, rates)),
    })
}

/// A state that was saved in an absorbing potential stays in one, since stretched cells would give it another meaning.
fn migration(settings: &Settings, arrays: &Arrays) -> Result<Vec<Edit>> {
    let table = settings.table(&schema::NLSE);
    let Model { layer, grid, .. } = Model::read(settings)?;
    let edit = Edit::set(table.key(schema::LAYER_STRENGTH.key), layer::suited_strength(table, &grid, layer.thickness)?);
    Ok((layer.is_chosen && !arrays.0.contains_key(layer::SAVED)).then_some(edit).into_iter().collect())
}

/// A fast kernel reads ψ and the potential and writes ψ; four separate stages also read one another's results.
fn bytes_an_update(model: &Model) -> f64 {
    let links = if model.has_links() { 32.0 * model.grid.axes as f64 } else { 0.0 };
    match () {
        () if Tiles::can_advance(model) => 20.0 / f64::from(Tiling::most_steps(model)),
        () if March::can_advance(model) => 44.0,
        () if model.is_spinor() => 2.0 * (168.0 + links),
        () => 120.0 + links,
    }
}

fn check_measurements(model: &Model, time_step: f64, limits: &Limits) -> Result<()> {
    for instrument in &model.instruments {
        let refuse = |key: &str, cause: String| Err(Error::at(format!("{}.{key}", instrument.path), cause));
        if instrument.observable() == Observable::Momentum && !spectrum::fits(model, limits) {
            return refuse(OBSERVABLE.key, "needs a Fourier transform that is too large for this adapter".to_owned());
        }
        if instrument.measurement().and_then(|own| own.every).is_some_and(|every| every < time_step) {
            return refuse(EVERY.key, format!("must be at least the time step, {}", significant(time_step, 3)));
        }
        if matches!(instrument.form, Form::Density(rate) if rate * time_step > MOST_DETECTIONS) {
            return refuse(RATE.key, format!("must be at most {}", significant(MOST_DETECTIONS / time_step, 3)));
        }
    }
    Ok(())
}

/// Refuses a moving formula that fails before the end, and a given step that the potential will outrun by then.
fn check_ahead(settings: &Settings, steering: Steering) -> Result<()> {
    let model = steering.model;
    let times = settings.table(&time::SECTION);
    let span = [0.0, model.end.unwrap_or(0.0)];
    let mut moving = model.regions.iter().chain(model.terms()).filter(|each| each.formula.uses_input(3));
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
    let mut shaders = vec![spectrum::Spectrum::shader()];
    for term in model.terms() {
        shaders.push(Painter::shader(term, Paint::Term(Term::Potential))?);
    }
    shaders
        .extend(stages::Stages::shaders(model).into_iter().chain(state::State::shaders(model)).chain(Fft::shaders()));
    let tilings = Tiling::candidates(model, limits).into_iter().filter(|_| Tiles::can_advance(model));
    shaders.extend(tilings.map(|tiling| tiling.shader(model)));
    let strips = Strip::candidates(model, limits).into_iter().filter(|_| March::can_advance(model));
    shaders.extend(strips.map(|strip| strip.shader(model)));
    shaders.extend(diagnostics::recordings(model, time_step).into_iter().flatten().map(|recording| recording.shader()));
    if model.levels.is_some() {
        shaders.extend(eigen::shaders(model).into_iter().chain(eigen::overlaps::Overlaps::shaders(model)));
    }
    shaders.extend(measurement::laboratory::shaders(model));
    for function in model.exact.iter().chain(&model.regions) {
        shaders.push(Painter::shader(function, Paint::Wave)?);
    }
    Ok(shaders)
}
