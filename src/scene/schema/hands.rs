//! What the pointer may do to a list: the handles that an entry offers, and the ready-made entries that tools add.

use glam::DVec3;

/// A way to change an entry on the picture. It is there only while the entry has the keys that it names.
/// Directions are the entry's own, which `Turn` and `Heading` set.
#[derive(Clone, Copy, Debug)]
pub enum Handle {
    /// The point that the entry is carried by.
    Place(&'static str),
    /// The two ends of a line.
    Ends(&'static str, &'static str),
    /// On a line, the share of the way up the panel at which the place, or each end, lies.
    Height(&'static str),
    /// An angle in degrees, and the axis that it turns about.
    Turn(&'static str, &'static str),
    /// A direction, along which the entry's own x lies.
    Heading(&'static str),
    /// A line across the heading, through the whole box.
    Front,
    /// The outline of the entry's [shape](crate::scene::shape).
    Outline,
    /// A number, whose knob lies at its value times this vector.
    Length(&'static str, DVec3),
    /// The same, counted on from the knob of the second key.
    Beyond(&'static str, &'static str, DVec3),
    /// The curvature of faces that reach out to the second key's radius.
    Bulge(&'static str, &'static str),
    /// The radius of a ball.
    Ball(&'static str),
    /// The radius of a ring round the heading; in a plane, of its two cuts.
    Ring(&'static str),
    /// One length an axis, of which this share lies to each side.
    Sides(&'static str, f64),
    /// The vector from one end of a centred line to the other.
    Span(&'static str),
    /// Pairs of coordinates.
    Corners(&'static str),
    /// A velocity or the like. The formula, as in [`Tool::entry`], gives the value of a long arrow.
    Arrow(&'static str, &'static str),
    /// Only where a key holds one of these words.
    When(&'static str, &'static [&'static str], &'static Handle),
    /// Only in 3D.
    InSpace(&'static Handle),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Icon {
    Box,
    Ball,
    Cylinder,
    Lens,
    Prism,
    Polygon,
    Mirror,
    Parabola,
    Slits,
    Region,
    Crystal,
    Ripples,
    Antenna,
    PlaneWave,
    Beam,
    Pulse,
    Splitter,
    Polarizer,
    WavePlate,
    Lamp,
    Guide,
    Electrode,
    Metal,
    Wire,
    Coil,
    Magnet,
    Iron,
    Gauss,
    Ampere,
    Faraday,
    Voltmeter,
    Force,
    Spectrum,
    Lobes,
    Screen,
    Negative,
    Positive,
    Stream,
    Bump,
    Soliton,
    Dip,
    Anticlockwise,
    Clockwise,
    Pair,
    Ring,
    Swirls,
    Well,
    Step,
    Lattice,
    Funnel,
    Hits,
    Probe,
    LineProbe,
    Label,
    Arrow,
    Dimension,
    Brush,
    Pen,
    Spray,
    Knife,
    Eraser,
}

/// A ready-made entry.
#[derive(Clone, Copy, Debug)]
pub struct Tool {
    /// With a number after it if need be, the entry's name.
    pub name: &'static str,
    pub label: &'static str,
    /// Without one it is added from the settings alone.
    pub icon: Option<Icon>,
    /// The inside of an inline table, with lists for three axes. A text that starts with `=` is worked out from the
    /// box's shortest side `L`, the spacing `h`, the last source's `wavelength`, a `charge`, `voltage` and
    /// `current` of the scene's own size, and the solver's own numbers; or is
    /// `=field`, `=glow` (what a screen shows), `=total` or `=probe`.
    pub entry: &'static str,
    /// The fewest and most axes that it suits.
    pub axes: (usize, usize),
    /// Keys that are copied from the list's last entry, if it has one.
    pub inherits: &'static [&'static str],
    /// In a plane, a key that must hold this word for the entry to work, and is set with it.
    pub in_plane: Option<(&'static str, &'static str)>,
    /// Whether the pointer draws it as a stroke.
    pub paints: bool,
}

impl Tool {
    pub const fn unplaced(name: &'static str, label: &'static str, entry: &'static str) -> Self {
        Self { name, label, icon: None, entry, axes: (1, 3), inherits: &[], in_plane: None, paints: false }
    }

    pub const fn new(name: &'static str, label: &'static str, icon: Icon, entry: &'static str) -> Self {
        Self { icon: Some(icon), ..Self::unplaced(name, label, entry) }
    }

    /// For a list of shapes.
    pub const fn brush(name: &'static str, label: &'static str, icon: Icon, entry: &'static str) -> Self {
        Self { paints: true, ..Self::new(name, label, icon, entry) }
    }

    pub const fn axes(self, fewest: usize, most: usize) -> Self {
        Self { axes: (fewest, most), ..self }
    }

    pub const fn inherits(self, inherits: &'static [&'static str]) -> Self {
        Self { inherits, ..self }
    }

    pub const fn in_plane(self, key: &'static str, word: &'static str) -> Self {
        Self { in_plane: Some((key, word)), ..self }
    }

    pub fn suits(&self, axes: usize) -> bool {
        (self.axes.0..=self.axes.1).contains(&axes)
    }
}
