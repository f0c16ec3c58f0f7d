//! A classical particle beside the wave, with the Hamiltonian a(p − A)² + potential − u·p.
//! It moves on the CPU by the velocity Verlet method, through a smooth spline of the potential that the wave feels.

use std::collections::VecDeque;

use glam::{DQuat, DVec3, DVec4, IVec3};
use itertools::iproduct;
use num_complex::{Complex32, Complex64};

use super::imprint::Imprint;
use super::model::Model;
use crate::error::Result;
use crate::scene::Boundary;
use crate::solvers::{Arrays, Clock, Mark};

const SAVED: &str = "_state/classical";
/// It moves at most this share of a cell at once, so that a sharp step keeps its energy.
const LONGEST_MOVE: f64 = 0.04;
/// One that needs more moves than this for a step is far too fast for the wave's grid too.
const MOST_MOVES: f64 = 256.0;
/// The trail has a point for each cell of the way.
const TRAIL_POINTS: usize = 400;

#[derive(Clone)]
pub struct Particle {
    pub position: DVec3,
    /// p − A.
    momentum: DVec3,
    trail: VecDeque<DVec3>,
}

/// What the particle moves in.
pub struct Terrain<'a> {
    pub model: &'a Model,
    /// The potential at the nodes at t = 0.
    pub first: &'a [f32],
}

impl Terrain<'_> {
    fn at_node(&self, node: IVec3, time: f64) -> f64 {
        let model = self.model;
        let lattice = &model.lattice;
        let inside =
            IVec3::select(lattice.periodic.into(), node, node.clamp(IVec3::ZERO, lattice.counts.as_ivec3() - 1));
        let node = lattice.wrapped(inside).unwrap_or_default();
        let index = lattice.index(node);
        match model.potential.formula.uses_input(3) {
            true => model.walls.total(index, model.potential.formula.at(lattice.position(node), time).re as f32).into(),
            false => self.first[index].into(),
        }
    }

    /// The gradient and the value of the quadratic B-spline, whose force is exact in a harmonic well.
    fn slope(&self, point: DVec3, time: f64) -> DVec4 {
        let lattice = &self.model.lattice;
        let place = lattice.locate(point);
        let offset = place - place.round();
        let spline = |axis: usize| match (axis < lattice.axes, offset[axis]) {
            (true, d) => vec![
                (-1, 0.5 * (0.5 - d).powi(2), d - 0.5),
                (0, 0.75 - d * d, -2.0 * d),
                (1, 0.5 * (0.5 + d).powi(2), d + 0.5),
            ],
            (false, _) => vec![(0, 1.0, 0.0)],
        };
        let terms = iproduct!(spline(0), spline(1), spline(2)).map(|((i, x, dx), (j, y, dy), (k, z, dz))| {
            let weights = (DVec3::new(dx * y * z, x * dy * z, x * y * dz) / lattice.spacing).extend(x * y * z);
            weights * self.at_node(place.round().as_ivec3() + IVec3::new(i, j, k), time)
        });
        terms.sum()
    }
}

impl Particle {
    /// With the last of these imprints that is a packet.
    pub fn of_packet<'a>(imprints: impl Iterator<Item = &'a Imprint>) -> Option<Self> {
        let packet = imprints.filter(|imprint| imprint.height() > 0.0).last()?;
        Some(Self { position: packet.center, momentum: packet.wave_vector()?, trail: VecDeque::new() })
    }

    /// With the mean position and momentum of a wave.
    pub fn of_wave(model: &Model, psi: &[Complex64]) -> Result<Self> {
        let lattice = &model.lattice;
        let links = model.links()?;
        let nodes = || psi.iter().enumerate().map(|(index, value)| (index, lattice.node(index), value));
        let moments: DVec4 =
            nodes().map(|(_, node, value)| value.norm_sqr() * lattice.position(node).extend(1.0)).sum();
        let momentum = model.grid.per_axis(|axis| {
            let hops = nodes().filter_map(|(index, node, value)| {
                let next = lattice.index(lattice.wrapped(node.as_ivec3() + IVec3::AXES[axis])?);
                let link = links.get(index * lattice.axes + axis).unwrap_or(&Complex32::ZERO);
                Some(value.conj() * Complex64::new(1.0 + f64::from(link.re), link.im.into()) * psi[next])
            });
            hops.sum::<Complex64>().arg() / lattice.spacing[axis]
        });
        Ok(Self { position: moments.truncate() / moments.w.max(f64::MIN_POSITIVE), momentum, trail: VecDeque::new() })
    }

    /// Takes the step that starts at `clock`. One that has left through an open edge stays where it did.
    pub fn step(&mut self, terrain: &Terrain, clock: Clock) {
        let model = terrain.model;
        if model.is_imaginary || !model.grid.contains(self.position) {
            return;
        }
        let cells = (self.velocity(model) * clock.time_step / model.lattice.spacing).length();
        let moves = (cells / LONGEST_MOVE).ceil().clamp(1.0, MOST_MOVES);
        let interval = clock.time_step / moves;
        for number in 0..moves as u32 {
            let [start, end] = [0.0, 1.0].map(|part| clock.time() + (f64::from(number) + part) * interval);
            self.momentum -= 0.5 * interval * terrain.slope(self.position, start).truncate();
            self.drift(model, interval);
            self.momentum -= 0.5 * interval * terrain.slope(self.position, end).truncate();
        }
        if self.trail.back().is_none_or(|last| last.distance(self.position) > model.grid.widest_spacing()) {
            self.trail.drain(..usize::from(self.trail.len() == TRAIL_POINTS));
            self.trail.push_back(self.position);
        }
    }

    fn velocity(&self, model: &Model) -> DVec3 {
        2.0 * model.a * self.momentum - model.frame.truncate() - model.frame.w * DVec3::Z.cross(self.position)
    }

    /// Moves with no force but the magnetic one. The frame turns under it.
    fn drift(&mut self, model: &Model, interval: f64) {
        let glide =
            |own: &mut Self| own.position += 0.5 * interval * (2.0 * model.a * own.momentum - model.frame.truncate());
        glide(self);
        if model.gauge.is_given() {
            let field = model.gauge.field(self.position);
            let carried = self.velocity(model) - 2.0 * model.a * self.momentum;
            let kick = 0.5 * interval * carried.cross(field);
            self.momentum = DQuat::from_scaled_axis(-2.0 * model.a * interval * field) * (self.momentum + kick) + kick;
        }
        let turn = DQuat::from_rotation_z(-model.frame.w * interval);
        self.position = turn * self.position;
        self.momentum = turn * self.momentum;
        glide(self);
        for axis in 0..model.grid.axes {
            let edge = 0.5 * model.grid.size[axis];
            let side = self.position[axis].signum();
            match model.grid.edges[axis][usize::from(side > 0.0)] {
                _ if self.position[axis].abs() <= edge => {}
                Boundary::Periodic => self.position[axis] -= 2.0 * side * edge,
                Boundary::Absorbing => {}
                _ => {
                    self.position[axis] = 2.0 * side * edge - self.position[axis];
                    self.momentum[axis] *= -1.0;
                }
            }
        }
    }

    pub fn mark(&self, terrain: &Terrain, time: f64) -> Option<Mark> {
        let model = terrain.model;
        model.grid.contains(self.position).then(|| Mark::Particle {
            trail: self.trail.iter().copied().chain([self.position]).collect(),
            energy: model.a * self.momentum.length_squared() + terrain.slope(self.position, time).w,
        })
    }

    pub fn save(&self, arrays: &mut Arrays) {
        let rows = [self.position, self.momentum].into_iter().chain(self.trail.iter().copied());
        arrays.insert(SAVED, &[2 + self.trail.len(), 3], rows.flat_map(|row| row.to_array()).collect());
    }

    pub fn restore(arrays: &Arrays) -> Result<Self> {
        let count = arrays.rows(SAVED).unwrap_or(0).clamp(2, 2 + TRAIL_POINTS);
        let rows: Vec<DVec3> = arrays.get(SAVED, &[count, 3])?.chunks(3).map(DVec3::from_slice).collect();
        Ok(Self { position: rows[0], momentum: rows[1], trail: rows[2..].iter().copied().collect() })
    }
}
