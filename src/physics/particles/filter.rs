//! The smoothing of current and charge.

use glam::IVec3;

use crate::physics::images::Nodes;
use crate::scene::Grid;

/// Passes of the binomial, or 1-2-1, filter.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Filter {
    pub passes: u32,
    /// Whether one more pass undoes their effect on long waves, to second order in k.
    pub is_compensated: bool,
    /// Whether the fields that particles feel go through it too, which balances the energy.
    pub is_mutual: bool,
}

impl Filter {
    /// It removes the short waves in which numerical Cherenkov radiation grows.
    pub const FOR_FAST_DRIFT: Self = Self { passes: 4, is_compensated: true, is_mutual: true };

    /// For each pass, the weight of either neighbour.
    pub fn sides(self) -> impl Iterator<Item = f64> {
        let compensator = self.is_compensated.then_some(-0.25 * f64::from(self.passes));
        std::iter::repeat_n(0.25, self.passes as usize).chain(compensator)
    }

    /// Of a density on the nodes, as `particles/smooth.wgsl` does.
    pub fn smooth(self, grid: &Grid, values: Vec<f64>) -> Vec<f64> {
        let nodes = Nodes::of(grid);
        self.sides().flat_map(|side| IVec3::AXES.into_iter().take(grid.axes).map(move |step| (side, step))).fold(
            values,
            |values, (side, step)| {
                let at = |node| nodes.at(&values, node);
                let filtered = |node| (1.0 - 2.0 * side) * at(node) + side * (at(node - step) + at(node + step));
                Nodes::all(nodes.counts).map(filtered).collect()
            },
        )
    }
}
