//! What is to be drawn, and where.

use glam::{DVec2, DVec3, UVec2, Vec2, Vec4};

use super::camera::Camera;
use crate::gpu::Bindings;
use crate::solvers::{Layer, Seeding};

/// A scene's choices about how its views are drawn.
#[derive(Clone, Copy)]
pub struct Look {
    pub boost: f32,
    pub camera: DVec2,
    pub magnification: f64,
    pub slices: DVec3,
    pub level: f32,
}

#[derive(Clone, Copy)]
pub enum Projection {
    /// The coordinates at the bottom left and top right corners.
    Flat([DVec2; 2]),
    Solid(Camera),
}

/// Where and how a panel's layers are drawn.
#[derive(Clone, Copy)]
pub struct Canvas {
    /// The top left corner and the size, in pixels.
    pub rect: [Vec2; 2],
    pub screen: UVec2,
    pub pixels_per_point: f32,
    /// The share of the full resolution at which a solid is drawn. Its square is the share of the particles.
    pub detail: f32,
    pub projection: Projection,
    pub look: Look,
    /// The range of the panel's backdrop.
    pub backdrop: [f64; 2],
    pub dark: bool,
}

/// A layer with what it is to be drawn from.
pub struct Paint<'a> {
    pub layer: &'a Layer,
    pub buffers: Bindings,
    /// The values at the two ends of the colour map, or of the vertical axis.
    pub range: [f64; 2],
    /// For curves, points, arrows and outlines.
    pub color: Vec4,
    pub seeding: Seeding,
}
