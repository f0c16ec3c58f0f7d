//! Where the absorbing layers lie, and the box within them.

use glam::{DVec3, UVec3};
use itertools::Itertools;

use super::model::Model;
use super::object::Object;
use crate::error::{Error, Result};
use crate::formula::COORDINATES;
use crate::scene::Cuboid;

impl Model {
    pub fn check_layers(&self) -> Result<()> {
        let Some(axis) = (0..3).find(|&axis| self.layers[axis][0] + self.layers[axis][1] >= self.grid.cells[axis])
        else {
            return Ok(());
        };
        let thickness = self.layers[axis][0].max(self.layers[axis][1]);
        let axis = COORDINATES[axis];
        let cause = format!("the absorbing layers, {thickness} cells each, fill {axis}; add cells or lower grid.layer");
        Err(Error::at("grid.cells", cause))
    }

    pub fn absorbs(&self) -> bool {
        self.layers != [[0; 2]; 3]
    }

    /// The nodes on the inner faces of the absorbing layers, or on the walls.
    pub fn interior_nodes(&self) -> [UVec3; 2] {
        let depth = |end: usize| UVec3::from(self.layers.map(|ends| ends[end]));
        [depth(0), self.grid.cells - depth(1)]
    }

    /// The corners of the box inside the absorbing layers.
    pub fn interior(&self) -> [DVec3; 2] {
        let depth = |end: usize| DVec3::from_array(self.layers.map(|ends| f64::from(ends[end]))) * self.grid.spacing();
        [self.grid.corner() + depth(0), -self.grid.corner() - depth(1)]
    }

    pub fn is_in_layer(&self, point: DVec3) -> bool {
        let [low, high] = self.interior();
        let slack = 1e-6 * self.grid.finest_spacing();
        let beyond = |axis: usize| {
            self.layers[axis][0] > 0 && point[axis] < low[axis] - slack
                || self.layers[axis][1] > 0 && point[axis] > high[axis] + slack
        };
        (0..3).any(beyond)
    }

    /// By its centre. A plain slab or a stroke may run through the layer; that is how a half-space or a waveguide is made.
    pub fn has_copy_in_layer(&self, object: &Object) -> bool {
        let whole = self.grid.cuboid();
        let holds_a_copy = |(axis, end): (usize, usize)| {
            let mut corners = [whole.low(), whole.high()];
            corners[1 - end][axis] = self.interior()[end][axis];
            let mut centers =
                object.shape.copies(Cuboid::between(corners[0], corners[1])).map(|copy| copy.place(DVec3::ZERO));
            centers.any(|center| self.is_in_layer(center) && self.grid.contains(center))
        };
        !object.shape.is_stroke() && self.lined_sides().any(holds_a_copy)
    }

    /// The sides that have an absorbing layer, each as its axis and its end.
    pub fn lined_sides(&self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.grid.axes).cartesian_product(0..2).filter(|&(axis, end)| self.layers[axis][end] > 0)
    }
}
