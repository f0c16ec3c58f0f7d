//! How a solver describes its pictures, without knowing how they are drawn.

use glam::DVec3;

use crate::formula::COORDINATES;
use crate::ops::Field;
use crate::scene::Grid;

/// One choice of picture: panels stacked from the top.
#[derive(Clone, Debug, PartialEq)]
pub struct View {
    /// The word for `view.show`.
    pub name: String,
    pub label: String,
    pub panels: Vec<Panel>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Axis {
    pub label: String,
    pub range: [f64; 2],
}

impl Axis {
    pub fn of(grid: &Grid, axis: usize) -> Self {
        Self { label: COORDINATES[axis].to_owned(), range: [-0.5 * grid.size[axis], 0.5 * grid.size[axis]] }
    }
}

/// The range of a panel's values.
#[derive(Clone, Debug, PartialEq)]
pub struct Scale {
    pub label: String,
    /// The range at the start. It never shrinks below this, so that noise is not blown up to fill it.
    pub start: [f64; 2],
    /// Whether it grows to hold the data.
    pub grows: bool,
}

impl Scale {
    pub fn growing(label: &str, start: [f64; 2]) -> Self {
        Self { label: label.to_owned(), start, grows: true }
    }

    pub fn fixed(label: &str, range: [f64; 2]) -> Self {
        Self { label: label.to_owned(), start: range, grows: false }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Panel {
    /// Its share of the view's height.
    pub weight: f32,
    pub x: Axis,
    /// With a second axis of space, `values` is the colour bar; without, it is the vertical axis.
    pub y: Option<Axis>,
    pub values: Scale,
    /// Drawn in order.
    pub layers: Vec<Layer>,
    pub marks: Vec<Mark>,
}

impl Panel {
    /// A field over the plane, in colour.
    pub fn image(grid: &Grid, field: Field, values: Scale) -> Self {
        let layers = vec![Layer { field, style: Style::Image }];
        Self { y: Some(Axis::of(grid, 1)), ..Self::graph(grid, layers, values) }
    }

    /// Curves or points over x.
    pub fn graph(grid: &Grid, layers: Vec<Layer>, values: Scale) -> Self {
        Self { weight: 1.0, x: Axis::of(grid, 0), y: None, values, layers, marks: Vec::new() }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Layer {
    pub field: Field,
    pub style: Style,
}

/// A number picks a colour from the theme's palette. The legend shows the field's label.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Style {
    /// A 2D field in the colours of its kind, or matter over it.
    Image,
    /// A 1D field. A complex one shows its squared modulus, filled with the colour of its phase.
    Curve(usize),
    Points(usize),
}

/// An annotation over an image.
#[derive(Clone, Debug, PartialEq)]
pub enum Mark {
    /// Where something is launched: a point, or a line if the ends differ.
    Source { from: DVec3, to: DVec3 },
    /// The box outside which waves are absorbed.
    Interior { low: DVec3, high: DVec3 },
}
