//! `fieldscope list` and `fieldscope describe`. Neither needs an adapter.

use std::path::Path;

use serde_json::json;

use super::check::why_no_theory;
use super::print;
use super::source::{Edits, Source};
use crate::error::{Error, Result};
use crate::scene::common::{self, NOTE};
use crate::scene::reference;
use crate::simulation::{Measure, Setup};
use crate::solvers::{self, Method};
use crate::text::{plain, prefixed, significant};

pub fn list(json: bool) -> Result<()> {
    let gallery = Setup::gallery()?;
    if json {
        let entry = |setup: &Setup| json!({"name": setup.scene.origin(), "solver": setup.method.name, "dimensions": setup.settings.axes, "title": plain(&setup.title())});
        return print(format!("{:#}", json!(gallery.iter().map(entry).collect::<Vec<_>>())));
    }
    gallery.iter().try_for_each(|setup| {
        let name = setup.scene.origin();
        print(format!("{name:26} {:5} {}D  {}", setup.method.name, setup.settings.axes, plain(&setup.title())))
    })
}

pub fn describe(subject: &Path, edits: &Edits) -> Result<()> {
    match solvers::find(&subject.to_string_lossy()) {
        Ok(method) if edits.parse()?.is_empty() => print(solver_text(method)),
        Ok(method) => Err(Error::at("--set", format!("changes a scene, and \"{}\" is a solver", method.name))),
        Err(_) => print(scene_text(&Source::open(subject, edits)?.setup)),
    }
}

fn solver_text(method: &Method) -> String {
    let keys = [method.schema.sections, common::SECTIONS].map(reference::markdown).concat();
    format!("# {}: `solver = \"{}\"`\n\n{}\n{}", method.subject, method.name, method.summary, keys.trim_end())
}

fn scene_text(setup: &Setup) -> String {
    let Setup { plan, settings, .. } = setup;
    let number = |value: f64| significant(value, 6);
    let each_axis = |values: glam::DVec3| values.to_array().map(number)[..settings.axes].join(" × ");
    let mut text = format!("{}\n", plain(&setup.title()));
    text.extend(settings.heading.text(&NOTE).map(|note| format!("\n{}\n", plain(note.trim()))));
    text.extend(setup.equation(false).map(|equation| format!("\n{}\n", plain(&equation))));
    let mut block = |heading: &str, rows: Vec<(&str, String)>| {
        text.extend((!rows.is_empty()).then(|| format!("\n{heading}\n")));
        text.extend(rows.iter().map(|(name, about)| format!("  {:22} {}\n", plain(name), plain(about))));
    };
    let work = match plan.counter {
        Some(_) => "takes as long as it needs".to_owned(),
        None => format!("updates {} {}s", prefixed(plan.updates as f64, ""), plan.update_unit),
    };
    let run = vec![
        ("solver", setup.method.name.to_owned()),
        ("size", each_axis(plan.grid.size)),
        ("cells", each_axis(plan.grid.cells.as_dvec3())),
        ("each step", work),
        ("time step", number(plan.time_step)),
        ("end", setup.end.map_or("none".to_owned(), number)),
    ];
    block("Run", run);
    let sliders = settings.sliders.iter().map(|slider| {
        let [value, min, max] = [slider.value, slider.min, slider.max].map(|value| slider.unit.show(value, 6));
        (slider.name.as_str(), format!("{value}  ({}, {min} to {max})", slider.label))
    });
    block("Sliders", sliders.collect());
    let is_slider = |name: &str| settings.sliders.iter().any(|slider| slider.name == name);
    let constants = settings.scope.constants().filter(|(name, _)| !is_slider(name) && !settings.is_exercise());
    block("Other variables", constants.map(|(name, value)| (name, settings.unit_of(name).show(value, 6))).collect());
    block("Views", plan.views.iter().map(|view| (view.name.as_str(), view.label.clone())).collect());
    block("Fields for probes", plan.fields.iter().map(|field| (field.name.as_str(), field.label.clone())).collect());
    block("Totals for probes", plan.totals.iter().map(|total| (total.name.as_str(), total.label.clone())).collect());
    block("Probes", setup.probes.iter().map(|probe| (probe.name.as_str(), probe.label.clone())).collect());
    block("Monitors", plan.monitors.iter().map(|monitor| (monitor.name(), monitor.field.label.clone())).collect());
    let theory = |measure: &Measure| match measure.theory.is_nan() {
        true => format!("theory {}", why_no_theory(measure.withdrawn_by.as_deref())),
        false => format!("theory {}", measure.unit.show(measure.theory, 6)),
    };
    block("Measures", setup.measures.iter().map(|measure| (measure.name.as_str(), theory(measure))).collect());
    block("Warnings", setup.objection.iter().chain(&plan.warnings).map(|warning| ("", warning.text.clone())).collect());
    text.trim_end().to_owned()
}
