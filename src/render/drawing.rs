//! The parameters of one layer's draw call.

use glam::{DMat4, DVec2, DVec3, IVec4, Mat4, UVec4, Vec2, Vec4};

use super::{Canvas, ColorMap, Projection};
use crate::gpu::layout::gpu_struct;
use crate::ops::{Field, FieldKind, GpuLattice};
use crate::solvers::{Layer, Style};

/// Odd, so that a diverging map has an entry at zero.
pub const MAP_COLORS: usize = 61;
/// Past these counts, a layer draws every so-manyth segment or point.
const MOST_SEGMENTS: u32 = 16_384;
const MOST_POINTS: u32 = 2_000_000;
/// In points on the screen.
const ARROW_SPACING: f32 = 26.0;
/// Along each axis.
const FILINGS_AN_ARROW: f64 = 4.5;
/// Along each side of a bundle. Any more would be thinner than a pixel, so every so-manyth is drawn.
const MOST_FIBRES: u32 = 128;
/// The green of glass seen edge on, which no colour map of fields has: for a dark picture and for a light one.
const GLASS: [Vec4; 2] = [Vec4::new(0.62, 0.95, 0.86, 1.0), Vec4::new(0.0, 0.47, 0.42, 1.0)];
/// So few cost little on any adapter, and are never thinned.
const FEW_POINTS: u32 = 4096;

gpu_struct! {
    pub struct Drawing {
        /// Between the panel's coordinates and clip space.
        to_clip: Mat4,
        from_clip: Mat4,
        lattice: GpuLattice,
        /// The lattice's first position and its spacing.
        origin: Vec4,
        spacing: Vec4,
        /// The panel's top left corner and its size, in pixels.
        rect: Vec4,
        /// A flat panel's bottom left corner and its size, in nodes from `node`.
        window: Vec4,
        node: IVec4,
        /// A solid's half sides followed by the depth of its relief, and where its slices lie followed by its level.
        half: Vec4,
        slices: Vec4,
        /// The first arrow's position and the distance to the next, and how many arrows or fibres there are on each axis.
        arrow_grid: Vec4,
        arrow_counts: UVec4,
        color: Vec4,
        /// The boost, its inverse hyperbolic sine, and where zero lies in the colour map.
        bend: Vec4,
        /// The value down to which a curve is filled, and the fill's opacity. For field lines, the length of an arrowhead
        /// and the width of their casing.
        fill: Vec4,
        screen: Vec2,
        range: Vec2,
        /// A line's width or a dot's diameter, in pixels.
        size: f32,
        stride: u32,
        count: u32,
        fills: u32,
        map: [Vec4; MAP_COLORS],
    }
}

impl Drawing {
    /// `range` is that of the layer's scale; `color` is for layers that have one of their own.
    pub fn new(layer: &Layer, canvas: &Canvas, range: [f64; 2], color: Vec4) -> Self {
        let Field { ref lattice, kind, .. } = layer.field;
        let map = ColorMap::for_field(kind, canvas.dark);
        let boost = canvas.look.boost.max(1e-2);
        let wide = |vector: DVec3| vector.as_vec3().extend(0.0);
        let mut drawing = Self {
            lattice: lattice.for_gpu(),
            origin: wide(lattice.origin),
            spacing: wide(lattice.spacing),
            rect: (canvas.rect[0], canvas.rect[1]).into(),
            slices: canvas.look.slices.as_vec3().extend(canvas.look.level),
            color,
            bend: Vec4::new(boost, boost.asinh(), if kind == FieldKind::Signed { 0.5 } else { 0.0 }, 0.0),
            screen: canvas.screen.as_vec2(),
            range: DVec2::from(range).as_vec2(),
            size: line_width(layer.style) * canvas.pixels_per_point,
            stride: 1,
            count: 1,
            map: std::array::from_fn(|entry| map.color(entry as f32 / (MAP_COLORS - 1) as f32).extend(1.0)),
            ..bytemuck::Zeroable::zeroed()
        };
        let to_clip = match canvas.projection {
            Projection::Flat(window) => {
                let [low, high] = window.map(|corner| lattice.locate(corner.extend(0.0)).truncate());
                drawing.node = low.floor().as_ivec2().extend(0).extend(0);
                drawing.window = ((low - low.floor()).as_vec2(), (high - low).as_vec2()).into();
                flat_matrix(canvas, window)
            }
            Projection::Solid(camera) => {
                drawing.half = camera.half.extend(canvas.backdrop[1]).as_vec4();
                camera.matrix()
            }
        };
        (drawing.to_clip, drawing.from_clip) = (to_clip.as_mat4(), to_clip.inverse().as_mat4());
        if kind == FieldKind::Matter {
            // The colour that it is given stands out from the picture, and so tells how dark that is.
            drawing.color = GLASS[usize::from(color.y < 0.5)].with_w(color.w);
        }
        drawing.fit_style(layer, canvas);
        drawing
    }

    pub fn instances(&self) -> u32 {
        self.fills + self.count
    }

    fn fit_style(&mut self, layer: &Layer, canvas: &Canvas) {
        let lattice = &layer.field.lattice;
        let point = canvas.pixels_per_point;
        match layer.style {
            Style::Image | Style::Volume | Style::Surface | Style::Level | Style::Spread => {}
            Style::Slices => self.count = 3,
            Style::FieldLines => {
                let is_solid = lattice.axes == 3;
                self.size *= if is_solid { 2.6 } else { 1.0 };
                self.fill.x = if is_solid { 15.0 } else { 12.0 } * point;
            }
            Style::Crests | Style::Contours | Style::Charge => self.count = if lattice.axes == 3 { 3 } else { 1 },
            Style::Relief | Style::Fibres => {
                self.stride = lattice.counts.max_element().div_ceil(MOST_FIBRES);
                let [columns, rows, _] = lattice.counts.map(|count| count.div_ceil(self.stride)).to_array();
                // The block's sides are one more ring of faces.
                let rim = if layer.style == Style::Relief { 2 } else { 0 };
                self.arrow_counts = UVec4::new(columns + rim, rows + rim, 1, 0);
                self.count = (columns + rim) * (rows + rim);
            }
            Style::Curve(_) | Style::Backdrop => {
                let segments = ((self.window.x + self.window.z).ceil() as u32).max(1);
                self.stride = segments.div_ceil(MOST_SEGMENTS);
                self.count = segments.div_ceil(self.stride);
                let is_filled = layer.style == Style::Backdrop
                    || matches!(layer.field.kind, FieldKind::Magnitude | FieldKind::Complex);
                self.fills = if is_filled { self.count } else { 0 };
                // A landscape is solid ground, down to the foot of the panel.
                self.fill = if layer.style == Style::Backdrop {
                    Vec4::new(self.range.x, 0.32, 0.0, 0.0)
                } else {
                    Vec4::new(0.0, 0.2, 0.0, 0.0)
                };
            }
            Style::Dots(_) | Style::Hits => self.count = lattice.len() as u32,
            Style::Points(_) | Style::Particles => {
                let afforded =
                    ((lattice.len() as f32 * canvas.detail.powi(2)).ceil() as u32).clamp(FEW_POINTS, MOST_POINTS);
                // Odd, so that it does not fall in step with a regular loading.
                self.stride = (lattice.len() as u32).div_ceil(afforded) | 1;
                self.count = lattice.len() as u32 / self.stride;
                // Dots shrink and then fade as they crowd, so that density shows instead of a solid patch.
                let room = canvas.rect[1].element_product() / (layer.field.occupancy * self.count as f32).max(1.0);
                self.size = (0.55 * room.sqrt()).clamp(1.5 * point, 4.0 * point);
                self.size = self.size.min(if layer.style == Style::Particles { 2.4 * point } else { f32::MAX });
                self.color.w = (0.2 * room / self.size.powi(2)).clamp(0.03, 0.85);
            }
            Style::Trails | Style::Lines(_) => self.count = (lattice.counts.x - 1) * lattice.counts.y,
            Style::Arrows | Style::Filings => {
                let closer = if layer.style == Style::Filings { FILINGS_AN_ARROW } else { 1.0 };
                let (low, extent, gap) = match canvas.projection {
                    Projection::Flat([low, high]) => {
                        let gap = (high.x - low.x) * f64::from(ARROW_SPACING * point / canvas.rect[1].x) / closer;
                        // Arrows keep their places while the picture is panned.
                        (((low / gap).floor() * gap).extend(0.0), (high - low + 2.0 * gap).extend(gap), gap)
                    }
                    Projection::Solid(camera) => {
                        let gap = camera.half.max_element() / 10.0 / closer;
                        let extent = ((2.0 * camera.half / gap).floor() * gap).max(DVec3::splat(gap));
                        (0.5 * (gap - extent), extent, gap)
                    }
                };
                let counts = (extent / gap).round().as_uvec3().clamp(glam::UVec3::ONE, glam::UVec3::splat(512));
                self.arrow_grid = low.extend(gap).as_vec4();
                self.arrow_counts = counts.extend(0);
                let on_slices = 3 * counts.max_element().pow(2);
                self.count = if lattice.axes == 3 { on_slices } else { counts.element_product() };
            }
        }
    }
}

/// In points; for a dot, its diameter.
fn line_width(style: Style) -> f32 {
    match style {
        Style::Curve(_) | Style::Lines(Some(_)) => 2.2,
        Style::Dots(_) => 11.0,
        Style::Hits => 3.0,
        Style::Trails => 1.5,
        Style::Arrows => 1.4,
        Style::Contours | Style::Filings => 1.1,
        Style::FieldLines => 1.9,
        _ => 1.7,
    }
}

/// Takes a window of the plane to the panel's place on the screen.
fn flat_matrix(canvas: &Canvas, [low, high]: [DVec2; 2]) -> DMat4 {
    let [corner, size] = canvas.rect.map(|pixels| 2.0 * pixels.as_dvec2() / canvas.screen.as_dvec2());
    let scale = size / (high - low);
    let bottom_left = DVec2::new(corner.x - 1.0, 1.0 - corner.y - size.y);
    DMat4::from_translation((bottom_left - low * scale).extend(0.0)) * DMat4::from_scale(scale.extend(1.0))
}
