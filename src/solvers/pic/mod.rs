//! Particle-in-cell: relativistic particles on a line or a plane, with three momenta, in the fields that they make.

mod audit;
mod curves;
mod density;
mod electrostatics;
mod exterior;
mod faint;
mod histogram;
mod history;
mod laser;
mod layout;
mod loading;
mod maxwell;
mod needs;
mod outputs;
mod placement;
mod plasma;
mod profile;
mod sampling;
mod schema;
mod solver;
mod species;
mod state;
mod swarm;
mod tags;
#[cfg(test)]
mod tests;
mod time_step;
#[cfg(test)]
mod twin;
mod views;
mod warnings;

use super::{Arrays, Clock, Method, Plan, Solver, View};
use crate::error::Result;
use crate::gpu::{Encoder, Limits, Shader};
use crate::scene::Settings;
use outputs::Source;
use plasma::Plasma;

pub const METHOD: Method = Method {
    name: "pic",
    subject: "Plasma",
    summary: "Maxwell's equations with relativistic charged particles, by charge-conserving particle-in-cell.",
    schema: schema::SCHEMA,
    needs: needs::needs,
    plan,
    build,
};

fn plan(settings: &Settings, limits: &Limits) -> Result<Plan> {
    let plasma = Plasma::read(settings)?;
    plasma.check_fits(limits)?;
    let views = views::views(settings, &plasma)?;
    let cells = plasma.grid.cells.as_u64vec3().element_product();
    Ok(Plan {
        time_step: plasma.time_step,
        stability_limit: Some(plasma.stability_limit),
        updates: plasma.species.iter().map(|species| cells * u64::from(species.per_cell)).sum(),
        update_unit: "particle",
        bytes_an_update: if plasma.is_plane() { 40.0 } else { 32.0 },
        audit: Some(audit::audit(&plasma)),
        counter: None,
        fields: outputs::fields(&plasma),
        totals: outputs::totals(&plasma),
        warnings: warnings::warnings(&plasma),
        buttons: Vec::new(),
        units: Default::default(),
        objections: Vec::new(),
        contents: state::contents(&plasma),
        shaders: shaders(settings, &plasma, &views, limits),
        views,
        grid: plasma.grid,
    })
}

fn shaders(settings: &Settings, plasma: &Plasma, views: &[View], limits: &Limits) -> Vec<Shader> {
    let mut shaders = [&swarm::Swarms::shaders(plasma, limits)[..], &maxwell::Maxwell::shaders(plasma)].concat();
    shaders.extend(history::recording(settings, plasma).iter().flat_map(history::shaders));
    for layer in views.iter().flat_map(|view| &view.panels).flat_map(|panel| &panel.layers) {
        match Source::of(&layer.field) {
            Source::Histogram(shown) => shaders.push(histogram::shader(plasma, shown)),
            Source::Tags(shown) => shaders.extend(tags::Tags::shaders(plasma, shown)),
            _ => {}
        }
    }
    shaders
}

fn build(encoder: &mut Encoder, settings: &Settings, clock: Clock, saved: Option<&Arrays>) -> Result<Box<dyn Solver>> {
    Ok(Box::new(solver::Pic::new(encoder, settings, clock, saved)?))
}
