//! A monitor's surface, as the pairs of E and H whose products make up the flux that Yee's scheme conserves.
//!
//! A face lies on the plane of nodes nearest to it. There each tangential E meets the mean of the H on its two sides.

use glam::{DVec3, IVec3, IVec4, Vec4};
use itertools::iproduct;

use crate::formula::COORDINATES;
use crate::gpu::layout::gpu_struct;
use crate::physics::maxwell::{Component, Model};
use crate::scene::{Cuboid, Grid};
use crate::text::significant;

gpu_struct! {
    pub struct Element {
        /// E's node; then the face's axis, plus 4 times E's, plus 16 times the part of a gauge that it adds to.
        node: IVec4,
        /// Its position from the middle; then its area, which is negative if it faces down its axis. All are in finest cells.
        place: Vec4,
    }
}

#[derive(Clone)]
pub struct Surface {
    pub region: Cuboid,
    /// The axis that it faces along, unless it is a box.
    pub normal: Option<usize>,
    /// Each face's axis, and whether it is the high or the low one, as ±1.
    faces: Vec<(usize, f64)>,
}

impl Surface {
    /// A line or a plane ends where the absorbing layer begins.
    pub fn new(asked: Cuboid, model: &Model) -> Result<Self, String> {
        let grid = &model.grid;
        let flat: Vec<usize> = (0..grid.axes).filter(|&axis| asked.half[axis] == 0.0).collect();
        let normal = flat.first().copied();
        if flat.len() > 1 {
            return Err("may have one zero at most".to_owned());
        }
        let [inner_low, inner_high] = model.interior();
        let on_nodes = |point: DVec3| grid.point_at(((point - grid.corner()) / grid.spacing()).round());
        let [mut low, mut high] = [asked.low(), asked.high()];
        let mut faces = Vec::new();
        for axis in 0..grid.axes {
            let slack = 1e-6 * grid.spacing()[axis];
            let [from, to] = [inner_low, inner_high].map(|end| significant(end[axis], 4));
            let room = format!(
                "the monitor must lie between {} = {from} and {to}, clear of any absorbing layer",
                COORDINATES[axis]
            );
            if grid.fills_period(asked, axis) {
                low[axis] = inner_low[axis];
                high[axis] = inner_high[axis];
            } else if normal.is_none_or(|normal| normal == axis) {
                low[axis] = on_nodes(low)[axis];
                high[axis] = on_nodes(high)[axis];
                faces.extend([(axis, 1.0), (axis, -1.0)].into_iter().take(if normal.is_some() { 1 } else { 2 }));
                if low[axis] < inner_low[axis] - slack || high[axis] > inner_high[axis] + slack {
                    return Err(room);
                }
            } else if !grid.is_periodic(axis) {
                low[axis] = low[axis].max(inner_low[axis]);
                high[axis] = high[axis].min(inner_high[axis]);
            }
            if normal != Some(axis) && high[axis] <= low[axis] {
                return Err(room + ", and be at least a cell wide");
            }
        }
        if faces.is_empty() {
            return Err("fills the whole periodic box, which leaves it no faces".to_owned());
        }
        Ok(Self { region: Cuboid::between(low, high), normal, faces })
    }

    /// The faces of the interior through which a wave in this direction leaves.
    pub fn exits(model: &Model, direction: DVec3) -> Self {
        let grid = &model.grid;
        let [low, high] = model.interior();
        let heading = (0..grid.axes).filter(|&axis| direction[axis] != 0.0 && !grid.is_periodic(axis));
        let faces: Vec<_> = heading.map(|axis| (axis, direction[axis].signum())).collect();
        let mut region = Cuboid::between(low, high);
        // Clear of the faces of an enclosure.
        faces.iter().for_each(|&(axis, _)| region.half[axis] -= 2.0 * grid.spacing()[axis]);
        Self { region, normal: None, faces }
    }

    /// Each face's lowest and highest corner, with its axis and the way that it faces.
    pub fn faces(&self) -> impl Iterator<Item = ([DVec3; 2], usize, f64)> {
        self.faces.iter().map(|&(axis, side)| {
            let mut face = self.region;
            face.center[axis] += side * std::mem::take(&mut face.half[axis]);
            ([face.low(), face.high()], axis, side)
        })
    }

    /// At least as many as there are elements, without making them.
    pub fn most_elements(&self, model: &Model) -> f64 {
        let nodes = |[low, high]: [DVec3; 2]| {
            DVec3::select(high.cmpgt(low), (high - low) / model.grid.spacing() + 2.0, DVec3::ONE).element_product()
        };
        self.faces().map(|(corners, axis, _)| nodes(corners) * tangents(model, axis).count() as f64).sum()
    }

    pub fn elements(&self, model: &Model) -> Vec<Element> {
        let grid = &model.grid;
        let mut elements = Vec::new();
        for ([low, high], axis, side) in self.faces() {
            for component in tangents(model, axis) {
                let [xs, ys, zs] = [0, 1, 2].map(|along| shares(grid, component, along, [low[along], high[along]]));
                elements.extend(iproduct!(&zs, &ys, &xs).map(|(z, y, x)| {
                    let node = IVec3::new(x.0, y.0, z.0);
                    let place = (component.position(grid, node) - self.region.center) / grid.finest_spacing();
                    element(grid, node, [axis, component.axis, 0], place, side * x.1 * y.1 * z.1)
                }));
            }
        }
        elements
    }
}

/// Those of unit area that give each component of the flux at a point.
pub fn cross_at(point: DVec3, model: &Model) -> Vec<Element> {
    let grid = &model.grid;
    let node = ((point - grid.corner()) / grid.spacing()).round().as_ivec3();
    let pairs =
        (0..grid.axes).flat_map(|axis| tangents(model, axis).map(move |component| [axis, component.axis, axis]));
    pairs.map(|axes| element(grid, node, axes, DVec3::ZERO, 1.0)).collect()
}

fn element(grid: &Grid, node: IVec3, [face, electric, part]: [usize; 3], place: DVec3, area: f64) -> Element {
    let node = IVec3::select(grid.periodic_axes(), node.rem_euclid(grid.cells.as_ivec3()), node);
    Element { node: node.extend((face + 4 * electric + 16 * part) as i32), place: place.extend(area).as_vec4() }
}

/// The components of E that lie in a face.
fn tangents(model: &Model, axis: usize) -> impl Iterator<Item = Component> {
    model.mode.components().filter(move |component| !component.magnetic && component.axis != axis)
}

/// A component's indices along an axis, each with the length in finest cells that it has of a span; 1 if that is a point.
fn shares(grid: &Grid, component: Component, axis: usize, span: [f64; 2]) -> Vec<(i32, f64)> {
    let stagger = 0.5 * f64::from(component.staggered()[axis] && axis < grid.axes);
    let [from, to] = span.map(|end| (end - grid.corner()[axis]) / grid.spacing()[axis] - stagger);
    if from == to {
        return vec![(from.round() as i32, 1.0)];
    }
    let overlap = |index: i32| to.min(f64::from(index) + 0.5) - from.max(f64::from(index) - 0.5);
    let indices = (from.floor() as i32..=to.ceil() as i32).filter(|&index| overlap(index) > 1e-9);
    indices.map(|index| (index, overlap(index) * grid.spacing()[axis] / grid.finest_spacing())).collect()
}
