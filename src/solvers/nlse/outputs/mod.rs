//! What can be read of a condensate: fields and totals.

pub mod fields;
pub mod sheet;
pub mod spin;
pub mod totals;
pub mod units;
