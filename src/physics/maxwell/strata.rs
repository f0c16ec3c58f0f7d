//! Finds flat layers that run out through the sides of the box: a substrate, a film, or a screen with its slits.

use glam::{DVec3, IVec3};
use itertools::{Itertools, iproduct};
use num_complex::Complex64;

use super::enclosure::{Strata, between_nodes, whole_box};
use super::model::Model;
use super::source::Source;
use crate::physics::raster::{Layer, Stack};
use crate::scene::{Boundary, Cuboid};

/// A face is searched along at most so many lines.
const LINES_A_FACE: u32 = 24;
const SAMPLES_A_CELL: u32 = 8;
/// Indices that differ by less than this share are of one medium.
const ALIKE: f64 = 5e-3;
/// Of a cell. Surfaces are often drawn on nodes or half way between, and are not to be sampled there.
const OFF_NODE: f64 = 0.37;

/// What fills a point, as far as a wave can tell.
#[derive(Clone, Copy)]
enum Filling {
    Conductor,
    Medium {
        index: Complex64,
        mu: f64,
    },
    /// A crystal or a nonlinear medium, in which the two polarisations are not independent.
    Coupled,
}

impl Filling {
    fn is_like(self, other: Self) -> bool {
        match (self, other) {
            (Self::Conductor, Self::Conductor) => true,
            (Self::Medium { index, mu }, Self::Medium { index: theirs, mu: their_mu }) => {
                (index - theirs).norm() <= ALIKE * index.norm() && (mu - their_mu).abs() <= ALIKE * mu
            }
            _ => false,
        }
    }
}

impl Strata {
    /// For a plane wave that slants toward such layers, with the region through whose faces it can be fed in.
    pub fn find(model: &Model, source: &Source, direction: DVec3) -> Option<(Self, Cuboid)> {
        let slants = |axis: &usize| (1e-6..1.0 - 1e-9).contains(&direction[*axis].abs());
        let steepest_first = (0..model.grid.axes).sorted_by(|a, b| direction[*b].abs().total_cmp(&direction[*a].abs()));
        steepest_first.filter(slants).find_map(|axis| {
            let region = region(model, direction, axis)?;
            Some((Self::across(model, source, region, axis, direction[axis].signum())?, region))
        })
    }

    fn across(model: &Model, source: &Source, region: Cuboid, axis: usize, way: f64) -> Option<Self> {
        let grid = &model.grid;
        let [low, high] = model.interior_nodes().map(|corner| corner.as_ivec3());
        let entry = usize::from(way < 0.0);
        let mut behind = [region.low(), region.high()];
        behind[1 - entry][axis] = source.center[axis];
        if behind[0][axis] >= behind[1][axis] || (source.center - region.center)[axis].abs() >= region.half[axis] {
            return None;
        }

        let layers: Vec<_> = model.objects.iter().map(|object| Layer::plain(&object.outline)).collect();
        let stack = Stack::new(grid, &layers, 0.0);
        let omega = std::f64::consts::TAU * source.signal.frequency;
        let filling = |point: DVec3| match stack.layer_at(point).map(|layer| &model.objects[layer]) {
            None => Filling::Medium { index: Complex64::ONE, mu: 1.0 },
            Some(object) if object.conductor => Filling::Conductor,
            Some(object) if object.couples_components() => Filling::Coupled,
            Some(object) => {
                Filling::Medium { index: object.index(point, omega, DVec3::Z), mu: object.material(point).mu }
            }
        };
        let point = |node: IVec3| grid.point_at(node.as_dvec3() + grid.per_axis(|_| OFF_NODE));
        let heights = low[axis]..high[axis];
        let raised = |mut foot: IVec3, height: i32| {
            foot[axis] = height;
            point(foot)
        };
        // In a plane the two sides may differ, so only a fine search tells a flat surface from a slightly tilted one.
        let parts = if grid.axes == 2 { SAMPLES_A_CELL } else { 1 };
        let part = grid.spacing()[axis] * DVec3::AXES[axis] / f64::from(parts);
        let column = |foot: IVec3| {
            iproduct!(heights.clone(), 0..parts)
                .map(move |(height, number)| filling(raised(foot, height) + f64::from(number) * part))
        };
        let are_alike = |one: IVec3, other: IVec3| column(one).zip(column(other)).all(|(a, b)| a.is_like(b));
        let spread = |along: usize| {
            let count = (high - low)[along].max(1) as u32;
            (low[along]..high[along].max(1)).step_by(count.div_ceil(LINES_A_FACE) as usize)
        };

        let sides = [low, if grid.axes == 2 { high.with_z(0) } else { low }];
        let lined = (0..grid.axes).filter(|&other| other != axis && !grid.is_periodic(other));
        // The deep half of an absorbing layer sees too little of the wave to matter.
        let is_layered = iproduct!(lined, 0..2).all(|(normal, end)| {
            let third = 3 - axis - normal;
            let depths = -1..=model.layers[normal][end] as i32 / 2;
            iproduct!(depths, spread(third)).all(|(depth, across)| {
                let mut foot = IVec3::ZERO;
                foot[normal] = if end == 0 { low[normal] - 1 - depth } else { high[normal] + depth };
                foot[third] = across;
                are_alike(foot, sides[end])
            })
        });

        let medium = filling(source.center);
        let is_transparent = matches!(medium, Filling::Medium { index, .. } if index.im <= 1e-6 * index.re)
            && model.material_at(source.center).plasma_frequency == 0.0;
        let is_behind = |point: &DVec3| way * (*point - source.center)[axis] < grid.spacing()[axis];
        let mut on_sides = iproduct!(sides, heights.clone()).map(|(foot, height)| raised(foot, height));
        let starts_clear = on_sides.all(|point| !is_behind(&point) || filling(point).is_like(medium))
            && model.is_clear_round(Cuboid::between(behind[0], behind[1]), source.center);

        let last = if way > 0.0 { heights.end - 1 } else { heights.start };
        let [first, second] = [1, 2].map(|turn| (axis + turn) % 3);
        let ends_clear = model.layers[axis][1 - entry] == 0
            || iproduct!(spread(first), spread(second)).all(|(u, v)| {
                let own = filling(raised(IVec3::AXES[first] * u + IVec3::AXES[second] * v, last));
                sides.iter().any(|foot| filling(raised(*foot, last)).is_like(own))
            });

        let count = if are_alike(sides[0], sides[1]) { 1 } else { 2 };
        let strata = Self { axis, way, feet: sides[..count].to_vec() };
        (is_transparent && is_layered && starts_clear && ends_clear).then_some(strata)
    }
}

/// All that lies within the absorbing layers. The wave may end on a conducting wall, and there the region has no face.
fn region(model: &Model, direction: DVec3, axis: usize) -> Option<Cuboid> {
    let grid = &model.grid;
    let exit = usize::from(direction[axis] > 0.0);
    let mut corners = model.interior();
    let mut layers = model.layers;
    if grid.edges[axis][exit] == Boundary::Pec {
        layers[axis][exit] = layers[axis][1 - exit];
        corners[exit][axis] += 2.0 * direction[axis].signum() * grid.spacing()[axis];
    }
    Some(between_nodes(whole_box(corners, layers, direction, grid)?, grid))
}
