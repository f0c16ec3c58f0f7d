//! Particle-in-cell: relativistic particles in one to three dimensions, with three momenta, in the fields that they make.

mod audit;
mod averages;
mod curves;
mod dilution;
mod driving;
mod faint;
mod felt;
mod gates;
mod history;
mod means;
mod monitoring;
mod needs;
mod noise;
mod objections;
mod orbits;
mod outputs;
mod read;
mod reference;
mod schema;
mod solver;
mod state;
mod tables;
mod tags;
#[cfg(test)]
mod tests;
mod time_step;
#[cfg(test)]
mod twin;
mod views;
mod warnings;

use super::{Contents, Method, Plan, View, fourier};
use crate::error::Result;
use crate::gpu::{Limits, Shader, largest_binding};
use crate::physics::maxwell::nodal;
use crate::physics::particles::{Collider, Deposit, Ensemble, Feeder, Histograms, Plasma};
use crate::physics::poisson;
use crate::scene::Settings;
use crate::scene::common::time;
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
    migration: |_, _| Ok(Vec::new()),
};

fn plan(settings: &Settings, limits: &Limits) -> Result<Plan> {
    let plasma = read::plasma(settings)?;
    read::check_fits(&plasma, limits)?;
    let model = &plasma.maxwell;
    let monitors = monitoring::read(settings, &plasma)?;
    monitors.iter().try_for_each(|monitor| monitor.check_fits(model, largest_binding(limits)))?;
    let views = views::views(settings, &plasma, &monitors)?;
    let mut footing = objections::footing(settings, &plasma);
    footing.numbers.extend(monitoring::footing(&monitors, model));
    let cells = plasma.grid().cells.as_u64vec3().element_product();
    let mut units =
        outputs::units(settings.units(), &plasma, settings.table(&time::SECTION).number(&time::END).unwrap_or(0.0));
    Ok(Plan {
        monitors: monitors
            .iter()
            .enumerate()
            .map(|(number, own)| fourier::declared(number, own, model, &units))
            .collect(),
        meters: Vec::new(),
        is_static: false,
        footing,
        time_step: plasma.maxwell.time_step,
        stability_limit: (!plasma.is_frozen).then(|| plasma.stability_limit()),
        updates: plasma.species.iter().map(|own| own.count.map_or(cells * u64::from(own.per_cell), u64::from)).sum(),
        update_unit: "particle",
        bytes_an_update: 24.0 + 8.0 * plasma.grid().axes as f64,
        audit: Some(audit::audit(&plasma)),
        counter: None,
        fields: [outputs::fields(&plasma), means::fields(&plasma, settings.units(), &mut units)].concat(),
        totals: [outputs::totals(&plasma), averages::totals(&plasma, settings.units(), &mut units)].concat(),
        warnings: warnings::warnings(&plasma),
        buttons: Vec::new(),
        units,
        objections: monitors
            .iter()
            .filter_map(|own| own.objection(model))
            .chain(super::launching::objections(&plasma.maxwell))
            .chain(dilution::objections(&plasma))
            .collect(),
        contents: Contents {
            metres: settings.units().size_of(Dimension::LENGTH).or(Some(1.0)),
            ..state::contents(&plasma)
        },
        shaders: [shaders(settings, &plasma, &views, limits), monitoring::shaders(&plasma, &monitors)].concat(),
        views,
        grid: plasma.maxwell.grid,
    })
}

fn shaders(settings: &Settings, plasma: &Plasma, views: &[View], limits: &Limits) -> Vec<Shader> {
    let [current, deposit @ ..] = Deposit::shaders(plasma);
    let mut shaders =
        [&Ensemble::shaders(plasma, limits)[..], &deposit, &nodal::shaders(&plasma.maxwell, &current)].concat();
    let model = &plasma.maxwell;
    shaders.extend(poisson::shaders().into_iter().chain(means::shaders(plasma, limits)));
    shaders.extend(plasma.collisions.iter().map(|collision| Collider::shader(plasma, *collision)));
    shaders.extend(nodal::Stages::settling_shader(model));
    shaders.extend(nodal::Battery::shaders(model).into_iter().filter(|_| model.has_voltages()));
    shaders.extend(nodal::Drives::shaders(model).into_iter().chain([felt::Felt::shader(plasma)]).flatten());
    shaders.extend(plasma.species.iter().any(|own| own.is_fed).then(|| Feeder::shader(plasma)));
    shaders.extend(plasma.species.iter().any(|own| own.is_test).then(|| orbits::shader(plasma)));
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
