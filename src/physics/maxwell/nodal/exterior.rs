//! The static field outside the box, which open edges keep up and a moving window moves into.
//!
//! A part of the initial field that is static at an edge goes on beyond it as its formula says. One that is a wave
//! there is left to leave, and only the level about which it swings stays.

use std::collections::VecDeque;

use glam::{DVec2, DVec3, UVec3, Vec4};

use super::cell::{Cell, QUANTITIES};
use crate::error::Result;
use crate::physics::maxwell::Model;
use crate::physics::profile::Profile;
use crate::physics::sampling::{even_points, normal_quantile};
use crate::scene::Boundary;

/// The components that are static or not together: E in the plane, Ez, B in the plane, and Bz.
const PARTS: [usize; 6] = [0, 0, 1, 2, 2, 3];
/// A part is static if its rate of change is under this share of the terms that make it up.
const BALANCE: f64 = 0.5;
/// It is tested over this many cells from the edge.
const DEPTH: u32 = 4;
const LEVEL_SAMPLES: usize = 1 << 14;

#[derive(Clone, Copy)]
struct Edge {
    axis: usize,
    /// 0 for the low end, and 1 for the high.
    end: usize,
    /// For each component of E and B, its value outside; `None` where its formula holds.
    levels: [Option<f64>; 6],
}

pub struct Exterior {
    /// The low and high end of x, then of y.
    edges: [Edge; 4],
    /// For each node of each edge, the steady incoming wave that stands for the field outside.
    waves: Vec<VecDeque<Vec4>>,
    pub(super) can_move: bool,
    pub(super) moved: u64,
}

impl Exterior {
    /// For a box that has `moved` so many cells, if it moves at all. `current` gives the starting J at a point.
    pub fn new(model: &Model, moved: Option<u64>, current: &dyn Fn(DVec2) -> DVec3) -> Result<Self> {
        let edges = [0, 1, 2, 3].map(|n| Edge::new(model, n / 2, n % 2, current));
        let waves = edges.iter().map(|edge| edge.waves(model, moved.unwrap_or(0))).collect::<Result<_>>()?;
        Ok(Self { edges, waves, can_move: moved.is_some(), moved: moved.unwrap_or(0) })
    }

    /// As `maxwell/nodal/step.wgsl` reads them.
    pub fn waves(&self) -> Vec<Vec4> {
        self.waves.iter().flatten().copied().collect()
    }

    /// Moves on by one cell, and says whether the waves have changed.
    pub fn shift(&mut self, model: &Model) -> Result<bool> {
        self.moved += 1;
        let varies = model.initial.iter().flatten().any(|profile| profile.varies_along(0));
        if varies {
            for (edge, waves) in self.edges.iter().zip(&mut self.waves) {
                if edge.axis == 0 {
                    *waves = edge.waves(model, self.moved)?;
                } else if waves.pop_front().is_some() {
                    waves.push_back(edge.wave(model, self.moved, model.grid.cells.x)?);
                }
            }
        }
        Ok(varies)
    }

    /// For each row, the fields in the middle of the box's last column and on the wall after it.
    pub fn last_column(&self, model: &Model) -> Result<Vec<Cell>> {
        let grid = &model.grid;
        let mut cells = vec![Cell::default(); grid.nodes().y as usize];
        for (index, quantity) in QUANTITIES[..6].iter().enumerate().filter(|(n, _)| model.initial[*n].is_some()) {
            let lattice = quantity.component().lattice(grid);
            for row in 0..lattice.counts.y {
                let node = UVec3::new(lattice.counts.x - 1, row, 0);
                let point = lattice.position(node).truncate() + DVec2::X * self.moved as f64 * grid.spacing().x;
                if !quantity.is_shorted(grid, node) {
                    *quantity.of(&mut cells[row as usize]) = self.edges[1].field(model, index, point)? as f32;
                }
            }
        }
        Ok(cells)
    }
}

impl Edge {
    fn new(model: &Model, axis: usize, end: usize, current: &dyn Fn(DVec2) -> DVec3) -> Self {
        let mut edge = Self { axis, end, levels: [Some(0.0); 6] };
        if edge.is_open(model) && model.initial.iter().any(Option::is_some) {
            let is_static = edge.static_parts(model, current);
            edge.levels = std::array::from_fn(|n| match &model.initial[n] {
                Some(profile) => (!is_static[PARTS[n]]).then(|| edge.level(model, profile)),
                None => Some(0.0),
            });
        }
        edge
    }

    fn is_open(&self, model: &Model) -> bool {
        model.grid.edges[self.axis][self.end] == Boundary::Open
    }

    fn outward(&self) -> DVec2 {
        DVec2::AXES[self.axis] * [-1.0, 1.0][self.end]
    }

    /// By ∇×E = 0 and ∇×B = J. Bad values are reported when the fields are loaded.
    fn static_parts(&self, model: &Model, current: &dyn Fn(DVec2) -> DVec3) -> [bool; 4] {
        let cells = model.grid.cells;
        let spacing = model.grid.spacing().truncate();
        let [mut changes, mut sizes] = [[0.0; 4]; 2];
        for (depth, along) in
            (0..DEPTH.min(cells[self.axis])).flat_map(|d| (0..cells[1 - self.axis]).map(move |n| (d, n)))
        {
            let mut place = DVec2::splat(along.into());
            place[self.axis] = [depth, cells[self.axis] - 1 - depth][self.end].into();
            let point = model.grid.point_at(place.extend(0.0) + model.grid.per_axis(|_| 0.5)).truncate();
            let slope = |component: usize, axis: usize| {
                let profile = model.initial[component].as_ref().filter(|_| axis < model.grid.axes);
                let at = |side: f64| profile.and_then(|f| f.at(point + side * spacing * DVec2::AXES[axis]).ok());
                (at(0.5).unwrap_or(0.0) - at(-0.5).unwrap_or(0.0)) / spacing[axis]
            };
            let current = current(point);
            let laws: [(usize, [f64; 3]); 6] = [
                (0, [slope(1, 0), -slope(0, 1), 0.0]),
                (1, [slope(2, 0), 0.0, 0.0]),
                (1, [slope(2, 1), 0.0, 0.0]),
                (2, [slope(4, 0), -slope(3, 1), -current.z]),
                (3, [slope(5, 1), 0.0, -current.x]),
                (3, [-slope(5, 0), 0.0, -current.y]),
            ];
            // A current that has no field to balance it says nothing about the field that there is.
            for (part, terms) in laws.into_iter().filter(|(_, terms)| terms[0] != 0.0 || terms[1] != 0.0) {
                changes[part] += terms.iter().sum::<f64>().abs();
                sizes[part] += terms.iter().map(|term| term.abs()).sum::<f64>();
            }
        }
        std::array::from_fn(|part| changes[part] <= BALANCE * sizes[part])
    }

    /// The median of a formula far beyond the edge, within the range that it has in the box.
    fn level(&self, model: &Model, profile: &Profile) -> f64 {
        let size = -2.0 * model.grid.corner().truncate();
        let far = |even: DVec2| size * (12.0 * self.outward() + 2.0 * even.map(normal_quantile));
        let mut values: Vec<f64> = even_points(LEVEL_SAMPLES).filter_map(|even| profile.at(far(even)).ok()).collect();
        values.sort_by(f64::total_cmp);
        let median = values.get(values.len() / 2).copied().unwrap_or(0.0);
        let inside = || profile.samples(&model.grid);
        median.min(inside().fold(f64::MIN, f64::max)).max(inside().fold(f64::MAX, f64::min))
    }

    fn field(&self, model: &Model, component: usize, point: DVec2) -> Result<f64> {
        match (self.levels[component], &model.initial[component]) {
            (None, Some(profile)) => profile.at(point),
            (level, _) => Ok(level.unwrap_or(0.0)),
        }
    }

    fn waves(&self, model: &Model, moved: u64) -> Result<VecDeque<Vec4>> {
        (0..model.grid.nodes()[1 - self.axis]).map(|node| self.wave(model, moved, node)).collect()
    }

    /// The incoming wave of the Silver–Müller condition at one of its nodes: (E + n × B)/2, with n pointing out.
    fn wave(&self, model: &Model, moved: u64, node: u32) -> Result<Vec4> {
        let along = 1 - self.axis;
        let mut wave = DVec3::ZERO;
        for component in [along, 2].into_iter().filter(|_| self.is_open(model)) {
            let is_staggered = component < model.grid.axes;
            let mut place = DVec2::splat(f64::from(node) + if is_staggered { 0.5 } else { 0.0 });
            place[self.axis] = self.end as f64 * f64::from(model.grid.cells[self.axis]);
            let point = model.grid.point_at(place.extend(0.0) + DVec3::X * moved as f64).truncate();
            let partner = 2 + along - component;
            let turn = self.outward().extend(0.0).cross(DVec3::AXES[partner])[component];
            let sum =
                self.field(model, component, point).and_then(|e| Ok(e + turn * self.field(model, 3 + partner, point)?));
            // Past the last node a formula need not hold.
            let is_past = is_staggered && node == model.grid.cells[along];
            wave[component] = 0.5 * if is_past { sum.unwrap_or(0.0) } else { sum? };
        }
        Ok(wave.as_vec3().extend(0.0))
    }
}
