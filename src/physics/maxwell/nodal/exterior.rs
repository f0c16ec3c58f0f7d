//! The static field outside the box, which open edges keep up and a moving window moves into.
//!
//! A part of the initial field that is static at an edge goes on beyond it as its formula says. One that is a wave
//! there is left to leave, and only the level about which it swings stays.

use glam::{DVec3, UVec3, Vec4};
use itertools::iproduct;

use super::cell::{Cell, QUANTITIES};
use crate::error::Result;
use crate::ops::Lattice;
use crate::physics::maxwell::{Component, Model};
use crate::physics::profile::Profile;
use crate::physics::sampling::{even_point, normal_quantile};
use crate::scene::Boundary;

/// The components that are static or not together: E in the plane, Ez, B in the plane, and Bz. In space there
/// are only E and B.
fn part_of(component: usize, axes: usize) -> usize {
    2 * (component / 3) + usize::from(axes < 3 && component % 3 == 2)
}

/// A part is static if its rate of change is under this share of the terms that make it up.
const BALANCE: f64 = 0.5;
/// It is tested over this many cells from the edge.
const DEPTH: u32 = 4;
const LEVEL_SAMPLES: u32 = 1 << 14;

#[derive(Clone, Copy)]
struct Edge {
    axis: usize,
    /// 0 for the low end, and 1 for the high.
    end: usize,
    /// For each component of E and B, its value outside; `None` where its formula holds.
    levels: [Option<f64>; 6],
}

pub struct Exterior {
    /// The low and high end of x, then of y and z.
    edges: [Edge; 6],
    /// For each node of each edge, the steady incoming wave that stands for the field outside.
    waves: Vec<Vec<Vec4>>,
    pub(super) can_move: bool,
    pub(super) moved: u64,
}

impl Exterior {
    /// For a box that has `moved` so many cells, if it moves at all. `current` gives the starting J at a point.
    pub fn new(model: &Model, moved: Option<u64>, current: &dyn Fn(DVec3) -> DVec3) -> Result<Self> {
        let edges = [0, 1, 2, 3, 4, 5].map(|n| Edge::new(model, n / 2, n % 2, current));
        let waves = edges.iter().map(|edge| edge.waves(model, moved.unwrap_or(0))).collect::<Result<_>>()?;
        Ok(Self { edges, waves, can_move: moved.is_some(), moved: moved.unwrap_or(0) })
    }

    /// As `maxwell/nodal/walls.wgsl` reads them.
    pub fn waves(&self) -> Vec<Vec4> {
        self.waves.iter().flatten().copied().collect()
    }

    /// Moves on by one cell, and says whether the waves have changed.
    pub fn shift(&mut self, model: &Model) -> Result<bool> {
        self.moved += 1;
        let varies = model.initial.iter().flatten().any(|profile| profile.varies_along(0));
        if varies {
            self.waves = self.edges.iter().map(|edge| edge.waves(model, self.moved)).collect::<Result<_>>()?;
        }
        Ok(varies)
    }

    /// For each row, the fields in the middle of the box's last column and on the wall after it.
    pub fn last_column(&self, model: &Model) -> Result<Vec<Cell>> {
        let grid = &model.grid;
        let mut cells = vec![Cell::default(); (grid.nodes().y * grid.nodes().z) as usize];
        for (index, quantity) in QUANTITIES[..6].iter().enumerate().filter(|(n, _)| model.initial[*n].is_some()) {
            let lattice = quantity.component().lattice(grid);
            for (z, y) in iproduct!(0..lattice.counts.z, 0..lattice.counts.y) {
                let node = UVec3::new(lattice.counts.x - 1, y, z);
                let row = z * grid.nodes().y + y;
                let point = lattice.position(node) + DVec3::X * self.moved as f64 * grid.spacing().x;
                if !quantity.is_shorted(grid, node) {
                    *quantity.of(&mut cells[row as usize]) = self.edges[1].field(model, index, point)? as f32;
                }
            }
        }
        Ok(cells)
    }
}

impl Edge {
    fn new(model: &Model, axis: usize, end: usize, current: &dyn Fn(DVec3) -> DVec3) -> Self {
        let mut edge = Self { axis, end, levels: [Some(0.0); 6] };
        if edge.is_open(model) && model.initial.iter().any(Option::is_some) {
            let is_static = edge.static_parts(model, current);
            edge.levels = std::array::from_fn(|n| match &model.initial[n] {
                Some(profile) => (!is_static[part_of(n, model.grid.axes)]).then(|| edge.level(model, profile)),
                None => Some(0.0),
            });
        }
        edge
    }

    fn is_open(&self, model: &Model) -> bool {
        model.grid.edges[self.axis][self.end] == Boundary::Open
    }

    fn outward(&self) -> DVec3 {
        DVec3::AXES[self.axis] * [-1.0, 1.0][self.end]
    }

    /// By ∇×E = 0 and ∇×B = J. Bad values are reported when the fields are loaded.
    fn static_parts(&self, model: &Model, current: &dyn Fn(DVec3) -> DVec3) -> [bool; 4] {
        let grid = &model.grid;
        let spacing = grid.spacing();
        let mut slab = Lattice::on(grid, [true; 3]);
        slab.counts[self.axis] = DEPTH.min(grid.cells[self.axis]);
        slab.origin[self.axis] +=
            self.end as f64 * (grid.cells - slab.counts).as_dvec3()[self.axis] * spacing[self.axis];
        let [mut changes, mut sizes] = [[0.0; 4]; 2];
        for point in (0..slab.len() as usize).map(|index| slab.position(slab.node(index))) {
            let slope = |component: usize, axis: usize| {
                let profile = model.initial[component].as_ref().filter(|_| axis < grid.axes);
                let at = |side: f64| profile.and_then(|f| f.at(point + side * spacing * DVec3::AXES[axis]).ok());
                (at(0.5).unwrap_or(0.0) - at(-0.5).unwrap_or(0.0)) / spacing[axis]
            };
            let current = current(point);
            for (first, axis) in iproduct!([0, 3], 0..3) {
                let [next, last] = [1, 2].map(|turn| (axis + turn) % 3);
                let source = if first == 3 { -current[axis] } else { 0.0 };
                let terms = [slope(first + last, next), -slope(first + next, last), source];
                // A current that has no field to balance it says nothing about the field that there is.
                if terms[0] != 0.0 || terms[1] != 0.0 {
                    let part = part_of(first + if axis == 2 { 0 } else { 2 }, grid.axes);
                    changes[part] += terms.iter().sum::<f64>().abs();
                    sizes[part] += terms.iter().map(|term| term.abs()).sum::<f64>();
                }
            }
        }
        std::array::from_fn(|part| changes[part] <= BALANCE * sizes[part])
    }

    /// The median of a formula far beyond the edge, within the range that it has in the box.
    fn level(&self, model: &Model, profile: &Profile) -> f64 {
        let size = -2.0 * model.grid.corner();
        let far = |even: DVec3| size * (12.0 * self.outward() + 2.0 * even.map(normal_quantile));
        let points = (0..LEVEL_SAMPLES).map(|index| even_point(index, model.grid.axes));
        let mut values: Vec<f64> = points.filter_map(|even| profile.at(far(even)).ok()).collect();
        values.sort_by(f64::total_cmp);
        let median = values.get(values.len() / 2).copied().unwrap_or(0.0);
        let inside = || profile.samples(&model.grid);
        median.min(inside().fold(f64::MIN, f64::max)).max(inside().fold(f64::MAX, f64::min))
    }

    fn field(&self, model: &Model, component: usize, point: DVec3) -> Result<f64> {
        match (self.levels[component], &model.initial[component]) {
            (None, Some(profile)) => profile.at(point),
            (level, _) => Ok(level.unwrap_or(0.0)),
        }
    }

    fn waves(&self, model: &Model, moved: u64) -> Result<Vec<Vec4>> {
        let mut face = Lattice::on(&model.grid, [false; 3]);
        face.counts[self.axis] = 1;
        let first = UVec3::AXES[self.axis] * self.end as u32 * model.grid.cells;
        let nodes = (0..face.len() as usize).filter(|_| self.axis < model.grid.axes);
        nodes.map(|index| self.wave(model, moved, first + face.node(index))).collect()
    }

    /// The incoming wave of the Silver–Müller condition at one of its nodes: (E + n × B)/2, with n pointing out.
    fn wave(&self, model: &Model, moved: u64, node: UVec3) -> Result<Vec4> {
        let grid = &model.grid;
        let mut wave = DVec3::ZERO;
        for component in (0..3).filter(|&axis| axis != self.axis && self.is_open(model)) {
            let point =
                Component::e(component).position(grid, node.as_ivec3()) + DVec3::X * moved as f64 * grid.spacing().x;
            let partner = 3 - self.axis - component;
            let turn = self.outward().cross(DVec3::AXES[partner])[component];
            let sum =
                self.field(model, component, point).and_then(|e| Ok(e + turn * self.field(model, 3 + partner, point)?));
            // Past the last node a formula need not hold.
            let is_past = node[component] == grid.cells[component];
            wave[component] = 0.5 * if is_past { sum.unwrap_or(0.0) } else { sum? };
        }
        Ok(wave.as_vec3().extend(0.0))
    }
}
