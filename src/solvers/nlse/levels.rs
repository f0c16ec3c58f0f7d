//! The eigenstates that a scene asks for, and the mix of them that it starts in.

use glam::DVec3;
use num_complex::Complex64;
use toml_edit::{Array, InlineTable};

use super::schema::eigen::*;
use super::schema::imprint::IMPRINTS;
use crate::error::Result;
use crate::formula::COORDINATES;
use crate::scene::{Edit, Grid, Settings, Table};

/// What a scene asks of the eigensolver.
#[derive(Clone, PartialEq)]
pub struct Levels {
    pub count: usize,
    pub bloch: Option<DVec3>,
    /// The levels that make up the state, from 0, each with its coefficient. It is empty if `initial` does that.
    pub mix: Vec<(usize, Complex64)>,
    pub keeps_state: bool,
}

impl Levels {
    /// `table` is `[nlse]`. Unless the scene `has_state` otherwise, it starts in the lowest level.
    pub fn read(settings: &Settings, table: &Table, grid: &Grid, has_state: bool) -> Result<Option<Self>> {
        let given = table.number(&EIGENSTATES).ok().map(|count| count as usize);
        let mut mix = read_mix(settings.list(&LEVELS), given)?;
        let count = given.or(mix.iter().map(|(level, _)| level + 1).max()).unwrap_or(0);
        let bloch = table.vector(&BLOCH).ok();
        if let Some(bloch) = bloch {
            let is_closed = |axis: usize| !grid.is_periodic(axis);
            if let Some(axis) = (0..grid.axes).find(|&axis| is_closed(axis) && bloch[axis] != 0.0) {
                return Err(
                    table.error(&BLOCH, format!("must be 0 along {}, which is not periodic", COORDINATES[axis]))
                );
            }
            if (0..grid.axes).all(is_closed) {
                return Err(table.error(&BLOCH, "needs a periodic axis"));
            }
            if count == 0 {
                return Err(table.error(&BLOCH, "is that of the eigenstates, so give nlse.eigenstates too"));
            }
        }
        if mix.is_empty() && !has_state {
            mix.push((0, Complex64::ONE));
        }
        Ok((count > 0).then(|| Self { count, bloch, mix, keeps_state: table.flag(&KEEP_STATE) }))
    }
}

fn read_mix(entries: &[Table], count: Option<usize>) -> Result<Vec<(usize, Complex64)>> {
    let mut mix: Vec<(usize, Complex64)> = Vec::new();
    for entry in entries {
        let level = entry.number(&NUMBER)? as usize - 1;
        if let Some(count) = count.filter(|count| level >= *count) {
            return Err(entry.error(&NUMBER, format!("is above nlse.eigenstates, which is {count}")));
        }
        let weight = Complex64::from_polar(entry.number(&AMPLITUDE)?, entry.number(&PHASE)?.to_radians());
        match mix.iter_mut().find(|(known, _)| *known == level) {
            Some((_, sum)) => *sum += weight,
            None => mix.push((level, weight)),
        }
    }
    let size = mix.iter().map(|(_, weight)| weight.norm_sqr()).sum::<f64>().sqrt();
    match entries.first().filter(|_| size < 1e-12) {
        Some(entry) => Err(entry.error(&AMPLITUDE, "the levels add up to nothing; give one of them an amplitude")),
        None => Ok(mix.into_iter().map(|(level, weight)| (level, weight / size)).collect()),
    }
}

/// The edits that make a level, counted from 0, the whole state. If it `joins` the others, it goes in or out of them.
pub fn loading(settings: &Settings, level: usize, joins: bool) -> Vec<Edit> {
    let entry = InlineTable::from_iter([(NUMBER.key, level as i64 + 1)]);
    let entries = settings.list(&LEVELS);
    let mut edits = Vec::new();
    match entries.iter().find(|known| known.number(&NUMBER) == Ok(level as f64 + 1.0)) {
        Some(known) if joins && entries.len() > 1 => edits.push(Edit::remove(&known.path)),
        None if joins => edits.push(Edit::append(LEVELS.key, entry)),
        _ => edits.push(Edit::set(LEVELS.key, Array::from_iter([entry]))),
    }
    edits.extend(settings.list(&IMPRINTS).iter().rev().map(|imprint| Edit::remove(&imprint.path)));
    edits
}
