//! Files made from a run.

mod table;

pub use table::ProbeTable;
