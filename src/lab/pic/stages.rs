//! The stages of a step, by the study's names.

pub const BFIELD: &str = "BFIELD";
pub const VELCTY: &str = "VELCTY";
pub const POSITN: &str = "POSITN";
pub const CURRNT: &str = "CURRNT";
pub const EFIELD: &str = "EFIELD";
pub const COPYING: &str = "Copying";
pub const REGROUPING: &str = "Regrouping";

/// What a legend calls a stage. Any other name stays as it is.
pub fn spoken(name: &str) -> &str {
    match name {
        BFIELD => "B",
        VELCTY => "Velocity",
        POSITN => "Position",
        CURRNT => "Current",
        EFIELD => "E",
        other => other,
    }
}
