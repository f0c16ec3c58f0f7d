//! The unit in which a measure is shown.

use super::probe::Probe;
use crate::error::Result;
use crate::formula::Quantity;
use crate::scene::common::measure::*;
use crate::scene::{Settings, Table};
use crate::solvers::{Across, Monitor};
use crate::units::{Dimension, Si, Unit};

/// The one that it states; or else the one that its probe and fit give; or else that of its theory.
pub fn read(table: &Table, settings: &Settings, probes: &[Probe], monitor: Option<&Monitor>) -> Result<Unit> {
    let units = settings.units();
    let slot = table.slots.iter().find(|slot| slot.param.key == THEORY.key);
    let theory = slot.and_then(|slot| slot.written.as_ref()?.as_str()).unwrap_or_default().trim();
    let expected = settings.scope.dimension_of(theory).ok().and_then(|found| found.sure());
    let fitted = of_fit(table, settings, probes, monitor)?;
    let measured = Si::parse(fitted.symbol).map(|unit| unit.dimension);
    if let Some((expected, measured)) = expected.zip(measured).filter(|(expected, measured)| expected != measured) {
        return Err(table.error(&THEORY, format!("\"{theory}\" is {expected}, but the fit gives {measured}")));
    }
    if let Ok(symbol) = table.text(&UNIT) {
        return match (Si::parse(symbol), measured.or(expected)) {
            (Some(unit), Some(own)) if unit.dimension != own => {
                Err(format!("\"{symbol}\" measures {}, but this is {own}", unit.dimension))
            }
            (None, None) => Ok(Unit::new(symbol, 1.0)),
            _ => units.unit(symbol),
        }
        .map_err(|cause| table.error(&UNIT, cause));
    }
    // A theory that is one quantity or one variable reads as it is written.
    let written = Quantity::parse(theory).and_then(|own| units.unit(&own.symbol).ok());
    let unit = match (written.unwrap_or(settings.unit_of(theory)), expected) {
        (unit, Some(_)) if unit != Unit::NONE => return Ok(unit),
        (_, Some(dimension)) if fitted == Unit::NONE => units.usual(dimension),
        _ => fitted,
    };
    Ok(units.suited(unit, table.number(&THEORY)?))
}

/// None where a formula stands between the probe and the result, as nothing is then sure.
fn of_fit(table: &Table, settings: &Settings, probes: &[Probe], monitor: Option<&Monitor>) -> Result<Unit> {
    let units = settings.units();
    let name = table.text(&PROBE)?;
    let samples = probes.iter().find(|probe| probe.name == name).map_or(Unit::NONE, |probe| probe.sample_unit);
    let samples = monitor.filter(|own| own.name() == name).map_or(samples, |own| own.unit);
    let across = match monitor {
        Some(own) if own.is_angular() => Unit::new("°", 1.0),
        Some(Monitor { across: Across::Outcomes(outcomes), .. }) => outcomes.unit,
        Some(_) => units.hertz(),
        None => units.usual(Dimension::TIME),
    };
    let is_position = Si::parse(samples.symbol).is_some_and(|unit| unit.dimension == Dimension::LENGTH);
    let result = table.text(&RESULT).ok().map(|result| result.replace(' ', ""));
    Ok(match (table.word(&FIT)?, result.as_deref()) {
        _ if table.has(&RELATIVE_TO) => Unit::NONE,
        (FitKind::Frequency, Some("2*pi*value")) => units.angular(),
        (FitKind::Frequency, Some("1/value")) => units.usual(Dimension::TIME),
        (_, Some(_)) | (FitKind::Drift | FitKind::Power | FitKind::Quality, _) => Unit::NONE,
        (FitKind::Peak | FitKind::Trough | FitKind::Width, _) => across,
        (FitKind::Frequency | FitKind::Growth | FitKind::PeakGrowth | FitKind::Slope, _) if monitor.is_some() => {
            Unit::NONE
        }
        (FitKind::Frequency | FitKind::Resonance, _) => units.hertz(),
        (FitKind::Growth | FitKind::PeakGrowth, _) => units.usual(Dimension::FREQUENCY),
        (FitKind::Slope, _) if is_position => units.usual(Dimension::SPEED),
        (FitKind::Slope, _) => Unit::NONE,
        (FitKind::Mean | FitKind::Amplitude | FitKind::Max | FitKind::Min | FitKind::Last | FitKind::At, _) => samples,
    })
}
