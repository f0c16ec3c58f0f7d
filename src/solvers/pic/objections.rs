//! What cannot go together in a plasma.

use crate::error::{Error, Result};
use crate::physics::maxwell::keys::object;
use crate::physics::maxwell::{Kind, Wave, steady};
use crate::physics::particles::Plasma;
use crate::scene::{Settings, Table};
use crate::solvers::Footing;

pub fn check(plasma: &Plasma, end: f64) -> Result<()> {
    let model = &plasma.maxwell;
    model.check_layers().or_else(|error| if model.absorbs() { Err(error) } else { Ok(()) })?;
    model.charges.iter().try_for_each(|charge| charge.check_path(end))?;
    model.objects.iter().try_for_each(|own| steady::check_current(own, &model.grid))?;
    if let Some(own) = model.objects.iter().find(|own| own.couples_components()) {
        return Err(Error::at(&own.path, "is a crystal or is nonlinear, and cannot go with a plasma"));
    }
    if let Some(own) = model
        .objects
        .iter()
        .find(|own| own.current.is_some() || own.magnetization.is_some())
        .filter(|_| plasma.is_line())
    {
        return Err(Error::at(&own.path, "a coil or a magnet needs two axes or three; on a line, give pic.external"));
    }
    if let Some(own) = model.sources.iter().find(|own| matches!(own.kind, Kind::Wave(Wave { enclosure: Some(_), .. })))
    {
        return Err(Error::at(
            format!("{}.size", own.path),
            "a plane wave cannot be held in a box in a plasma; leave this out",
        ));
    }
    if plasma.filter.passes > 0 && (plasma.has_solids() || !plasma.emitters.is_empty()) {
        return Err(Error::at(
            "pic.smoothing",
            "cannot go with objects or emitters, whose charge it would smear into the plasma",
        ));
    }
    plasma.window.map_or(Ok(()), |_| check_window(plasma))
}

fn check_window(plasma: &Plasma) -> Result<()> {
    let model = &plasma.maxwell;
    let fixed = [
        model.objects.first().map(|own| own.path.as_str()),
        model.sources.first().map(|own| own.path.as_str()),
        model.charges.first().map(|own| own.path.as_str()),
        plasma.emitters.first().map(|own| own.path.as_str()),
        model.absorbs().then_some("the \"pml\" of grid.boundary"),
    ];
    if let Some(path) = fixed.into_iter().flatten().next() {
        return Err(Error::at("pic.moving_window", format!("cannot go with {path}, which it would leave behind")));
    }
    let ahead = || plasma.charged_species().filter(|own| own.is_bare).map(|own| own.charge * own.ahead);
    if ahead().sum::<f64>().abs() > 1e-6 * ahead().map(f64::abs).sum::<f64>() {
        let cause =
            "would meet bare charge, whose field would reach the box before it did; make the plasma ahead neutral";
        return Err(Error::at("pic.moving_window", cause));
    }
    Ok(())
}

/// No current can make a charge or move an object, so those start the run again; and so does what changes its slots.
/// Voltages, currents and magnets change live.
pub fn footing(settings: &Settings, plasma: &Plasma) -> Footing {
    let model = &plasma.maxwell;
    let strengths = [object::VOLTAGE.key, object::CURRENT.key, object::MAGNETIZATION.key];
    let without_strengths = |table: &Table| Table {
        slots: table.slots.iter().filter(|slot| !strengths.contains(&slot.param.key)).cloned().collect(),
        path: table.path.clone(),
    };
    let emitted = plasma.emitters.iter().fold(0_u32, |bits, own| bits | 1 << own.species);
    let mut numbers = vec![emitted.into(), plasma.is_frozen.into(), plasma.domain.fixed_point.charge_bits.into()];
    numbers.extend(
        model
            .objects
            .iter()
            .flat_map(|own| [own.voltage.is_some(), own.current.is_some(), own.magnetization.is_some()])
            .map(f64::from),
    );
    for charge in &model.charges {
        numbers.extend([charge.amount, charge.radius]);
        numbers.extend(charge.place(0.0).into_iter().filter(|_| plasma.is_frozen).flat_map(|place| place.to_array()));
    }
    Footing { tables: settings.list(&object::SECTION).iter().map(without_strengths).collect(), numbers }
}
