//! How a solver describes its pictures, without knowing how they are drawn.

use glam::{DVec2, DVec3};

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

impl View {
    pub fn new(name: &str, label: &str, panels: impl IntoIterator<Item = Panel>) -> Self {
        Self { name: name.to_owned(), label: label.to_owned(), panels: panels.into_iter().collect() }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Axis {
    pub label: String,
    pub range: [f64; 2],
}

impl Axis {
    pub fn new(label: &str, range: [f64; 2]) -> Self {
        Self { label: label.to_owned(), range }
    }

    pub fn of(grid: &Grid, axis: usize) -> Self {
        Self::new(COORDINATES[axis], [-0.5 * grid.size[axis], 0.5 * grid.size[axis]])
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

/// What a panel has besides its x axis.
#[derive(Clone, Debug, PartialEq)]
pub enum Space {
    /// The values themselves, upward.
    Graph,
    /// A second axis of space, on the same scale.
    Plane(Axis),
    /// Any second axis; both are stretched to fill the panel.
    Map(Axis),
    /// Two more axes of space, seen through a camera.
    Solid([Axis; 2]),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Panel {
    /// Its share of the view's height.
    pub weight: f32,
    pub x: Axis,
    pub space: Space,
    /// A graph's vertical axis, or else the colour bar.
    pub values: Scale,
    /// The colour bar of `Style::Particles` and `Style::Trails`.
    pub particles: Option<Scale>,
    /// The magnitude of a full-length arrow.
    pub arrows: Option<Scale>,
    /// Drawn in order.
    pub layers: Vec<Layer>,
    pub marks: Vec<Mark>,
}

impl Panel {
    fn new(x: Axis, space: Space, layers: Vec<Layer>, values: Scale) -> Self {
        Self { weight: 1.0, x, space, values, particles: None, arrows: None, layers, marks: Vec::new() }
    }

    /// Curves or points over x.
    pub fn graph(grid: &Grid, layers: Vec<Layer>, values: Scale) -> Self {
        Self::new(Axis::of(grid, 0), Space::Graph, layers, values)
    }

    /// A field in colour, over the plane or on slices through space.
    pub fn image(grid: &Grid, field: Field, values: Scale) -> Self {
        if grid.axes == 3 {
            return Self::solid(grid, field, Style::Slices, values);
        }
        let layers = vec![Layer { field, style: Style::Image }];
        Self::new(Axis::of(grid, 0), Space::Plane(Axis::of(grid, 1)), layers, values)
    }

    /// A field over any two axes, such as x and t, in colour. Its lattice is in those axes' coordinates.
    pub fn map(x: Axis, y: Axis, field: Field, values: Scale) -> Self {
        Self::new(x, Space::Map(y), vec![Layer { field, style: Style::Image }], values)
    }

    /// A 3D field as a `Volume`, a `Surface` or `Slices`.
    pub fn solid(grid: &Grid, field: Field, style: Style, values: Scale) -> Self {
        let [x, y, z] = [0, 1, 2].map(|axis| Axis::of(grid, axis));
        Self::new(x, Space::Solid([y, z]), vec![Layer { field, style }], values)
    }

    /// Adds a vector field as arrows. Full length stands for `least` or more, so that noise stays invisible.
    pub fn with_arrows(mut self, field: Field, least: f64) -> Self {
        self.arrows = Some(Scale::growing(&field.label, [0.0, least]));
        self.layers.push(Layer { field, style: Style::Arrows });
        self
    }

    /// Draws a field of matter over the first layer, in the styles that go with that.
    pub fn with_matter(mut self, matter: Option<Field>) -> Self {
        let styles: &[Style] = match self.layers[0].style {
            Style::Image => &[Style::Image],
            Style::Slices => &[Style::Slices, Style::Surface],
            Style::Volume | Style::Surface => &[Style::Surface],
            _ => &[],
        };
        self.layers.extend(styles.iter().filter_map(|&style| Some(Layer { field: matter.clone()?, style })));
        self
    }

    pub fn scale(&self, role: Role) -> &Scale {
        let own = match role {
            Role::Values => None,
            Role::Particles => self.particles.as_ref(),
            Role::Arrows => self.arrows.as_ref(),
        };
        own.unwrap_or(&self.values)
    }
}

/// Which of a panel's scales a layer answers to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Values,
    Particles,
    Arrows,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Layer {
    pub field: Field,
    pub style: Style,
}

/// A number picks a colour from the theme's palette, and puts the field's label in the legend.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Style {
    /// A 2D field in the colours of its kind, or matter over it.
    Image,
    /// A 1D field. A complex one shows its squared modulus, filled with the colour of its phase.
    Curve(usize),
    /// A list of points, which shrink and fade as they crowd.
    Points(usize),
    /// A few points, as large markers.
    Dots(usize),
    /// A list of points, coloured by their `w`.
    Particles,
    /// Points coloured likewise and joined: each row of a 2D lattice is one track, from oldest to newest.
    Trails,
    /// A vector field; in 3D, on the slices' planes.
    Arrows,
    /// A 3D field as a glowing fog.
    Volume,
    /// Where a 3D field's size is `view.level` of its range. A complex field's density decides, and its phase colours.
    Surface,
    /// A 3D field on the planes of `view.slices`, each drawn as an `Image` is.
    Slices,
}

impl Style {
    pub fn role(self) -> Role {
        match self {
            Style::Particles | Style::Trails => Role::Particles,
            Style::Arrows => Role::Arrows,
            _ => Role::Values,
        }
    }

    /// Its place in the theme's palette, if it has a colour of its own.
    pub fn palette(self) -> Option<usize> {
        if let Style::Curve(index) | Style::Points(index) | Style::Dots(index) = self { Some(index) } else { None }
    }
}

/// An annotation, in the panel's coordinates.
#[derive(Clone, Debug, PartialEq)]
pub enum Mark {
    /// Where something is launched: a point, or a line if the ends differ.
    Source { from: DVec3, to: DVec3 },
    /// The box outside which waves are absorbed.
    Interior { low: DVec3, high: DVec3 },
    /// A dashed curve from theory, broken wherever a point is not finite. A label puts it in the legend.
    Curve { label: String, points: Vec<DVec2> },
}
