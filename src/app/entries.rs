//! Edits that add a ready-made entry to a list or a slider to the scene, copy one, or take one out.

use std::f64::consts::PI;

use glam::DVec3;
use toml_edit::{InlineTable, Value as Toml};

use crate::error::{Error, Result};
use crate::formula::{Formula, Scope, is_name};
use crate::scene::common::{NAME, measure, probe, theory, view};
use crate::scene::{Arity, Edit, Grid, Handle, Scene, Section, Settings, Table, Tool, Value, is_reading_of};
use crate::session::tidy;
use crate::simulation::Setup;
use crate::solvers::View;

/// The power of ten at or below `size`.
pub fn round_step(size: f64) -> f64 {
    10f64.powf(size.max(1e-30).log10().floor())
}

pub fn snapped(value: f64, step: f64) -> f64 {
    step * (value / step).round()
}

/// A formula of a tool or a handle.
pub fn evaluate(formula: &str, settings: &Settings, grid: &Grid) -> Result<f64> {
    let mut scope = Scope::default();
    let tables = settings.sections.iter().filter(|(section, _)| section.most.is_none()).flat_map(|(_, tables)| tables);
    for slot in tables.flat_map(|table| &table.slots) {
        if let Some(number) = slot.value.as_ref().and_then(Value::number) {
            scope.define(slot.param.key, number.into());
        }
    }
    scope.define("L", (0..grid.axes).map(|axis| grid.size[axis]).fold(f64::INFINITY, f64::min).into());
    scope.define("h", grid.finest_spacing().into());
    let sources =
        settings.sections.iter().filter(|(section, _)| section.key == "source").flat_map(|(_, tables)| tables);
    let wavelength = sources.last().and_then(|last| {
        let written = last.slots.iter().filter(|slot| slot.written.is_some());
        let number = |key: &str| written.clone().find(|slot| slot.param.key == key)?.value.as_ref()?.number();
        number("wavelength").or(number("frequency").map(f64::recip))
    });
    scope.define("wavelength", wavelength.unwrap_or(18.0 * grid.finest_spacing()).into());
    // New charges, voltages and currents are as strong as those that the scene has, and otherwise give a field of about 1.
    let largest = |list: &str, key: &str| {
        let tables = settings.sections.iter().filter(|(section, _)| section.key == list).flat_map(|(_, tables)| tables);
        tables.filter_map(|table| table.get(key)?.number()).map(f64::abs).filter(|size| *size > 0.0).reduce(f64::max)
    };
    let reach = 0.25 * (0..grid.axes).map(|axis| grid.size[axis]).fold(f64::INFINITY, f64::min);
    let area = if grid.axes == 3 { 4.0 * PI * reach * reach } else { 2.0 * PI * reach };
    let applied = |key: &str| {
        let Value::Table(table) = settings.find("fdtd.applied")?.1.value.as_ref()? else { return None };
        Some(table.numbers_at(key, 0.0)?.into_iter().fold(0.0, f64::hypot)).filter(|size| *size > 0.0)
    };
    let magnets = settings
        .sections
        .iter()
        .flat_map(|(_, tables)| tables)
        .filter_map(|table| table.numbers_at("magnetization", 0.0));
    let magnet = magnets.flatten().map(|part| part.abs() / 8.0).filter(|size| *size > 0.0).reduce(f64::max);
    let of_charges = largest("charge", "charge").map(|charge| charge / area);
    let electric = of_charges.or(largest("object", "voltage").map(|voltage| voltage / reach)).or(applied("e"));
    let magnetic = largest("object", "current").map(|current| current / (2.0 * PI * reach)).or(magnet).or(applied("b"));
    let [electric, magnetic] = [electric.or(magnetic), magnetic.or(electric)].map(|size| size.unwrap_or(1.0));
    scope.define("charge", (electric * area).into());
    scope.define("voltage", (electric * reach).into());
    scope.define("current", (magnetic * 2.0 * PI * reach).into());
    Ok(Formula::parse(formula, &scope).map_err(Error::failure)?.evaluate(&[]).re)
}

/// The tool's entry, with a name that is free. A probe reads what `view` shows.
pub fn entry(section: &Section, tool: &Tool, setup: &Setup, view: &View) -> Result<InlineTable> {
    let settings = &setup.settings;
    let template: Toml = format!("{{ {} }}", tool.entry).parse().map_err(Error::failure)?;
    let mut entry = InlineTable::from_iter([(NAME.key, free_name(section, tool.name, settings))]);
    for (key, value) in template.as_inline_table().into_iter().flatten() {
        let is_per_axis = section.params.iter().any(|param| param.key == key && param.arity == Arity::PerAxis);
        let value = match value.as_array() {
            Some(list) if is_per_axis => list.iter().take(settings.axes).cloned().collect(),
            _ => value.clone(),
        };
        entry.insert(key, worked_out(&value, setup, view)?);
    }
    for slot in settings.list(section).last().into_iter().flat_map(|last| &last.slots) {
        if tool.inherits.contains(&slot.param.key) {
            entry.remove(slot.param.key);
            entry.extend(slot.written.clone().map(|written| (slot.param.key, written)));
        }
    }
    entry.fmt();
    Ok(entry)
}

fn worked_out(value: &Toml, setup: &Setup, view: &View) -> Result<Toml> {
    if let Some(list) = value.as_array() {
        return list.iter().map(|item| worked_out(item, setup, view)).collect();
    }
    if let Some(table) = value.as_inline_table() {
        let inner = table.iter().map(|(key, item)| Ok((key, worked_out(item, setup, view)?)));
        return inner.collect::<Result<InlineTable>>().map(Toml::from);
    }
    let found = |name: Option<&String>, lack: &str| name.map(Toml::from).ok_or_else(|| Error::input(lack));
    match value.as_str().and_then(|text| text.strip_prefix('=')) {
        None => Ok(value.clone().decorated("", "")),
        Some("glow") => {
            let known = ["color", "intensity"]
                .into_iter()
                .find(|name| setup.plan.fields.iter().any(|field| field.name == *name));
            known.map_or_else(|| worked_out(&"=field".into(), setup, view), |name| Ok(name.into()))
        }
        Some("field") => {
            let shown = view.panels.iter().flat_map(|panel| {
                // A picture of ψ is one of its density, and is labelled so.
                let labelled = setup.plan.fields.iter().filter(|field| field.label == panel.values.label);
                labelled.chain(panel.layers.iter().map(|layer| &layer.field))
            });
            let mut readable = shown.filter(|shown| setup.plan.fields.iter().any(|field| field.name == shown.name));
            found(readable.next().or(setup.plan.fields.first()).map(|field| &field.name), "there is no field to read")
        }
        Some("total") => found(setup.plan.totals.first().map(|total| &total.name), "there is no total to read"),
        Some("probe") => found(
            setup.probes.last().map(|probe| &probe.name).or(setup.plan.monitors.last().map(|own| &own.field.name)),
            "add a probe first, for this to read",
        ),
        Some(formula) => {
            let number = evaluate(formula, &setup.settings, &setup.plan.grid)?;
            Ok(tidy(snapped(number, round_step(0.1 * number.abs()))))
        }
    }
}

fn free_name(section: &Section, stem: &str, settings: &Settings) -> String {
    // A measure may read any of these by name.
    let is_read = |own: &Section| [probe::SECTION.key, "detector", "measurement"].contains(&own.key);
    let rivals = settings.sections.iter().filter(|(own, _)| own.key == section.key || is_read(own) && is_read(section));
    let is_free =
        |name: &String| rivals.clone().flat_map(|(_, tables)| tables).all(|table| table.text(&NAME) != Ok(name));
    numbered(stem).find(is_free).unwrap_or_default()
}

pub fn free_variable(scene: &Scene, stem: &str) -> String {
    let is_free = |name: &String| scene.variables().iter().all(|(taken, _)| taken != name);
    numbered(&stem.replace([' ', '.'], "_")).find(is_free).unwrap_or_default()
}

fn numbered(stem: &str) -> impl Iterator<Item = String> {
    [stem.to_owned()].into_iter().chain((2..).map(move |number| format!("{stem}{number}")))
}

/// A new slider's name, and the edit that declares it.
pub fn slider(scene: &Scene, stem: &str, label: &str, [value, min, max]: [Toml; 3]) -> (String, Edit) {
    let name = free_variable(scene, if is_name(stem) { stem } else { "slider" });
    let parts = [("value", value), ("min", min), ("max", max), ("label", label.into())];
    let edit = Edit::set(format!("variables.{name}"), InlineTable::from_iter(parts));
    (name, edit)
}

/// A value's numbers and words, however deep in lists they lie.
pub fn leaves(toml: &Toml) -> Vec<&Toml> {
    toml.as_array().map_or(vec![toml], |list| list.iter().flat_map(leaves).collect())
}

pub fn coordinates(point: DVec3, axes: usize, grain: f64) -> Toml {
    point.to_array()[..axes].iter().map(|x| tidy(snapped(*x, round_step(grain)))).collect()
}

/// Puts a new entry where the pointer was let go. A line runs there from where it was pressed.
pub fn put(entry: &mut InlineTable, section: &Section, [pressed, released]: [DVec3; 2], grid: &Grid, grain: f64) {
    let has_ends = |handle: &&Handle| matches!(handle, Handle::Ends(first, _) if entry.contains_key(first));
    // Rounding must not carry it over the edge.
    let inner = (grid.corner() + round_step(grain)).min(DVec3::ZERO);
    let point = |point: DVec3| coordinates(point.clamp(inner, -inner), grid.axes, grain);
    match section.handles.iter().find(has_ends).or(section.handles.first()) {
        Some(Handle::Place(key)) => drop(entry.insert(*key, point(released))),
        Some(Handle::Ends(first, second)) => {
            if let Some(span) = rectangle(entry, [first, second]) {
                return entry.extend([(*first, point(released - 0.5 * span)), (*second, point(released + 0.5 * span))]);
            }
            let half = if pressed.distance(released) < 8.0 * grain { DVec3::X * 0.25 * grid.size } else { DVec3::ZERO };
            // A line that is nearly level is made so.
            let released =
                DVec3::select((released - pressed).abs().cmplt(DVec3::splat(4.0 * grain)), pressed, released);
            entry.extend([(*first, point(pressed - half)), (*second, point(released + half))]);
        }
        _ => {}
    }
}

/// From one corner to the other, if they are those of a rectangle in space.
fn rectangle(entry: &InlineTable, keys: [&str; 2]) -> Option<DVec3> {
    let number = |item: &Toml| item.as_float().or(item.as_integer().map(|whole| whole as f64));
    let corner = |key| {
        let numbers: Vec<f64> = entry.get(key)?.as_array()?.iter().map(number).collect::<Option<_>>()?;
        <[f64; 3]>::try_from(numbers).ok().map(DVec3::from)
    };
    let span = corner(keys[1])? - corner(keys[0])?;
    (span.cmpne(DVec3::ZERO).bitmask().count_ones() == 2).then_some(span)
}

/// The tool's entry, at the middle of the box.
pub fn central(section: &Section, tool: &Tool, setup: &Setup, view: &View) -> Result<InlineTable> {
    let mut entry = entry(section, tool, setup, view)?;
    if tool.icon.is_some() {
        put(&mut entry, section, [DVec3::ZERO; 2], &setup.plan.grid, 0.1 * setup.plan.grid.finest_spacing());
    }
    Ok(entry)
}

/// Adds a tool's entry, with whatever that needs of the scene.
pub fn addition(section: &Section, tool: &Tool, entry: InlineTable, settings: &Settings) -> Vec<Edit> {
    let holds =
        |key, word| settings.find(key).is_some_and(|(_, slot)| slot.value.as_ref().and_then(Value::text) == Some(word));
    let needed = tool.in_plane.filter(|&(key, word)| settings.axes == 2 && !holds(key, word));
    needed.map(|(key, word)| Edit::set(key, word)).into_iter().chain([Edit::append(section.key, entry)]).collect()
}

pub fn copy(section: &Section, table: &Table, settings: &Settings) -> Edit {
    let stem = table.text(&NAME).unwrap_or(section.key).trim_end_matches(|c: char| c.is_ascii_digit());
    let written = table.slots.iter().filter_map(|slot| Some((slot.param.key, slot.written.clone()?)));
    let mut entry: InlineTable = written.collect();
    entry.insert(NAME.key, free_name(section, stem, settings).into());
    entry.fmt();
    Edit::append(section.key, entry)
}

/// Takes an entry out, with the measures, curves and controls that could not do without it.
pub fn removal(section: &Section, table: &Table, settings: &Settings) -> Vec<Edit> {
    let name = table
        .text(&NAME)
        .ok()
        .filter(|_| [probe::SECTION.key, "monitor", "meter", "detector", "measurement"].contains(&section.key));
    let is_instrument = ["detector", "measurement"].contains(&section.key);
    let is_its = |used: &str| {
        name.is_some_and(|name| {
            used == name
                || section.key == "meter" && is_reading_of(name, used)
                || is_instrument
                    && used
                        .strip_prefix(name)
                        .is_some_and(|rest| ["_expected", "_count", "_last", "_mean"].contains(&rest))
        })
    };
    let probes = settings.list(&probe::SECTION).iter().rev();
    let probes: Vec<&Table> =
        probes.filter(|own| is_instrument && own.text(&probe::QUANTITY).is_ok_and(is_its)).collect();
    let is_lost = |used: &str| is_its(used) || probes.iter().any(|own| own.text(&NAME) == Ok(used));
    let reads_it = |other: &&Table| {
        let mut texts = [&measure::PROBE, &measure::RELATIVE_TO].into_iter().filter_map(|param| other.text(param).ok());
        texts.any(|text| is_lost(text) || Formula::names_in(text).iter().any(|used| is_lost(used)))
    };
    // From the end, so that those known by number keep theirs.
    let readers = [&measure::SECTION, &theory::SECTION].into_iter().flat_map(|list| settings.list(list).iter().rev());
    let gone = readers.filter(reads_it).chain(probes.iter().copied()).chain([table]);
    let mut edits: Vec<Edit> = gone.map(|gone| Edit::remove(&gone.path)).collect();
    let controls = settings.table(&view::SECTION).texts(&view::CONTROLS).unwrap_or_default();
    let kept: Vec<&str> = controls.iter().copied().filter(|key| !key.starts_with(&table.key(""))).collect();
    edits.extend((kept != controls).then(|| Edit::set("view.controls", kept.into_iter().collect::<Toml>())));
    edits
}
