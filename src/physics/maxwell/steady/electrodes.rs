//! Which nodes belong to conductors, and which of those are joined. In a steady field, whatever conducts at all counts.
//!
//! A static scene shortens each link that meets a surface to its true length, as Shortley and Weller did. A scene that
//! is stepped takes the staircase on which the stepping holds E at zero, so that its field stays as it is.

use std::collections::HashMap;

use glam::{DVec3, UVec3};
use itertools::{Itertools, iproduct};
use rayon::prelude::*;

use crate::error::{Error, Result};
use crate::ops::Lattice;
use crate::physics::bisection::bisect;
use crate::physics::maxwell::conductors::{is_wire, wire_edges};
use crate::physics::maxwell::tiled::Matter;
use crate::physics::maxwell::{Geometry, Mode, Model, Object};
use crate::physics::raster::{Layer, Stack};
use crate::scene::{Boundary, Cuboid};

/// As a share of the cell. A node nearer than this to a surface is taken to be this far from it.
const SHORTEST_LINK: f64 = 0.01;
/// The nodes of a row that are searched for objects together.
const RUN: u32 = 8;

/// Nodes that are joined, and so at one potential.
pub struct Conductor {
    pub nodes: Vec<u32>,
    /// `None` if it floats.
    pub voltage: Option<f64>,
}

#[derive(Default)]
pub struct Electrodes {
    /// For each node, the number of its object, counted from 1; or 0. Empty if nothing conducts.
    pub owners: Vec<u32>,
    /// The length of each link that meets a surface, as a share of the cell; by its first node and its axis.
    pub shortened: HashMap<(usize, usize), f64>,
    pub conductors: Vec<Conductor>,
}

impl Electrodes {
    pub fn new(matter: &Matter<'_>) -> Result<Self> {
        let model = matter.model;
        if !(model.is_electrostatic() && model.objects.iter().any(Object::conducts)) {
            return Ok(Self::default());
        }
        let geometry = Geometry::new(model);
        let solids =
            || (1..).zip(&model.objects).filter(|(_, own)| !(model.is_static && is_wire(own, &model.grid, Mode::Full)));
        let layers = solids().map(|(_, object)| Layer::plain(&object.shape)).collect_vec();
        let survey = Survey {
            model,
            geometry: &geometry,
            stack: Stack::new(&model.grid, &layers, 0.0),
            owners: solids().map(|(number, object)| if object.conducts() { number } else { 0 }).collect(),
        };
        let mut electrodes = if model.is_static { survey.cut_links() } else { survey.staircase(matter) };
        electrodes.conductors = join(&electrodes.owners, &geometry, model)?;
        Ok(electrodes)
    }

    pub fn owns(&self, index: usize) -> bool {
        self.owners.get(index).is_some_and(|owner| *owner != 0)
    }
}

struct Survey<'a> {
    model: &'a Model,
    geometry: &'a Geometry,
    stack: Stack<'a>,
    /// For each layer.
    owners: Vec<u32>,
}

/// A link that is partly in metal.
struct Crossing {
    node: UVec3,
    axis: usize,
    share: f64,
    owner: u32,
}

impl Survey<'_> {
    fn near(&self, node: UVec3) -> Stack<'_> {
        let cell = self.model.grid.cell_around(self.geometry.lattice.position(node));
        self.stack.within(Cuboid { half: 4.2 * cell.half, ..cell })
    }

    fn staircase(&self, matter: &Matter<'_>) -> Electrodes {
        let lattice = &self.geometry.lattice;
        let owners = self.geometry.map(|node, _, behind, _| {
            let is_held = |node: UVec3, axis: usize| self.geometry.has_link(node, axis) && matter.conducts(node, axis);
            if !(0..lattice.axes).any(|axis| is_held(node, axis) || is_held(lattice.node(behind[axis]), axis)) {
                return 0;
            }
            let distance = |owner: &u32| self.model.objects[*owner as usize - 1].shape.distance(lattice.position(node));
            let stack = self.near(node);
            let near = stack.layers().map(|layer| self.owners[layer]).filter(|owner| *owner != 0);
            near.min_by(|a, b| distance(a).max(0.0).total_cmp(&distance(b).max(0.0))).unwrap_or(0)
        });
        Electrodes { owners, ..Electrodes::default() }
    }

    /// The share of metal on the line that runs so many `cells` from a node, and whose it is.
    fn metal_along(&self, stack: &Stack<'_>, node: UVec3, axis: usize, cells: f64) -> (f64, u32) {
        let half = 0.5 * cells * self.geometry.lattice.spacing * DVec3::AXES[axis];
        let mut found = (0.0, 0);
        stack.dissect(Cuboid { center: self.geometry.lattice.position(node) + half, half: half.abs() }, |piece| {
            if let Some(owner) = piece.layer.map(|layer| self.owners[layer]).filter(|owner| *owner != 0) {
                found = (found.0 + piece.share, owner);
            }
        });
        found
    }

    /// How far from a node that line first meets metal, in cells. It is the whole line if there is none.
    fn reach(&self, node: UVec3, axis: usize, cells: f64) -> f64 {
        let stack = self.near(node);
        bisect([0.0, cells], 10, |cells| self.metal_along(&stack, node, axis, cells).0 < 1e-9)[1].abs()
    }

    /// The owners of a row's nodes, and the links from them that cross a surface.
    fn survey_row(&self, start: UVec3, owners: &mut [u32]) -> Vec<Crossing> {
        let lattice = &self.geometry.lattice;
        let slack = 1e-6 * self.model.grid.finest_spacing();
        let span = |first: UVec3, count: usize| {
            let cell = 2.0 * self.model.grid.cell_around(DVec3::ZERO).half;
            Cuboid::between(
                lattice.position(first) - 0.01 * cell,
                lattice.position(first + UVec3::X * count as u32) + cell,
            )
        };
        let row = self.stack.within(span(start, owners.len()));
        let mut crossings = Vec::new();
        for (first, owners) in (0..).step_by(RUN as usize).zip(owners.chunks_mut(RUN as usize)) {
            let stack = row.within(span(start.with_x(first), owners.len()));
            if stack.sole_layer().is_some() || stack.layers().all(|layer| self.owners[layer] == 0) {
                owners.fill(stack.sole_layer().map_or(0, |layer| self.owners[layer]));
                continue;
            }
            for (node, own) in (first..).map(|x| start.with_x(x)).zip(owners) {
                let point = Cuboid::point(lattice.position(node));
                let covers = |layer: &usize| {
                    let slack = if self.owners[*layer] == 0 { -slack } else { slack };
                    stack.shape(*layer).is_some_and(|shape| shape.distance(point.center) < slack)
                };
                *own = stack.layers().find(covers).map_or(0, |layer| self.owners[layer]);
                for axis in (0..3).filter(|&axis| self.geometry.has_link(node, axis)) {
                    let (share, owner) = self.metal_along(&stack, node, axis, 1.0);
                    crossings.extend((share > 1e-7).then_some(Crossing { node, axis, share, owner }));
                }
            }
        }
        crossings
    }

    fn cut_links(&self) -> Electrodes {
        let Geometry { lattice, .. } = self.geometry;
        let mut inside = vec![0; lattice.len() as usize];
        let rows = inside.par_chunks_mut(lattice.counts.x as usize).enumerate();
        let crossings: Vec<Crossing> =
            rows.flat_map_iter(|(row, owners)| self.survey_row(lattice.node(row * owners.len()), owners)).collect();
        let mut electrodes = Electrodes { owners: inside.clone(), ..Electrodes::default() };
        let mut snapped = Vec::new();
        for Crossing { node, axis, share, owner } in crossings {
            let ends = [node, self.geometry.after(node, axis)];
            match ends.map(|end| inside[lattice.index(end)] != 0) {
                // A sheet passes between two nodes. The nearer one stands for it.
                [false, false] => snapped.push((ends[usize::from(self.reach(node, axis, 1.0) > 0.5)], owner)),
                [true, true] => {}
                _ => _ = electrodes.shortened.insert((lattice.index(node), axis), (1.0 - share).max(SHORTEST_LINK)),
            }
        }
        snapped.iter().for_each(|&(node, owner)| electrodes.owners[lattice.index(node)] = owner);
        for ((node, _), axis) in iproduct!(snapped, 0..lattice.axes) {
            let [behind, ahead] = self.neighbours(node, axis);
            electrodes
                .shortened
                .insert((lattice.index(behind), axis), self.reach(behind, axis, 2.0).max(SHORTEST_LINK));
            electrodes.shortened.insert((lattice.index(node), axis), self.reach(ahead, axis, -2.0).max(SHORTEST_LINK));
        }
        self.add_wires(&mut electrodes);
        electrodes
    }

    fn neighbours(&self, node: UVec3, axis: usize) -> [UVec3; 2] {
        let mut behind = node;
        behind[axis] = node[axis].checked_sub(1).unwrap_or(self.geometry.lattice.counts[axis] - 1);
        [behind, self.geometry.after(node, axis)]
    }

    /// A wire thinner than a cell holds the nearest nodes. The links from them give it the capacitance of its radius.
    fn add_wires(&self, electrodes: &mut Electrodes) {
        let Model { objects, grid, .. } = self.model;
        let lattice = &self.geometry.lattice;
        for (index, edge, node, factor) in wire_edges(objects, grid, Mode::Full) {
            let node = node.as_uvec3() % lattice.counts;
            for end in [node, self.geometry.after(node, edge.axis)] {
                if electrodes.owns(lattice.index(end)) {
                    continue;
                }
                electrodes.owners[lattice.index(end)] = index as u32 + 1;
                for axis in (0..grid.axes).filter(|&axis| axis != edge.axis) {
                    let links =
                        [self.neighbours(end, axis)[0], end].map(|first| ((lattice.index(first), axis), factor));
                    electrodes.shortened.extend(links);
                }
            }
        }
    }
}

/// Neighbours along an axis are joined, and so are any neighbours of one object, as on a thin slanting sheet.
pub fn join(owners: &[u32], geometry: &Geometry, model: &Model) -> Result<Vec<Conductor>> {
    let lattice = &geometry.lattice;
    let steps = |axis: usize| if axis < lattice.axes { -1..=1 } else { 0..=0 };
    let offsets = iproduct!(steps(0), steps(1), steps(2)).map(glam::IVec3::from).collect_vec();
    let mut is_seen = vec![false; owners.len()];
    let mut conductors = Vec::new();
    for first in (0..owners.len()).filter(|&index| owners[index] != 0) {
        if std::mem::replace(&mut is_seen[first], true) {
            continue;
        }
        let mut nodes = vec![first as u32];
        let mut next = 0;
        while let Some(&index) = nodes.get(next) {
            next += 1;
            let node = lattice.node(index as usize).as_ivec3();
            for offset in &offsets {
                let Some(other) = lattice.wrapped(node + offset).map(|other| lattice.index(other)) else { continue };
                let is_joined = owners[other] == owners[index as usize] || offset.abs().element_sum() == 1;
                if owners[other] != 0 && is_joined && !std::mem::replace(&mut is_seen[other], true) {
                    nodes.push(other as u32);
                }
            }
        }
        nodes.sort_unstable();
        conductors.push(Conductor { voltage: voltage_of(&nodes, owners, geometry, model)?, nodes });
    }
    Ok(conductors)
}

fn voltage_of(nodes: &[u32], owners: &[u32], geometry: &Geometry, model: &Model) -> Result<Option<f64>> {
    let lattice: &Lattice = &geometry.lattice;
    let objects =
        nodes.iter().map(|&node| owners[node as usize]).dedup().unique().map(|own| &model.objects[own as usize - 1]);
    let held = objects.filter_map(|object| Some((object.path.as_str(), object.voltage?)));
    let mut walls = nodes.iter().flat_map(|&node| geometry.walls(lattice.node(node as usize)));
    let is_grounded = walls.any(|(axis, end)| model.grid.edges[axis][end] == Boundary::Pec);
    let held = held.chain(is_grounded.then_some(("the grounded wall", 0.0))).collect_vec();
    let Some(&(path, voltage)) = held.first() else { return Ok(None) };
    let Some((other, _)) = held.iter().find(|(_, own)| *own != voltage) else { return Ok(Some(voltage)) };
    let cause = format!(
        "this conductor touches {other}, which is at another voltage, or comes within a cell of it; \
         move them apart, or add cells"
    );
    Err(Error::at(format!("{path}.voltage"), cause))
}
