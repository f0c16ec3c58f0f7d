//! Real units: their names and dimensions, their sizes in a solver's own units, and how numbers are shown in them.

pub mod constants;
mod dimension;
mod names;
mod scale;
mod shown;
#[cfg(test)]
mod tests;

pub use dimension::Dimension;
pub use names::{Si, Turn, typeset, unknown_unit};
pub use scale::UnitSystem;
pub use shown::Unit;
