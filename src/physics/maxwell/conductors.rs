//! Which components of E the perfect conductors hold at zero.
//!
//! A component is held if metal touches the cross that reaches half a cell from it, across its own direction. A surface
//! then snaps to the nearest nodes, and no H joins two components on opposite sides of a sheet, however thin.
//! A wire under a cell wide holds the nearest line of edges, and the links round it give it its own inductance.

use std::collections::{HashMap, HashSet};
use std::f64::consts::TAU;

use glam::{DVec3, IVec3};

use super::material::Material;
use super::object::{Object, object_at};
use super::yee::{Component, Mode};
use crate::physics::raster::{Layer, Stack};
use crate::scene::shape::Wire;
use crate::scene::{Cuboid, Grid};

/// Peaceman's radius: a line of held edges acts as a wire this many times the cell's diagonal in radius.
const GRID_RADIUS: f64 = 0.1404;

/// Whether an object is a conductor that the grid takes as a wire. With E in the plane, none runs along it.
pub fn is_wire(object: &Object, grid: &Grid, mode: Mode) -> bool {
    let widest = grid.finest_spacing() * (1.0 + 1e-9);
    object.conductor && mode != Mode::Te && object.shape.wire(grid).is_some_and(|wire| wire.width <= widest)
}

/// The factor on μ round an edge along `axis` that adds the inductance ln(r₀/a)/2π of a wire of radius a.
fn inductance_factor(grid: &Grid, axis: usize, radius: f64) -> f64 {
    let [a, b] = [1, 2].map(|turn| grid.spacing()[(axis + turn) % 3]);
    1.0 + (GRID_RADIUS * a.hypot(b) / radius).ln() / TAU * 2.0 * (a / b + b / a)
}

/// The least ε and μ round a wire, as factors on those of what it lies in.
pub fn wire_stiffness(wire: &Wire, grid: &Grid) -> Material {
    let axes = if grid.axes == 3 { 0..3 } else { 2..3 };
    axes.filter(|_| wire.radius > 0.0).fold(Material::VACUUM, |stiffest, axis| {
        let factor = inductance_factor(grid, axis, wire.radius);
        let epsilon = if grid.axes == 3 { factor.recip() } else { 1.0 };
        stiffest.stiffest(Material { epsilon, mu: factor, ..stiffest })
    })
}

/// The edges that the wires hold, each with its object's index and its factor on μ.
pub fn wire_edges(objects: &[Object], grid: &Grid, mode: Mode) -> Vec<(usize, Component, IVec3, f64)> {
    let mut edges = Vec::new();
    for (index, object) in objects.iter().enumerate().filter(|(_, object)| is_wire(object, grid, mode)) {
        let Some(wire) = object.shape.wire(grid).filter(|wire| wire.radius > 0.0) else { continue };
        for copy in object.shape.copies(grid.cuboid()) {
            let path: Vec<DVec3> = wire.path.iter().map(|point| copy.place(*point)).collect();
            for (edge, node) in edges_along(&path, grid) {
                let cover = object_at(objects[index + 1..].iter(), edge.position(grid, node), 0.0);
                if cover.is_none_or(|cover| cover.conductor) {
                    edges.push((index, edge, node, inductance_factor(grid, edge.axis, wire.radius)));
                }
            }
        }
    }
    edges
}

pub struct Conductors<'a> {
    grid: &'a Grid,
    /// Every object but the wires, since any other may cut a hole.
    layers: Vec<Layer<'a>>,
    is_metal: Vec<bool>,
    wire_edges: HashSet<(Component, IVec3)>,
    /// On ε or μ, round the wires.
    factors: HashMap<(Component, IVec3), f64>,
}

impl<'a> Conductors<'a> {
    pub fn new(objects: &'a [Object], grid: &'a Grid, mode: Mode) -> Self {
        let solids = || objects.iter().filter(|object| !is_wire(object, grid, mode));
        let mut conductors = Self {
            grid,
            layers: solids().map(|object| Layer::plain(&object.shape)).collect(),
            is_metal: solids().map(|object| object.conductor).collect(),
            wire_edges: HashSet::new(),
            factors: HashMap::new(),
        };
        for (_, edge, node, factor) in wire_edges(objects, grid, mode) {
            conductors.add_wire_edge(edge, node, factor);
        }
        conductors
    }

    /// The thin-wire model of Noda and Yokoyama: μ round the edge and ε out from it change in step, keeping c along it.
    fn add_wire_edge(&mut self, edge: Component, node: IVec3, factor: f64) {
        let grid = self.grid;
        self.wire_edges.extend(edge.free_node(grid, node).map(|node| (edge, node)));
        let mut scale = |component: Component, node: IVec3, factor: f64| {
            self.factors.extend(component.free_node(grid, node).map(|node| ((component, node), factor)));
        };
        edge.curl(grid, node).for_each(|(magnetic, node, _)| scale(magnetic, node, factor));
        for axis in (0..3).filter(|&axis| grid.axes == 3 && axis != edge.axis) {
            for end in [node, node + IVec3::AXES[edge.axis]] {
                for node in [end, end - IVec3::AXES[axis]] {
                    scale(Component::e(axis), node, factor.recip());
                }
            }
        }
    }

    pub fn stack(&self) -> Stack<'_> {
        Stack::new(self.grid, &self.layers, 0.0)
    }

    /// What a wire beside it does to a component's ε or μ.
    pub fn factor(&self, component: Component, node: IVec3) -> f64 {
        self.factors.get(&(component, node)).copied().unwrap_or(1.0)
    }

    pub fn holds(&self, stack: &Stack<'_>, component: Component, node: IVec3) -> bool {
        if self.wire_edges.contains(&(component, node)) {
            return true;
        }
        if stack.sole_layer().is_some() || !stack.layers().any(|layer| self.is_metal[layer]) {
            return stack.sole_layer().is_some_and(|layer| self.is_metal[layer]);
        }
        let has_metal = |center: DVec3, half: DVec3| {
            let mut share = 0.0;
            stack.dissect(Cuboid { center, half }, |piece| {
                share += piece.share * f64::from(piece.layer.is_some_and(|layer| self.is_metal[layer]));
            });
            share > 1e-14
        };
        // A surface midway between two nodes holds neither, but the one behind it.
        let Cuboid { center, half } = self.grid.cell_around(component.position(self.grid, node));
        let arms = [1, 2].map(|turn| DVec3::AXES[(component.axis + turn) % 3] * half * (1.0 - 1e-6));
        if arms.iter().any(|arm| *arm != DVec3::ZERO && has_metal(center, *arm)) {
            return true;
        }
        // What slips between the crosses is an island, which does not reach the neighbours' lines.
        let mut around =
            [(0, 1), (1, 0)].into_iter().flat_map(|(a, b)| [-2.0, 2.0].map(|side| (side * arms[a], 2.0 * arms[b])));
        !arms.contains(&DVec3::ZERO)
            && has_metal(center, arms[0] + arms[1])
            && !around.any(|(offset, half)| has_metal(center + offset, half))
    }
}

/// The edges that join the nodes nearest to a path. In a plane the path is one point, and its edge runs along z.
fn edges_along(path: &[DVec3], grid: &Grid) -> Vec<(Component, IVec3)> {
    let in_cells = |point: DVec3| (point - grid.corner()) / grid.spacing();
    let is_in_box = |node: IVec3| node.cmpge(IVec3::ZERO).all() && node.cmple(grid.cells.as_ivec3()).all();
    let mut edges = Vec::new();
    if grid.axes == 2 {
        edges.push((Component::e(2), in_cells(path[0]).round().as_ivec3()));
    }
    for pair in path.windows(2) {
        let [start, end] = [pair[0], pair[1]].map(in_cells);
        let [mut node, last] = [start, end].map(|place| place.round().as_ivec3());
        while node != last {
            let step = (last - node).signum();
            let reached_at = (node.as_dvec3() + 0.5 * step.as_dvec3() - start) / (end - start);
            let axis = DVec3::select(step.cmpne(IVec3::ZERO), reached_at, DVec3::INFINITY).min_position();
            let next = node + step * IVec3::AXES[axis];
            edges.push((Component::e(axis), node.min(next)));
            node = next;
        }
    }
    edges.retain(|(_, node)| is_in_box(*node));
    edges
}
