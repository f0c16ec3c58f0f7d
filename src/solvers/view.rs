//! How a solver describes its pictures, without knowing how they are drawn.

use glam::{DVec2, DVec3, DVec4};

use crate::formula::COORDINATES;
use crate::ops::{Field, FieldKind};
use crate::scene::{Cuboid, Grid};
use crate::units::Unit;

/// One choice of picture: panels stacked from the top.
#[derive(Clone, Debug, PartialEq)]
pub struct View {
    /// The word for `view.show`.
    pub name: String,
    pub label: String,
    pub panels: Vec<Panel>,
    /// Whether they stand side by side instead, from the left.
    pub is_across: bool,
}

impl View {
    pub fn new(name: &str, label: &str, panels: impl IntoIterator<Item = Panel>) -> Self {
        Self { name: name.to_owned(), label: label.to_owned(), panels: panels.into_iter().collect(), is_across: false }
    }

    pub fn across(name: &str, label: &str, panels: impl IntoIterator<Item = Panel>) -> Self {
        Self { is_across: true, ..Self::new(name, label, panels) }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Axis {
    pub label: String,
    /// In the solver's units.
    pub range: [f64; 2],
    /// The name by which it finds its unit among the plan's.
    pub quantity: &'static str,
    pub unit: Unit,
}

impl Axis {
    pub fn new(label: &str, range: [f64; 2]) -> Self {
        Self { label: label.to_owned(), range, quantity: "", unit: Unit::NONE }
    }

    pub fn measuring(self, quantity: &'static str) -> Self {
        Self { quantity, ..self }
    }

    pub fn of(grid: &Grid, axis: usize) -> Self {
        Self::new(COORDINATES[axis], [-0.5 * grid.size[axis], 0.5 * grid.size[axis]]).measuring("length")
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
    /// The name by which it finds its unit, if that is not its first field's.
    pub quantity: Option<&'static str>,
    pub unit: Unit,
}

impl Scale {
    pub fn growing(label: &str, start: [f64; 2]) -> Self {
        Self { label: label.to_owned(), start, grows: true, quantity: None, unit: Unit::NONE }
    }

    pub fn fixed(label: &str, range: [f64; 2]) -> Self {
        Self { grows: false, ..Self::growing(label, range) }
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

/// A panel that is a diagram, and no picture of the box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Chart {
    /// The solver's levels against energy, which is the backdrop's scale. Curves ride on the level line.
    Ladder,
    /// Their bands, on the same scale.
    Bands,
    /// Their states in tiles, in reading order.
    Sheet { columns: u32, rows: u32 },
    /// The Bloch sphere, of radius 1.
    Sphere,
}

/// The directions on the Bloch sphere that are seen to point to the right and up.
pub const SPHERE_AXES: [DVec3; 2] = [DVec3::new(-0.5, 0.866_025, 0.0), DVec3::new(-0.267_617, -0.154_508, 0.951_057)];

#[derive(Clone, Debug, PartialEq)]
pub struct Panel {
    /// Its share of the view's height, or of its width.
    pub weight: f32,
    pub x: Axis,
    pub space: Space,
    /// A graph's vertical axis, or else the colour bar.
    pub values: Scale,
    /// The colour bar of `Style::Particles` and `Style::Trails`.
    pub particles: Option<Scale>,
    /// The magnitude of a full-length arrow, or of the field that the lines are spaced for.
    pub arrows: Option<Scale>,
    pub seeding: Seeding,
    /// The scale of `Style::Charge`.
    pub overlay: Option<Scale>,
    /// The scale of `Style::Backdrop` and `Style::Level`, or how far `Style::Relief` sinks.
    pub backdrop: Option<Scale>,
    /// The weights that make a `Style::Level` of its field's four sums.
    pub level: DVec4,
    /// What the colours at the low and the high end of `values` mean, in words. Either may be empty.
    pub colors: [String; 2],
    /// Drawn in order, but for a backdrop.
    pub layers: Vec<Layer>,
    pub marks: Vec<Mark>,
    pub chart: Option<Chart>,
}

impl Panel {
    pub fn new(x: Axis, space: Space, layers: Vec<Layer>, values: Scale) -> Self {
        Self {
            weight: 1.0,
            x,
            space,
            values,
            particles: None,
            arrows: None,
            seeding: Seeding::default(),
            overlay: None,
            backdrop: None,
            level: DVec4::ZERO,
            colors: Default::default(),
            layers,
            marks: Vec::new(),
            chart: None,
        }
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

    /// The same as field lines.
    pub fn with_field_lines(mut self, field: Field, least: f64, seeding: Seeding) -> Self {
        self.arrows = Some(Scale::growing(&field.label, [0.0, least]));
        self.layers.push(Layer { field, style: Style::FieldLines });
        Self { seeding, ..self }
    }

    /// A backdrop with no label only marks where something stands.
    pub fn backdrop_scale(&self) -> Option<&Scale> {
        self.backdrop.as_ref().filter(|scale| self.space == Space::Graph && !scale.label.is_empty())
    }

    /// Draws a field of matter over the first layer, in the styles that go with that.
    pub fn with_matter(mut self, matter: Option<Field>) -> Self {
        let styles: &[Style] = match self.layers[0].style {
            Style::Image => &[Style::Image],
            Style::Slices => &[Style::Slices, Style::Surface],
            Style::Volume | Style::Surface | Style::Lines(_) | Style::FieldLines => &[Style::Surface],
            _ => &[],
        };
        self.layers.extend(styles.iter().filter_map(|&style| Some(Layer { field: matter.clone()?, style })));
        self
    }

    /// The field whose values its colour bar shows, unless that is a bar of phases.
    pub fn colored_field(&self) -> Option<&Field> {
        let Layer { field, style } = self.layers.first()?;
        let is_colored = matches!(style, Style::Image | Style::Slices | Style::Volume | Style::Surface | Style::Fibres);
        (is_colored && matches!(field.kind, FieldKind::Signed | FieldKind::Magnitude)).then_some(field)
    }

    /// Names the colours of a vector's component by the way that the vector points.
    pub fn showing_component(self, vector: &str, axis: usize) -> Self {
        let ways = match self.space {
            Space::Solid(_) => ["−", "+"].map(|sign| format!("along {sign}{}", COORDINATES[axis])),
            _ => [["to the left", "to the right"], ["down", "up"], ["into the page", "out of the page"]][axis]
                .map(str::to_owned),
        };
        Self { colors: ways.map(|way| format!("{vector} {way}")), ..self }
    }

    /// Whether its coordinates are those of the box.
    pub fn shows_box(&self, grid: &Grid) -> bool {
        let is_along = |shown: &Axis, axis: usize| shown.range == Axis::of(grid, axis).range;
        let is_across = match &self.space {
            Space::Graph => grid.axes == 1,
            Space::Plane(y) | Space::Map(y) => grid.axes == 1 || is_along(y, 1),
            Space::Solid(_) => grid.axes == 3,
        };
        is_along(&self.x, 0) && is_across
    }

    /// The scale that a graph's vertical axis shows.
    pub fn vertical(&self) -> Role {
        if matches!(self.chart, Some(Chart::Ladder | Chart::Bands)) { Role::Backdrop } else { Role::Values }
    }

    pub fn scale(&self, role: Role) -> &Scale {
        let own = match role {
            Role::Values => None,
            Role::Particles => self.particles.as_ref(),
            Role::Arrows => self.arrows.as_ref(),
            Role::Overlay => self.overlay.as_ref(),
            Role::Backdrop => self.backdrop.as_ref(),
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
    Overlay,
    Backdrop,
}

/// How a panel's field lines are sown.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Seeding {
    /// That of one line. By default it follows the field's range.
    pub flux: Option<f64>,
    /// Where the field comes from. In space, closed lines are sown on spokes from there.
    pub focus: DVec3,
    pub radiates: bool,
    /// Where the lines keep, if not to the whole box.
    pub bounds: Option<Cuboid>,
    /// Whether the lines are only a background to something else.
    pub is_faint: bool,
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
    /// A list of points that keep their size, however many there are.
    Hits,
    /// A list of points, coloured by their `w`.
    Particles,
    /// Points coloured likewise and joined: each row of a 2D lattice is one track, from oldest to newest.
    Trails,
    /// Points joined likewise, as opaque as their `w`. With no colour of their own they stand out from the picture.
    Lines(Option<usize>),
    /// The lines on which a complex field is real and positive, over an image of its size.
    Crests,
    /// A vector field; in 3D, on the slices' planes.
    Arrows,
    /// A vector field's lines, as dense as its flux. They end where its `w` crosses ½.
    FieldLines,
    /// A vector field as iron filings would show it.
    Filings,
    /// Evenly spaced levels of a field, over its image.
    Contours,
    /// A signed field in red and blue, and clear where it is zero.
    Charge,
    /// A 3D field as a glowing fog.
    Volume,
    /// Where a 3D field's size is `view.level` of its range. A complex field's density decides, and its phase colours.
    Surface,
    /// A 3D field on the planes of `view.slices`, each drawn as an `Image` is.
    Slices,
    /// A 1D field as a landscape behind the curves, such as a potential.
    Backdrop,
    /// A level line across the backdrop: the field's sums, weighted by `Panel::level`, over its first sum.
    Level,
    /// A bracket of one standard deviation to each side of a mean along x. The field's sums are the first three moments.
    Spread,
    /// A block whose top is sunk by the `x` of a 2D field, and tinted by its `y`.
    Relief,
    /// Threads from that block to the top of the box: coloured by `x`, with the block's depth as `y`, and whole if `z` is 1.
    Fibres,
}

impl Style {
    pub fn role(self) -> Role {
        match self {
            Style::Particles | Style::Trails => Role::Particles,
            Style::Arrows | Style::FieldLines | Style::Filings => Role::Arrows,
            Style::Charge => Role::Overlay,
            Style::Backdrop | Style::Level | Style::Spread | Style::Relief => Role::Backdrop,
            _ => Role::Values,
        }
    }

    /// Its place in the theme's palette, if it has a colour of its own.
    pub fn palette(self) -> Option<usize> {
        if let Style::Curve(index) | Style::Points(index) | Style::Dots(index) | Style::Lines(Some(index)) = self {
            Some(index)
        } else {
            None
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Glyph {
    Plus,
    Minus,
    Out,
    In,
}

/// An annotation, in the panel's coordinates.
#[derive(Clone, Debug, PartialEq)]
pub enum Mark {
    /// The line from which something is launched.
    Source { from: DVec3, to: DVec3 },
    /// The way that a wave sets out from a point, as a unit vector.
    Heading { at: DVec3, direction: DVec3 },
    /// A current that swings to and fro along a unit vector.
    Current { at: DVec3, direction: DVec3 },
    /// A charge, or a current through the page.
    Sign { at: DVec3, radius: f64, glyph: Glyph },
    /// An edge of a monitor.
    Monitor { from: DVec3, to: DVec3 },
    /// The name of a part of the picture.
    Name { text: &'static str, at: DVec3 },
    /// The box outside which waves are absorbed.
    Interior { low: DVec3, high: DVec3 },
    /// A classical particle at the end of its trail. On a line it rides at its energy.
    Particle { trail: Vec<DVec3>, energy: f64 },
    /// A dashed curve from theory, broken wherever a point is not finite. A label puts it in the legend.
    Curve { label: String, points: Vec<DVec2> },
}
