//! Particle-in-cell: relativistic particles with one coordinate and three momenta, in the fields that they make.

mod layout;
mod loading;
mod outputs;
mod plasma;
mod sampling;
mod schema;
mod solver;
mod state;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod twin;

use super::{Arrays, Clock, Method, Plan, Solver};
use crate::error::Result;
use crate::gpu::{Encoder, Limits};
use crate::scene::Settings;
use plasma::Plasma;
use solver::{Pic, Shaders};
use state::State;

pub const METHOD: Method = Method {
    name: "pic",
    subject: "Plasma",
    summary: "Maxwell's equations with relativistic charged particles, by charge-conserving particle-in-cell.",
    schema: schema::SCHEMA,
    plan,
    build,
};

fn plan(settings: &Settings, limits: &Limits) -> Result<Plan> {
    let plasma = Plasma::read(settings)?;
    plasma.check_fits(limits)?;
    Ok(Plan {
        time_step: plasma.time_step,
        updates: plasma.species.iter().map(|species| u64::from(plasma.count(species))).sum(),
        update_unit: "particle",
        counter: None,
        fields: outputs::fields(&plasma),
        totals: outputs::totals(&plasma),
        views: outputs::views(&plasma),
        warnings: Vec::new(),
        buttons: Vec::new(),
        units: Default::default(),
        shaders: Shaders::new(&plasma).list(),
        grid: plasma.grid,
    })
}

fn build(encoder: &mut Encoder, settings: &Settings, _: Clock, saved: Option<&Arrays>) -> Result<Box<dyn Solver>> {
    let plasma = Plasma::read(settings)?;
    let state = saved.map_or_else(|| loading::load(&plasma), |arrays| State::restore(&plasma, arrays))?;
    Ok(Box::new(Pic::new(encoder, plasma, state)?))
}
