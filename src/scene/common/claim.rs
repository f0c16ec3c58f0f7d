//! The keys of an entry that states what theory expects. `premises.rs` keeps them up to date.

use super::*;

pub const WITHDRAWN: Param = shown(
    "withdrawn",
    "Withdrawn by",
    Kind::Text,
    "Written when an edit changes what the theory describes. Remove it if the theory holds all the same.",
);
pub const UNIVERSAL: Param =
    shown("universal", "Always holds", Kind::Flag, "No edit withdraws the theory. This suits a conservation law.");

/// What was edited, if that has withdrawn the entry's theory.
pub fn withdrawn_by(entry: &Table) -> Option<&str> {
    let mark = entry.text(&WITHDRAWN).ok().filter(|_| !entry.flag(&UNIVERSAL))?;
    mark.split('#').next().map(str::trim).filter(|cause| !cause.is_empty())
}
