//! `[[wall]]`: shapes and strokes of constant potential.

use std::sync::OnceLock;

use glam::Vec2;

use super::formula::min_max;
use super::schema::wall::{HEIGHT, SECTION};
use crate::error::Result;
use crate::ops::Lattice;
use crate::physics::raster::{Layer, Stack};
use crate::scene::shape::Shape;
use crate::scene::{Grid, Settings};

pub struct Walls {
    /// Each with its height.
    shapes: Vec<(Shape, f64)>,
    grid: Grid,
    values: OnceLock<Vec<Vec2>>,
    range: OnceLock<[f64; 2]>,
}

impl Walls {
    pub fn read(settings: &Settings, grid: &Grid) -> Result<Self> {
        let wall = |table| Ok((Shape::read(table, grid, 0.0)?, table.number(&HEIGHT)?));
        let shapes = settings.list(&SECTION).iter().map(wall).collect::<Result<_>>()?;
        Ok(Self { shapes, grid: grid.clone(), values: OnceLock::new(), range: OnceLock::new() })
    }

    pub fn is_empty(&self) -> bool {
        self.shapes.is_empty()
    }

    /// The depth of the deepest well, whatever the cells.
    pub fn deepest(&self) -> f64 {
        self.shapes.iter().fold(0.0, |depth, (_, height)| depth.max(-height))
    }

    /// The least and the most that they add to the potential at a node.
    pub fn range(&self) -> [f64; 2] {
        *self.range.get_or_init(|| min_max(self.values().iter().map(|value| value.x.into()).chain([0.0])))
    }

    pub fn peak(&self) -> f64 {
        self.range()[1].max(-self.range()[0])
    }

    /// Over each node's cell, their mean height and the share that they fill. With no walls, one zero stands for all.
    pub fn values(&self) -> &[Vec2] {
        self.values.get_or_init(|| {
            if self.is_empty() {
                return vec![Vec2::ZERO];
            }
            let layers: Vec<_> = self.shapes.iter().map(|(shape, _)| Layer::plain(shape)).collect();
            let held = |layer: Option<usize>, _| {
                let height = layer.map_or(0.0, |layer| self.shapes[layer].1);
                [height, f64::from(height != 0.0)]
            };
            let means = Stack::new(&self.grid, &layers, 0.0).means(&Lattice::on(&self.grid, [false; 3]), held);
            means.into_iter().map(|[height, share]| Vec2::new(height as f32, share as f32)).collect()
        })
    }
}
