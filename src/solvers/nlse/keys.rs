//! The keys of a condensate's scene.

use crate::scene::common::grid;
use crate::scene::{Kind, Param, Schema, Section};

pub const BOUNDARY: Param =
    grid::boundary(&[("zero", "Hard wall"), ("msd", "Steady background"), ("periodic", "Periodic")], "'zero'");
pub const GRID: Section = Section::table("grid", "Grid", &[grid::SIZE, grid::CELLS, BOUNDARY]);

pub const A: Param = Param::number("a", "Dispersion a", "The factor of −∇²ψ: ħ/2m for a particle of mass m.")
    .range(1e-9, 1e9)
    .default("0.5")
    .live();
pub const S: Param =
    Param::number("s", "Nonlinearity s", "Positive attracts, negative repels, and 0 is Schrödinger's own equation.")
        .default("0")
        .live();
pub const POTENTIAL: Param =
    Param::formula("potential", "Potential", "A real formula of position; `x^2/2` is a trap.").default("0").live();
pub const INITIAL: Param =
    Param::formula("initial", "Initial state", "ψ, as a complex formula of position.").required();
pub const SCHEME: Param = Param::choice(
    "scheme",
    "Laplacian",
    &[("2shoc", "Fourth order (2SHOC)"), ("cd2", "Second order (CD2)")],
    "How ∇²ψ is taken on the grid.",
)
.default("'2shoc'")
.live();

pub const RELAX_TIME: Param =
    Param::number("time", "Imaginary time", "How long to relax.").positive().unit("time").required();
pub const RELAX_NORM: Param =
    Param::number("norm", "Norm", "∫|ψ|² is held at this. By default, at that of the initial state.").range(1e-9, 1e12);
pub const RELAX: Param = Param::new(
    "relax",
    "Relax first",
    Kind::Table(&[RELAX_TIME, RELAX_NORM]),
    "Before t = 0, lets the initial state sink toward the ground state in imaginary time.",
);

pub const NLSE: Section = Section::table("nlse", "Condensate", &[A, S, POTENTIAL, INITIAL, SCHEME, RELAX]);

pub const SCHEMA: Schema = Schema { axes: (1, 2), sections: &[GRID, NLSE] };
