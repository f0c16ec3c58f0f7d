//! A `[[collision]]`, read and checked.

use itertools::Itertools;

use super::keys::collision::*;
use super::species::Species;
use crate::error::Result;
use crate::scene::Table;

#[derive(Clone, Copy)]
pub enum Collision {
    /// Between two species, which may be the same.
    Coulomb {
        pair: [usize; 2],
        strength: f64,
    },
    Neutral {
        species: usize,
        rate: f64,
    },
}

impl Collision {
    /// One for each species or pair that the entry names.
    pub fn read(table: &Table, all: &[Species]) -> Result<Vec<Self>> {
        let named = table.texts(&SPECIES).ok().map(|names| {
            names.into_iter().map(|name| Species::find(all, table, &SPECIES, name)).collect::<Result<Vec<_>>>()
        });
        let named = named.transpose()?;
        if named.as_ref().is_some_and(Vec::is_empty) {
            return Err(table.error(&SPECIES, "names none; leave it out to have all of them collide"));
        }
        match (table.number(&COULOMB).ok(), table.number(&RATE).ok()) {
            (None, Some(rate)) => {
                let each = named.unwrap_or_else(|| (0..all.len()).collect()).into_iter().unique();
                Ok(each.map(|species| Self::Neutral { species, rate }).collect())
            }
            (Some(strength), None) => {
                if let Some(&test) = named.iter().flatten().find(|&&index| all[index].is_test) {
                    let cause = format!(
                        "{} is a test species, which cannot push on others; give it a \"rate\"",
                        all[test].name
                    );
                    return Err(table.error(&SPECIES, cause));
                }
                let pairs: Vec<Vec<usize>> = match named.as_deref() {
                    Some(&[only]) => vec![vec![only; 2]],
                    Some(several) => several.iter().copied().sorted().combinations(2).unique().collect(),
                    None => {
                        (0..all.len()).filter(|&index| !all[index].is_test).combinations_with_replacement(2).collect()
                    }
                };
                Ok(pairs.into_iter().map(|pair| Self::Coulomb { pair: [pair[0], pair[1]], strength }).collect())
            }
            (Some(_), Some(_)) => Err(table.error(&RATE, "cannot go with \"coulomb\"; give each an entry of its own")),
            (None, None) => Err(table.error(&COULOMB, "is missing; give it, or the \"rate\" of a neutral gas")),
        }
    }
}
