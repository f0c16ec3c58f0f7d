//! `[[wall]]`: shapes and strokes of constant potential.

use glam::{UVec3, Vec2};

use super::imprint::index;
use super::schema::wall::{HEIGHT, SECTION};
use crate::error::Result;
use crate::ops::Lattice;
use crate::scene::shape::Shape;
use crate::scene::{Grid, Settings};

/// Each with its height.
pub struct Walls(Vec<(Shape, f64)>);

impl Walls {
    pub fn read(settings: &Settings, grid: &Grid) -> Result<Self> {
        let wall = |table| Ok((Shape::read(table, grid, grid.finest_spacing())?, table.number(&HEIGHT)?));
        settings.list(&SECTION).iter().map(wall).collect::<Result<_>>().map(Self)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The least and the most that they add to the potential.
    pub fn range(&self) -> [f64; 2] {
        self.0.iter().fold([0.0; 2], |[low, high], (_, height)| [low.min(*height), high.max(*height)])
    }

    /// At each node, their height and the share of its cell that they fill. With no walls, one zero stands for all.
    pub fn values(&self, lattice: &Lattice) -> Vec<Vec2> {
        let mut values = vec![Vec2::ZERO; if self.is_empty() { 1 } else { lattice.len() as usize }];
        let cell = lattice.spacing.to_array().into_iter().take(lattice.axes).fold(f64::INFINITY, f64::min);
        for (shape, height) in &self.0 {
            let own = Vec2::new(*height as f32, f32::from(*height != 0.0));
            let mut fill = |node, distance: f64| {
                let value = &mut values[index(lattice, node)];
                *value = value.lerp(own, (0.5 - distance / cell).min(1.0) as f32);
            };
            shape.cover([UVec3::ZERO, lattice.counts], &|node| lattice.position(node), 0.5 * cell, &mut fill);
        }
        values
    }
}
