//! Particle-in-cell: relativistic particles on a line or a plane, with three momenta, in the fields that they make.

mod audit;
mod curves;
mod faint;
mod history;
mod needs;
mod noise;
mod outputs;
mod read;
mod schema;
mod solver;
mod state;
mod tags;
#[cfg(test)]
mod tests;
mod time_step;
#[cfg(test)]
mod twin;
mod views;
mod warnings;

use super::{Contents, Method, Plan, View};
use crate::error::Result;
use crate::gpu::{Limits, Shader};
use crate::physics::maxwell::nodal;
use crate::physics::particles::{Deposit, Ensemble, Histograms, Plasma};
use crate::physics::poisson;
use crate::scene::Settings;
use crate::units::Dimension;
use outputs::Source;

pub const METHOD: Method = Method {
    name: "pic",
    subject: "Plasma",
    summary: "Maxwell's equations with relativistic charged particles, by charge-conserving particle-in-cell.",
    schema: schema::SCHEMA,
    needs: needs::needs,
    plan,
    build: solver::Pic::build,
};

fn plan(settings: &Settings, limits: &Limits) -> Result<Plan> {
    let plasma = read::plasma(settings)?;
    read::check_fits(&plasma, limits)?;
    let views = views::views(settings, &plasma)?;
    let cells = plasma.grid().cells.as_u64vec3().element_product();
    Ok(Plan {
        monitors: Vec::new(),
        meters: Vec::new(),
        is_static: false,
        footing: Default::default(),
        time_step: plasma.maxwell.time_step,
        stability_limit: Some(plasma.stability_limit()),
        updates: plasma.species.iter().map(|species| cells * u64::from(species.per_cell)).sum(),
        update_unit: "particle",
        bytes_an_update: if plasma.is_plane() { 40.0 } else { 32.0 },
        audit: Some(audit::audit(&plasma)),
        counter: None,
        fields: outputs::fields(&plasma),
        totals: outputs::totals(&plasma),
        warnings: warnings::warnings(&plasma),
        buttons: Vec::new(),
        units: outputs::units(settings.units()),
        objections: Vec::new(),
        contents: Contents {
            metres: settings.units().size_of(Dimension::LENGTH).or(Some(1.0)),
            ..state::contents(&plasma)
        },
        shaders: shaders(settings, &plasma, &views, limits),
        views,
        grid: plasma.maxwell.grid,
    })
}

fn shaders(settings: &Settings, plasma: &Plasma, views: &[View], limits: &Limits) -> Vec<Shader> {
    let [current, deposit @ ..] = Deposit::shaders(plasma);
    let mut shaders =
        [&Ensemble::shaders(plasma, limits)[..], &deposit, &nodal::shaders(&plasma.maxwell, &current)].concat();
    shaders.extend(poisson::shaders());
    shaders.extend(history::recording(settings, plasma).iter().flat_map(history::shaders));
    for layer in views.iter().flat_map(|view| &view.panels).flat_map(|panel| &panel.layers) {
        match layer.field.source() {
            Ok(Source::Histogram(shown)) => shaders.push(Histograms::shader(&shown.shader(plasma))),
            Ok(Source::Tags(shown)) => shaders.extend(tags::Tags::shaders(plasma, *shown)),
            _ => {}
        }
    }
    shaders
}
