//! The objects, node by node.

use glam::{DVec3, IVec3, Vec4};
use itertools::Itertools;
use rayon::prelude::*;

use crate::error::Result;
use crate::gpu::Shader;
use crate::ops::Lattice;
use crate::physics::maxwell::cut_cells::CutCells;
use crate::physics::maxwell::{Component, Material, Media, Model, Object, appearance, pml};
use crate::physics::raster::{Layer, Stack};
use crate::scene::Cuboid;

/// As in `maxwell/nodal/nodes.wgsl`.
pub const SOLID: u32 = 1;
const HOLDS_CHARGE: u32 = 2;
/// Only pictures read this one.
pub const METAL: u32 = 4;
/// The nodes of a row that are searched for objects together.
const RUN: usize = 8;
/// The rows that every medium has. Each holds the three components.
const INVERSE_EPSILON: usize = 0;
const CONDUCTIVITY: usize = 1;
const RELUCTIVITY: usize = 2;
const APPEARANCE: usize = 3;
const PLASMA_FREQUENCY: usize = 4;

/// Where the further rows lie, of a node's medium and of its memory, and how many there are of each.
#[derive(Clone, Copy)]
pub struct Rows {
    pole_weight: usize,
    pub medium: usize,
    drude_state: usize,
    pole_state: usize,
    pub memory: usize,
}

impl Rows {
    pub fn of(model: &Model) -> Self {
        let drude = usize::from(model.features.plasma);
        let poles = model.oscillators.len();
        let pole_weight = PLASMA_FREQUENCY + 2 * drude;
        let drude_state = if model.absorbs() { 2 * model.grid.axes } else { 0 };
        let pole_state = drude_state + drude;
        Self { pole_weight, medium: pole_weight + poles, drude_state, pole_state, memory: pole_state + 2 * poles }
    }

    pub fn declare(self, shader: Shader) -> Shader {
        let rows = [
            ("INVERSE_EPSILON", INVERSE_EPSILON),
            ("CONDUCTIVITY", CONDUCTIVITY),
            ("RELUCTIVITY", RELUCTIVITY),
            ("APPEARANCE", APPEARANCE),
            ("PLASMA_FREQUENCY", PLASMA_FREQUENCY),
            ("POLE_WEIGHT", self.pole_weight),
            ("MEDIUM_ROWS", self.medium),
            ("DRUDE_STATE", self.drude_state),
            ("POLE_STATE", self.pole_state),
            ("MEMORY_ROWS", self.memory),
        ];
        rows.into_iter().fold(shader, |shader, (name, row)| shader.constant(name, row))
    }
}

pub struct Medium {
    pub lattice: Lattice,
    /// Empty if there are no objects.
    pub rows: Vec<Vec4>,
    rows_each: usize,
    /// For each node, the number of the object that it lies in, counted from 1; or 0.
    pub owners: Vec<u32>,
    /// For each node, its bits.
    pub kinds: Vec<u32>,
}

/// An object owns the nodes within half a cell of it, so that its surface snaps to the nearest.
fn owns(object: &Object, point: DVec3, cell: f64) -> bool {
    object.outline.distance(point) < -1e-6 * cell
        || object.shape.has_distance() && object.shape.distance(point) < (0.5 + 1e-6) * cell
}

fn is_hole(object: &Object) -> bool {
    let is_bare = !object.conductor && object.current.is_none() && object.magnetization.is_none();
    is_bare && object.plain_material() == Some(Material::VACUUM)
}

impl Medium {
    pub fn new(model: &Model) -> Result<Self> {
        let lattice = Lattice::on(&model.grid, [false; 3]);
        let nodes = lattice.len() as usize;
        let rows_each = Rows::of(model).medium;
        let mut own = Self { lattice, rows: Vec::new(), rows_each, owners: vec![0; nodes], kinds: vec![0; nodes] };
        if !model.objects.is_empty() {
            own.fill(model)?;
            own.hold_conductors(model);
        }
        own.kinds = (0..nodes).into_par_iter().map(|index| own.kind_of(model, index)).collect();
        Ok(own)
    }

    fn fill(&mut self, model: &Model) -> Result<()> {
        let Self { lattice, rows, rows_each, owners, .. } = self;
        let grid = &model.grid;
        let media = Media::new(model);
        let cut_cells = CutCells::new(model, &media)?;
        let layers = model.objects.iter().map(|object| Layer::plain(&object.outline)).collect_vec();
        let stacks = [media.stack(), Stack::new(grid, &layers, 0.0)];
        *rows = vec![Vec4::ZERO; owners.len() * *rows_each];
        let runs = rows.par_chunks_mut(RUN * *rows_each).zip(owners.par_chunks_mut(RUN)).enumerate();
        runs.try_for_each(|(run, (rows, owners))| {
            let points = (0..owners.len()).map(|n| lattice.position(lattice.node(run * RUN + n))).collect_vec();
            let reach = 4.0 * grid.cell_around(DVec3::ZERO).half;
            let low = points.iter().copied().fold(DVec3::MAX, DVec3::min);
            let high = points.iter().copied().fold(DVec3::MIN, DVec3::max);
            let [stack, outlines] = stacks.each_ref().map(|own| own.within(Cuboid::between(low - reach, high + reach)));
            let drawn = outlines.layers().rev().map(|layer| &model.objects[layer]).collect_vec();
            for (number, (rows, owner)) in rows.chunks_mut(*rows_each).zip(owners).enumerate() {
                let point = points[number];
                let top = outlines.layers().find(|&layer| owns(&model.objects[layer], point, grid.finest_spacing()));
                *owner = top.filter(|&layer| !is_hole(&model.objects[layer])).map_or(0, |layer| layer as u32 + 1);
                rows[APPEARANCE] = appearance::at(&drawn, grid, point).as_vec3().extend(0.0);
                fill_node(rows, model, (&media, &cut_cells, &stack), lattice.node(run * RUN + number).as_ivec3())?;
            }
            Ok(())
        })
    }

    /// E stays zero between two nodes of metal.
    fn hold_conductors(&mut self, model: &Model) {
        for index in 0..self.owners.len() {
            for axis in (0..3).filter(|_| self.is_metal(model, index)).collect_vec() {
                if self.neighbour(index, axis, 1).is_none_or(|next| self.is_metal(model, next)) {
                    self.rows[index * self.rows_each + INVERSE_EPSILON][axis] = 0.0;
                }
            }
        }
    }

    fn kind_of(&self, model: &Model, index: usize) -> u32 {
        let place = self.lattice.node(index).as_dvec3();
        let is_in_layer =
            (0..3).any(|axis| [-0.5, 0.5].iter().any(|side| pml::depth(model, axis, place[axis] + side) > 0.0));
        let is_matter = |index: usize, axis: usize| {
            let rows = &self.rows[index * self.rows_each..][..self.rows_each];
            let mut others = rows[PLASMA_FREQUENCY..].iter().chain([&rows[CONDUCTIVITY]]);
            rows[INVERSE_EPSILON][axis] != 1.0 || others.any(|row| row[axis] != 0.0)
        };
        let touches = |axis: usize| {
            [0, -1].into_iter().filter_map(|way| self.neighbour(index, axis, way)).any(|end| is_matter(end, axis))
        };
        match self.owners[index] {
            0 if is_in_layer || !self.rows.is_empty() && (0..self.lattice.axes).any(touches) => HOLDS_CHARGE,
            0 => 0,
            _ => SOLID | HOLDS_CHARGE | if self.is_metal(model, index) { METAL } else { 0 },
        }
    }

    /// The node so many on along an axis, unless that lies past a wall.
    pub fn neighbour(&self, index: usize, axis: usize, steps: i32) -> Option<usize> {
        let node = self.lattice.node(index).as_ivec3() + steps * IVec3::AXES[axis];
        self.lattice.wrapped(node).map(|node| self.lattice.index(node))
    }

    pub fn is_metal(&self, model: &Model, index: usize) -> bool {
        self.owners[index].checked_sub(1).is_some_and(|object| model.objects[object as usize].conductor)
    }

    /// Of the link from a node along an axis. Within metal it is 1.
    pub fn permittivity(&self, index: usize, axis: usize) -> f64 {
        let inverse = self.rows.get(index * self.rows_each + INVERSE_EPSILON).map(|row| row[axis]);
        inverse.filter(|inverse| *inverse > 0.0).map_or(1.0, |inverse| f64::from(inverse).recip())
    }

    pub fn holds(&self, index: usize, axis: usize) -> bool {
        self.rows.get(index * self.rows_each + INVERSE_EPSILON).is_some_and(|row| row[axis] == 0.0)
    }

    /// Whether a particle at this place, in cells, would be absorbed.
    pub fn is_solid_at(&self, place: DVec3) -> bool {
        let index = || self.lattice.wrapped((place + 0.5).floor().as_ivec3()).map(|node| self.lattice.index(node));
        !self.rows.is_empty() && index().is_some_and(|index| self.owners[index] != 0)
    }

    /// The kinds, once these nodes have given off particles and been left with the opposite charge.
    pub fn kinds_after(&self, emitting: impl Iterator<Item = u32>) -> Vec<u32> {
        let mut kinds = self.kinds.clone();
        emitting.for_each(|node| kinds[node as usize] |= HOLDS_CHARGE);
        kinds
    }
}

fn fill_node(
    rows: &mut [Vec4],
    model: &Model,
    (media, cut_cells, stack): (&Media<'_>, &CutCells, &Stack<'_>),
    node: IVec3,
) -> Result<()> {
    let layout = Rows::of(model);
    for (axis, (e, h)) in (0..3).map(|axis| (Component::e(axis), Component::h(axis))).enumerate() {
        let average = |own: Component| -> Result<_> {
            let mut mixture = media.average(stack, model.grid.cell_around(own.position(&model.grid, node)), axis)?;
            cut_cells.correct(&mut mixture, own, node);
            Ok(mixture)
        };
        let mixture = average(e)?;
        let material = mixture.material;
        let mu = if model.features.magnetic { average(h)?.material.mu } else { 1.0 };
        let drude = [material.plasma_frequency, material.collision_rate].into_iter().filter(|_| model.features.plasma);
        let plain = [
            (INVERSE_EPSILON, material.epsilon.recip()),
            (CONDUCTIVITY, material.conductivity),
            (RELUCTIVITY, mu.recip()),
        ];
        let further = (PLASMA_FREQUENCY..).zip(drude).chain((layout.pole_weight..).zip(mixture.weights));
        plain.into_iter().chain(further).for_each(|(row, value)| rows[row][axis] = value as f32);
    }
    Ok(())
}
