//! What the physics of a scene asks of its grid.

use glam::DVec3;

/// A length that the grid has to resolve. Its spacings are infinite along an axis that it does not concern.
#[derive(Clone, Debug)]
pub struct Need {
    /// Wider cells than these give a grossly wrong result, and are refused.
    pub widest: DVec3,
    /// The spacing that is chosen when the scene gives no cells.
    pub good: DVec3,
    /// A sentence on what wider cells would do, and to which length.
    pub cause: String,
}

impl Need {
    /// `lengths` must span the `fewest` cells, and by default span `good` many.
    pub fn spanning(lengths: DVec3, [fewest, good]: [f64; 2], cause: String) -> Self {
        Self { widest: lengths / fewest, good: lengths / good, cause }
    }

    /// The same as a guide to the choice of cells, which refuses none.
    pub fn advisory(self) -> Self {
        Self { widest: DVec3::INFINITY, ..self }
    }
}
