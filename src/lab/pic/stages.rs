//! The stages of a step, by the study's names.

pub const BFIELD: &str = "BFIELD";
pub const VELCTY: &str = "VELCTY";
pub const POSITN: &str = "POSITN";
pub const CURRNT: &str = "CURRNT";
pub const EFIELD: &str = "EFIELD";
pub const COPYING: &str = "Copying";
pub const REGROUPING: &str = "Regrouping";
