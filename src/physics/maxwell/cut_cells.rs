//! Flux redistribution at the surfaces of matter in a steady field.
//!
//! A cell average of high ε or μ joins nodes that lie outside a body to it, and so swells it by part of a cell. Here each
//! link takes the harmonic mean along its own line, which puts the surface in its true place. The rest of the cell's
//! average passes to the neighbouring links within the body, so that the body keeps its cross-section too.

use std::collections::HashMap;

use glam::{IVec3, UVec3};
use itertools::iproduct;
use rayon::prelude::*;

use super::material::Mixture;
use super::media::{Link, Media};
use super::model::Model;
use super::yee::Component;
use crate::error::Result;
use crate::ops::Lattice;
use crate::physics::raster::Stack;
use crate::scene::Cuboid;

/// Surfaces are searched for in blocks of so many links a side.
const BLOCK: i32 = 8;
/// Matter that fills less than this of every cell nearby is a thin wall, which would leak unless it kept its averages.
const THICK: f64 = 0.9;
/// A link takes at most this multiple of its own claim. The tip of a corner has no link within the body to pass its
/// share to, and one that crosses a gap would bridge it.
const MOST_TAKEN: f64 = 3.0;

/// What is added to a link's cell average, and the least ε or μ round it.
#[derive(Clone, Copy)]
struct Change {
    added: f64,
    magnetization: f64,
    least: f64,
}

#[derive(Default)]
pub struct CutCells(HashMap<(Component, IVec3), Change>);

impl CutCells {
    pub fn new(model: &Model, media: &Media<'_>) -> Result<Self> {
        let matters = |own: &Component| match own.magnetic {
            true => model.is_magnetostatic() && model.objects.iter().any(|object| object.is_permeable()),
            false => model.is_electrostatic() && model.objects.iter().any(|object| object.is_dielectric()),
        };
        let stack = media.stack();
        let mut cells = Self::default();
        for component in model.mode.components().filter(|own| own.axis < model.grid.axes).filter(matters) {
            let links = Links { model, media, component, lattice: component.lattice(&model.grid) };
            let counts = (links.lattice.counts + UVec3::splat(BLOCK as u32 - 1)) / BLOCK as u32;
            let blocks = Lattice { counts, ..Lattice::list(0) };
            let firsts = (0..blocks.len() as usize).into_par_iter().map(|index| BLOCK * blocks.node(index).as_ivec3());
            let changes: Vec<_> = firsts.map(|first| links.redistribute(&stack, first)).collect::<Result<_>>()?;
            for (node, change) in changes.into_iter().flatten() {
                let sum =
                    cells.0.entry((component, node)).or_insert(Change { added: 0.0, magnetization: 0.0, ..change });
                sum.added += change.added;
                sum.magnetization += change.magnetization;
                sum.least = sum.least.min(change.least);
            }
        }
        Ok(cells)
    }

    /// Corrects the cell average that a component has at a node.
    pub fn correct(&self, mixture: &mut Mixture, component: Component, node: IVec3) {
        if let Some(Change { added, magnetization, least }) = self.0.get(&(component, node)) {
            mixture.magnetization += magnetization;
            let material = &mut mixture.material;
            let value = if component.magnetic { &mut material.mu } else { &mut material.epsilon };
            *value = (*value + added).max(*least);
        }
    }
}

/// Those of one component.
struct Links<'a> {
    model: &'a Model,
    media: &'a Media<'a>,
    component: Component,
    lattice: Lattice,
}

impl Links<'_> {
    /// A link and those round it, with the weights of a binomial filter. Beyond a wall, the last link stands in.
    fn neighbours(&self, node: IVec3, reach: i32) -> impl Iterator<Item = (IVec3, f64)> {
        let reach = |axis: usize| if axis < self.lattice.axes { -reach..=reach } else { 0..=0 };
        let counts = self.lattice.counts.as_ivec3();
        let periodic = self.model.grid.periodic_axes();
        iproduct!(reach(0), reach(1), reach(2)).map(move |offset| {
            let offset = IVec3::from(offset);
            let other = node + offset;
            let other = IVec3::select(periodic, other.rem_euclid(counts), other.clamp(IVec3::ZERO, counts - 1));
            (other, 0.5f64.powi(offset.abs().element_sum()))
        })
    }

    /// The changes that come from the block that starts at `first`.
    fn redistribute(&self, stack: &Stack<'_>, first: IVec3) -> Result<Vec<(IVec3, Change)>> {
        let grid = &self.model.grid;
        let last = (first + BLOCK).min(self.lattice.counts.as_ivec3()) - 1;
        let cell = |node: IVec3| grid.cell_around(self.component.position(grid, node));
        let near = stack.within(Cuboid::between(cell(first).low(), cell(last).high()));
        let mut changes = Vec::new();
        if near.is_uniform() {
            return Ok(changes);
        }
        let mut known = HashMap::new();
        let mut link = |node: IVec3| -> Result<Link> {
            if let Some(link) = known.get(&node) {
                return Ok(*link);
            }
            let is_near = node.clamp(first, last) == node;
            let own = if is_near { &near } else { stack }.within(cell(node));
            let link = self.media.link(&own, cell(node), self.component)?;
            known.insert(node, link);
            Ok(link)
        };
        for (z, y, x) in iproduct!(first.z..=last.z, first.y..=last.y, first.x..=last.x) {
            let node = IVec3::new(x, y, z);
            let own = link(node)?;
            let excess = own.average - own.on_line;
            if excess.abs() <= 1e-4 * own.on_line {
                continue;
            }
            let around = self.neighbours(node, 1).map(|(other, weight)| Ok((other, weight, link(other)?)));
            let around: Vec<(IVec3, f64, Link)> = around.collect::<Result<_>>()?;
            let least = around.iter().map(|(.., link)| link.on_line).fold(own.range[0], f64::min);
            let filled = |link: &Link| (link.mean - least) / (own.range[1] - least);
            let mut fullest = around.iter().map(|(.., link)| filled(link)).fold(0.0, f64::max);
            // At a corner the nearest full cell is further off.
            for (other, _) in self.neighbours(node, 2) {
                if fullest > 1.0 - 1e-6 {
                    break;
                }
                fullest = fullest.max(filled(&link(other)?));
            }
            let moved = excess * ((fullest - THICK) / (1.0 - THICK)).clamp(0.0, 1.0);
            // Squared, so that a link across a thin gap keeps the value that the gap gives it.
            let claim = |link: &Link| (link.on_line - least).powi(2) / (link.on_line.max(own.range[1]) - least);
            let claims = around.iter().map(|(other, weight, link)| (*other, weight * claim(link)));
            let total: f64 = claims.clone().map(|(_, claim)| claim).sum();
            let change = |added: f64| Change { added, magnetization: added * own.magnetization_slope, least };
            if moved.is_normal() {
                changes.push((node, change(-moved)));
                let claims = claims.filter(|(_, claim)| *claim > 0.0);
                changes.extend(claims.map(|(other, claim)| (other, change(claim * (moved / total).min(MOST_TAKEN)))));
            }
        }
        Ok(changes)
    }
}
