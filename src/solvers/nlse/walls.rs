//! The part of the potential that is tabulated on the CPU: each `[[wall]]`, Coulomb centre and drawn curve.

use std::sync::OnceLock;

use glam::{DVec2, DVec3, Vec2};
use rayon::prelude::*;

use super::faces::Faces;
use super::formula::min_max;
use super::landscape::{Coulomb, Curve, of_form};
use super::schema::landscape::Form;
use super::schema::wall::{HEIGHT, SECTION};
use crate::error::Result;
use crate::ops::Lattice;
use crate::physics::raster::{Layer, Stack};
use crate::scene::shape::Shape;
use crate::scene::{Grid, Settings};

pub struct Walls {
    /// Each with its height.
    shapes: Vec<(Shape, f64)>,
    pub centers: Vec<Coulomb>,
    curves: Vec<Curve>,
    grid: Grid,
    faces: Faces,
    values: OnceLock<Vec<Vec2>>,
    range: OnceLock<[f64; 2]>,
}

impl Walls {
    /// `a` is that of the equation.
    pub fn read(settings: &Settings, grid: &Grid, a: f64, fourth_order: bool) -> Result<Self> {
        let wall = |table| Ok((Shape::read(table, grid, 0.0)?, table.number(&HEIGHT)?));
        Ok(Self {
            shapes: settings.list(&SECTION).iter().map(wall).collect::<Result<_>>()?,
            centers: of_form(settings, Form::Coulomb)
                .map(|table| Coulomb::read(table, grid, a))
                .collect::<Result<_>>()?,
            curves: of_form(settings, Form::Curve).map(|table| Curve::read(table, grid)).collect::<Result<_>>()?,
            grid: grid.clone(),
            faces: Faces::new(grid, a, fourth_order),
            values: OnceLock::new(),
            range: OnceLock::new(),
        })
    }

    pub fn is_empty(&self) -> bool {
        !self.has_shapes() && self.centers.is_empty() && self.curves.is_empty()
    }

    pub fn has_shapes(&self) -> bool {
        !self.shapes.is_empty()
    }

    /// The depth of the deepest well, whatever the cells.
    pub fn deepest(&self) -> f64 {
        let heights = self.shapes.iter().map(|(_, height)| *height).chain(self.curves.iter().map(Curve::lowest));
        heights.fold(0.0, |depth, height| depth.max(-height))
    }

    /// Each flat wall's least width, the direction across that, and its height. One with slits is taken to be opaque.
    pub fn sheets(&self) -> impl Iterator<Item = (f64, DVec3, f64)> {
        let is_blob = |shape: &Shape| {
            let is_short = |axis: &DVec3| (f64::MIN_POSITIVE..shape.narrowest().0).contains(&shape.reach(*axis));
            self.grid.axes > 1 && !shape.is_stroke() && DVec3::AXES[..self.grid.axes].iter().all(is_short)
        };
        let whole =
            self.shapes.iter().filter(move |(shape, height)| *height != 0.0 && !shape.has_slits() && !is_blob(shape));
        whole.map(|(shape, height)| (shape.narrowest().0, shape.narrowest().1, *height))
    }

    /// Roughly what they add at a point, whatever the cells.
    pub fn height_at(&self, point: DVec3) -> f64 {
        let top = self.shapes.iter().rev().find(|(shape, _)| shape.distance(point) < 0.0);
        let central: f64 = self.centers.iter().map(|center| center.at(&self.grid, point)).sum();
        top.map_or(0.0, |(_, height)| *height) + central + self.drawn(point.x).x
    }

    pub fn tallest(&self) -> f64 {
        self.shapes.iter().fold(0.0, |tallest, (_, height)| tallest.max(height.abs()))
    }

    /// The least and the most that they add to the potential at a node.
    pub fn range(&self) -> [f64; 2] {
        *self.range.get_or_init(|| min_max(self.values().iter().map(|value| value.x.into()).chain([0.0])))
    }

    pub fn peak(&self) -> f64 {
        self.range()[1].max(-self.range()[0])
    }

    /// The whole potential at a node, from the value of its formula. `paint.wgsl` does the same.
    pub fn total(&self, index: usize, formula: f32) -> f32 {
        let own = self.values().get(index).copied().unwrap_or_default();
        formula * (1.0 + own.y.min(0.0)) + own.x
    }

    /// Over each node's cell: their mean height, or what [`Faces`] puts for it; and the share that walls fill, or minus that which curves replace.
    /// With none of them, one zero stands for all.
    pub fn values(&self) -> &[Vec2] {
        self.values.get_or_init(|| {
            if self.is_empty() {
                return vec![Vec2::ZERO];
            }
            let lattice = Lattice::on(&self.grid, [false; 3]);
            let layers: Vec<_> = self.shapes.iter().map(|(shape, _)| Layer::plain(shape)).collect();
            let held = |layer: Option<usize>, _| {
                let height = layer.map_or(0.0, |layer| self.shapes[layer].1);
                [height, f64::from(height != 0.0)]
            };
            let stack = Stack::new(&self.grid, &layers, 0.0);
            let means = stack.means(&lattice, held);
            let at_node = |(index, &[mean, share]): (usize, &[f64; 2])| {
                let is_beside_step = self.faces.is_beside_step(index, |other| means[other][0]);
                let height = is_beside_step.then(|| self.beside_face(&stack, index)).flatten().unwrap_or(mean);
                let point = lattice.position(lattice.node(index));
                let drawn = self.drawn(point.x);
                let central: f64 = self.centers.iter().map(|center| center.at(&self.grid, point)).sum();
                DVec2::new(height + central + drawn.x, if drawn.y > 0.0 { -drawn.y } else { share }).as_vec2()
            };
            means.par_iter().enumerate().map(at_node).collect()
        })
    }

    fn beside_face(&self, stack: &Stack, index: usize) -> Option<f64> {
        let near = stack.within(self.faces.surroundings(index));
        let height = |(shape, height): &(Shape, f64)| shape.opacity * height;
        self.faces.value(index, &|point| near.layer_at(point).map_or(0.0, |layer| height(&self.shapes[layer])))
    }

    /// The curves' mean over the cell round `x`, and the share of it that they cover. Later ones cover earlier ones.
    fn drawn(&self, x: f64) -> DVec2 {
        let width = self.grid.spacing().x;
        let parts = self.curves.iter().map(|curve| curve.integral([x - 0.5 * width, x + 0.5 * width]) / width);
        parts.fold(DVec2::ZERO, |under, over| over + under * (1.0 - over.y))
    }
}
