//! What can be read of a condensate: fields, totals, and the buffers behind them.

pub mod diagnostics;
pub mod fields;
pub mod sheet;
pub mod spectrum;
pub mod spin;
pub mod totals;
pub mod units;
