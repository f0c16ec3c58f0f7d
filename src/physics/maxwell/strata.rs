//! Finds flat layers that run out through the sides of the box: a substrate, a film, or a screen with its slits.

use std::f64::consts::TAU;
use std::ops::Range;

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
        let layers: Vec<_> = model.objects.iter().map(|object| Layer::plain(&object.outline)).collect();
        let [low, high] = model.interior_nodes().map(|corner| corner.as_ivec3());
        steepest_first.filter(slants).find_map(|axis| {
            let region = region(model, direction, axis)?;
            let stack = Stack::new(&model.grid, &layers, 0.0);
            let search = Search { model, source, stack, axis, way: direction[axis].signum(), low, high };
            Some((search.strata(region)?, region))
        })
    }
}

/// A search for layers that are normal to one axis. A column along that axis is known by any node in it, its foot.
struct Search<'a> {
    model: &'a Model,
    source: &'a Source,
    stack: Stack<'a>,
    axis: usize,
    way: f64,
    /// The nodes at the corners of the interior.
    low: IVec3,
    high: IVec3,
}

impl Search<'_> {
    fn strata(&self, region: Cuboid) -> Option<Strata> {
        let sides = [self.low, if self.model.grid.axes == 2 { self.high.with_z(0) } else { self.low }];
        if !self.starts_clear(region, sides) || !self.ends_clear(sides) {
            return None;
        }
        let profiles = sides.map(|foot| self.profile(foot));
        let count = if are_alike(&profiles[0], &profiles[1]) { 1 } else { 2 };
        self.is_layered(&profiles).then(|| Strata { axis: self.axis, way: self.way, feet: sides[..count].to_vec() })
    }

    fn filling(&self, stack: &Stack<'_>, point: DVec3) -> Filling {
        let omega = TAU * self.source.signal.frequency;
        match stack.layer_at(point).map(|layer| &self.model.objects[layer]) {
            None => Filling::Medium { index: Complex64::ONE, mu: 1.0 },
            Some(object) if object.conductor => Filling::Conductor,
            Some(object) if object.couples_components() => Filling::Coupled,
            Some(object) => {
                Filling::Medium { index: object.index(point, omega, DVec3::Z), mu: object.material(point).mu }
            }
        }
    }

    fn heights(&self) -> Range<i32> {
        self.low[self.axis]..self.high[self.axis]
    }

    fn point(&self, mut foot: IVec3, height: i32) -> DVec3 {
        let grid = &self.model.grid;
        foot[self.axis] = height;
        grid.point_at(foot.as_dvec3() + grid.per_axis(|_| OFF_NODE))
    }

    /// Some nodes across the interior.
    fn spread(&self, axis: usize) -> impl Iterator<Item = i32> + Clone + use<> {
        let count = (self.high - self.low)[axis].max(1) as u32;
        (self.low[axis]..self.high[axis].max(1)).step_by(count.div_ceil(LINES_A_FACE) as usize)
    }

    /// What fills each cell of a column. A cell with a surface is sampled finely, to tell a flat one from a slightly tilted one.
    fn profile(&self, foot: IVec3) -> Vec<Filling> {
        let Range { start, end } = self.heights();
        let stack = self.stack.within(Cuboid::between(self.point(foot, start), self.point(foot, end)));
        let mut profile: Vec<Filling> = Vec::new();
        for height in self.heights() {
            let point = self.point(foot, height);
            let own = self.filling(&stack, point);
            if profile.last().is_some_and(|last| !last.is_like(own)) {
                let part = (self.point(foot, height - 1) - point) / f64::from(SAMPLES_A_CELL);
                profile
                    .extend((1..SAMPLES_A_CELL).map(|number| self.filling(&stack, point + f64::from(number) * part)));
            }
            profile.push(own);
        }
        profile
    }

    /// Whether each side has one profile. The deep half of an absorbing layer sees too little of the wave to matter.
    fn is_layered(&self, profiles: &[Vec<Filling>; 2]) -> bool {
        let grid = &self.model.grid;
        let lined = (0..grid.axes).filter(|&other| other != self.axis && !grid.is_periodic(other));
        iproduct!(lined, 0..2).all(|(normal, end)| {
            let third = 3 - self.axis - normal;
            let depths = -1..=self.model.layers[normal][end] as i32 / 2;
            iproduct!(depths, self.spread(third)).all(|(depth, across)| {
                let mut foot = IVec3::ZERO;
                foot[normal] = if end == 0 { self.low[normal] - 1 - depth } else { self.high[normal] + depth };
                foot[third] = across;
                are_alike(&self.profile(foot), &profiles[end])
            })
        })
    }

    /// Whether the sheet, and the faces behind it, lie in one transparent medium.
    fn starts_clear(&self, region: Cuboid, sides: [IVec3; 2]) -> bool {
        let Self { model, source, axis, way, .. } = *self;
        let mut behind = [region.low(), region.high()];
        behind[usize::from(way > 0.0)][axis] = source.center[axis];
        let medium = self.filling(&self.stack, source.center);
        let is_transparent = matches!(medium, Filling::Medium { index, .. } if index.im <= 1e-6 * index.re)
            && model.material_at(source.center).plasma_frequency == 0.0;
        let is_behind = |point: &DVec3| way * (*point - source.center)[axis] < model.grid.spacing()[axis];
        let on_sides = iproduct!(sides, self.heights()).map(|(foot, height)| self.point(foot, height));
        is_transparent
            && (source.center - region.center)[axis].abs() < region.half[axis]
            && on_sides.filter(is_behind).all(|point| self.filling(&self.stack, point).is_like(medium))
            && model.is_clear_round(Cuboid::between(behind[0], behind[1]), source.center)
    }

    /// Whether the far face holds only what the sides end in, unless it is a wall.
    fn ends_clear(&self, sides: [IVec3; 2]) -> bool {
        let last = if self.way > 0.0 { self.heights().end - 1 } else { self.heights().start };
        let at_end = |foot: IVec3| self.filling(&self.stack, self.point(foot, last));
        let [first, second] = [1, 2].map(|turn| (self.axis + turn) % 3);
        let mut feet = iproduct!(self.spread(first), self.spread(second))
            .map(|(u, v)| IVec3::AXES[first] * u + IVec3::AXES[second] * v);
        self.model.layers[self.axis][usize::from(self.way > 0.0)] == 0
            || feet.all(|foot| sides.into_iter().any(|side| at_end(side).is_like(at_end(foot))))
    }
}

fn are_alike(one: &[Filling], other: &[Filling]) -> bool {
    one.len() == other.len() && one.iter().zip(other).all(|(a, b)| a.is_like(*b))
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
