//! The fields that every contestant starts from.

use crate::error::Result;
use crate::solvers::Arrays;

/// The time step, in cells.
pub const COURANT: f32 = 0.5;

/// Row by row. Ex has one more row than there are cells, and Ey one more column. Hz is half a step behind.
#[derive(Clone)]
pub struct Fields {
    pub cells: [usize; 2],
    pub ex: Vec<f32>,
    pub ey: Vec<f32>,
    pub hz: Vec<f32>,
}

impl Fields {
    pub fn of(cells @ [nx, ny]: [usize; 2], arrays: &Arrays) -> Result<Self> {
        let field = |name, shape: [usize; 2]| arrays.get::<f32>(name, &shape).map(<[f32]>::to_vec);
        Ok(Self { cells, ex: field("ex", [ny + 1, nx])?, ey: field("ey", [ny, nx + 1])?, hz: field("hz", [ny, nx])? })
    }

    pub fn all(&self) -> Vec<f32> {
        [&self.ex[..], &self.ey, &self.hz].concat()
    }
}
