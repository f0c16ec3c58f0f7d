//! The cells in which a formula's value at the node would not do, because it jumps there or is finer than a cell.
//! They take its mean, which keeps the integral. Elsewhere the node's value keeps the scheme's order.

use glam::{DVec3, IVec3, UVec3};
use rayon::prelude::*;

use super::blocks::Block;
use crate::error::Result;
use crate::gpu::layout::gpu_struct;
use crate::ops::Lattice;
use crate::physics::profile::Profile;
use crate::physics::quadrature::gauss_legendre;
use crate::physics::raster::{Layer, Stack};
use crate::scene::{Cuboid, Grid};

/// A block up to this many nodes long is smooth if it has no more than one feature a cell.
const LONGEST_BLOCK: u32 = 64;
/// A range below this share of the scale and of the formula's whole range is too small to matter.
const NEGLIGIBLE: f64 = 1e-4;
/// The tails of a smooth bump fall off steeply, and do no harm. Below this share of the same,
/// a cell may hold `TAIL_FEATURES`.
const TAIL: f64 = 0.02;
const TAIL_FEATURES: f64 = 4.0;
/// One Gauss–Legendre rule spans so many features.
const MILD: f64 = 4.0;
/// A cell with more features than this is as good as one with a jump.
const SHARP: f64 = 16.0;
/// A mean this close to what the nodes foretell, as a share of their range, shows that the cell is smooth after all.
const AGREEMENT: f64 = 0.015;
/// Round a smooth but fine feature, this many more cells take their means, so that the two rules meet on its tails.
const FRINGE: i32 = 2;
/// So many cells are dissected even in haste. They may hold a speck, which any set of points would miss.
const FEW_CELLS: usize = 4;
const CELLS_A_TASK: usize = 8;
/// The points at which the GPU samples a cell that one edge crosses, and any other. Both numbers are prime.
const EDGE_POINTS: u32 = 127;
const SHEET_POINTS: u32 = 2039;

gpu_struct! {
    pub struct CellMean {
        index: u32,
        value: f32,
        /// If not 0, the GPU is to find the value from so many points.
        points: u32,
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Effort {
    Exact,
    /// For a formula that is painted at every step: the cells along a line or a surface are left to the GPU.
    Hasty,
}

#[derive(Clone, Copy, PartialEq, PartialOrd, Eq, Ord)]
enum Roughness {
    /// It may hold a jump, or what is as good as one.
    Sharp,
    Fine,
    /// One Gauss rule spans it.
    Mild,
}

/// In the order of the nodes. The `scale` is a/h² for a potential, and 1 for a weight.
pub fn find(function: &Profile, grid: &Grid, time: f64, scale: f64, effort: Effort) -> Result<Vec<CellMean>> {
    let lattice = Lattice::on(grid, [false; 3]);
    let layers = [Layer { shape: None, formulas: vec![&function.formula] }];
    let cells = Cells { function, lattice: &lattice, stack: Stack::new(grid, &layers, time), time };
    let is_hasty = effort == Effort::Hasty && cells.used_axes().count() > 1;
    let mut doubtful = cells.doubtful(scale, [time; 2]).collect::<Vec<_>>();
    if !is_hasty {
        doubtful.extend(cells.on_seams(scale).into_iter().map(|cell| (cell, Roughness::Sharp)));
    }
    let key = |cell: &Block| lattice.index(cell.first);
    doubtful.sort_by_key(|(cell, roughness)| (key(cell), *roughness));
    doubtful.dedup_by_key(|(cell, _)| cell.first);

    let is_sampled =
        is_hasty && doubtful.iter().filter(|(_, roughness)| *roughness != Roughness::Mild).count() > FEW_CELLS;
    let examine = |&(cell, roughness): &(Block, Roughness)| {
        if roughness != Roughness::Mild && is_sampled {
            return Ok(Some((cell, roughness, CellMean { index: 0, value: 0.0, points: cells.points_for(cell) })));
        }
        let mean = cells.mean(cell, roughness)?;
        let is_rough = roughness == Roughness::Sharp || !cells.is_smooth(cell.first, mean.value.into());
        Ok(is_rough.then_some((cell, roughness, mean)))
    };
    let examined: Vec<Result<_>> = doubtful.par_iter().with_min_len(CELLS_A_TASK).map(examine).collect();
    let rough: Vec<_> = examined.into_iter().filter_map(Result::transpose).collect::<Result<_>>()?;

    let fine = rough.iter().filter(|(_, roughness, _)| *roughness != Roughness::Sharp);
    let mut fringe: Vec<_> = fine.flat_map(|(cell, ..)| cells.fringe(*cell)).collect();
    fringe.sort_by_key(key);
    fringe.dedup();
    fringe.retain(|cell| rough.binary_search_by_key(&key(cell), |(known, ..)| key(known)).is_err());
    let fringe = fringe.par_iter().with_min_len(CELLS_A_TASK);
    let fringe: Vec<Result<_>> = fringe.map(|cell| Ok((*cell, cells.mean(*cell, Roughness::Mild)?))).collect();

    let mut means = Vec::new();
    for found in rough.iter().map(|&(cell, _, mean)| Ok((cell, mean))).chain(fringe) {
        let (cell, mean) = found?;
        means.extend(cell.nodes().map(|node| CellMean { index: lattice.index(node) as u32, ..mean }));
    }
    means.sort_by_key(|mean| mean.index);
    Ok(means)
}

/// Whether [`find`] would, in haste, find nothing at any of these times. On a line it looks at the seam too.
pub fn is_smooth(function: &Profile, grid: &Grid, times: [f64; 2], scale: f64) -> bool {
    let lattice = Lattice::on(grid, [false; 3]);
    let cells = Cells { function, lattice: &lattice, stack: Stack::new(grid, &[], times[0]), time: times[0] };
    cells.used_axes().count() > 1 && cells.doubtful(scale, times).next().is_none()
}

/// Here a cell is a block of one node along the axes that the formula uses, and of all nodes along the others.
struct Cells<'a> {
    function: &'a Profile,
    lattice: &'a Lattice,
    stack: Stack<'a>,
    time: f64,
}

impl Cells<'_> {
    fn used_axes(&self) -> impl Iterator<Item = usize> {
        (0..self.lattice.axes).filter(|&axis| self.function.formula.uses_input(axis))
    }

    fn value(&self, point: DVec3) -> f64 {
        self.function.formula.at(point, self.time).re
    }

    /// Those that may be rough.
    fn doubtful(&self, scale: f64, times: [f64; 2]) -> impl Iterator<Item = (Block, Roughness)> {
        let formula = &self.function.formula;
        let lattice = self.lattice;
        let bounds = move |block: Block| block.bounds(&self.function.unproven, lattice, 0.5, times);
        // The first node of a periodic axis has half its cell at the far end, which one more node stands for.
        let mut whole = Block::all(lattice);
        self.used_axes().filter(|&axis| lattice.periodic[axis]).for_each(|axis| whole.last[axis] += 1);
        let scale = scale.min(bounds(whole).re.width());
        let has_poles = self.function.unproven.has_poles();
        let mut open = vec![whole];
        std::iter::from_fn(move || {
            loop {
                let block = open.pop()?;
                let own = bounds(block);
                let (_, nodes) = block.longest_side(formula);
                let features = if own.re.width() < TAIL * scale { TAIL_FEATURES } else { 1.0 };
                let cells = if nodes <= LONGEST_BLOCK { f64::from(nodes) } else { 1.0 };
                let allowed = features * if has_poles { 1.0 + cells.ln() } else { cells };
                if own.variation <= allowed || own.re.width() <= NEGLIGIBLE * scale {
                    continue;
                }
                match block.halves(formula) {
                    Some(halves) => open.extend(halves),
                    None => {
                        let wrapped = Block { first: block.first % lattice.counts, last: block.last % lattice.counts };
                        let roughness = match own.variation {
                            variation if variation <= MILD * features => Roughness::Mild,
                            variation if variation <= SHARP => Roughness::Fine,
                            _ => Roughness::Sharp,
                        };
                        return Some((wrapped, roughness));
                    }
                }
            }
        })
    }

    /// Those on a periodic edge across which the formula jumps.
    fn on_seams(&self, scale: f64) -> Vec<Block> {
        let mut found = Vec::new();
        for axis in self.used_axes().filter(|&axis| self.lattice.periodic[axis]) {
            let mut face = Block::all(self.lattice);
            face.last[axis] = 0;
            let mut open = vec![face];
            while let Some(block) = open.pop() {
                let low = self.lattice.position(block.first);
                let high = low - 2.0 * low[axis] * DVec3::AXES[axis];
                match block.halves(&self.function.formula) {
                    Some(halves) => open.extend(halves),
                    None if (self.value(high) - self.value(low)).abs() > NEGLIGIBLE * scale => found.push(block),
                    None => {}
                }
            }
        }
        found
    }

    /// `None` beyond an edge.
    fn beside(&self, node: UVec3, axis: usize, cells: i32) -> Option<UVec3> {
        let moved = node.as_ivec3() + cells * IVec3::AXES[axis];
        let wrapped = moved.rem_euclid(self.lattice.counts.as_ivec3());
        (self.lattice.periodic[axis] || wrapped == moved).then(|| wrapped.as_uvec3())
    }

    fn cuboid(&self, cell: Block) -> Cuboid {
        let half = 0.5 * self.lattice.spacing * self.used_axes().map(|axis| DVec3::AXES[axis]).sum::<DVec3>();
        Cuboid { center: self.lattice.position(cell.first), half }
    }

    fn mean(&self, cell: Block, roughness: Roughness) -> Result<CellMean> {
        let cuboid = self.cuboid(cell);
        let mut points = Vec::new();
        if roughness == Roughness::Mild && cuboid.center.abs().cmple(-self.lattice.origin - cuboid.half).all() {
            points = gauss_legendre(cuboid);
        } else {
            self.stack.dissect(cuboid, |piece| points.push((piece.point, piece.share)));
        }
        let part = |(point, share): (DVec3, f64)| Ok(share * self.function.real_value(self.lattice, point, self.time)?);
        let mean: f64 = points.into_iter().map(part).sum::<Result<_>>()?;
        Ok(CellMean { index: 0, value: mean as f32, points: 0 })
    }

    /// If its corners differ by about all that they can, nothing thin hides between them.
    fn points_for(&self, cell: Block) -> u32 {
        let corners = self.cuboid(cell).corners().take(1 << self.lattice.axes);
        let corners: Vec<_> = corners.map(|corner| self.value(corner)).collect();
        let spread = corners.iter().fold(0.0, |spread: f64, value| spread.max((value - corners[0]).abs()));
        let range = cell.bounds(&self.function.formula, self.lattice, 0.5, [self.time; 2]).re.width();
        if 2.0 * spread >= range { EDGE_POINTS } else { SHEET_POINTS }
    }

    /// The mean of a smooth function over a cell is its value plus a 24th of its second differences.
    fn is_smooth(&self, node: UVec3, mean: f64) -> bool {
        let value = |node: UVec3| self.value(self.lattice.position(node));
        let own = value(node);
        let mut foretold = own;
        let mut range: f64 = 0.0;
        for (axis, cells) in self.used_axes().flat_map(|axis| [-3, -1, 1, 3].map(|cells| (axis, cells))) {
            let difference = self.beside(node, axis, cells).map_or(0.0, |other| value(other) - own);
            range = range.max(difference.abs());
            foretold += if cells.abs() == 1 { difference / 24.0 } else { 0.0 };
        }
        // An edge node has only half a cell, and does not move by the potential.
        let is_on_edge =
            self.used_axes().any(|axis| [-1, 1].iter().any(|&side| self.beside(node, axis, side).is_none()));
        is_on_edge || (mean - foretold).abs() <= AGREEMENT * range
    }

    fn fringe(&self, cell: Block) -> Vec<Block> {
        let shifts = self.used_axes().flat_map(|axis| (-FRINGE..=FRINGE).map(move |cells| (axis, cells)));
        let shifted = |(axis, cells)| {
            Some(Block { first: self.beside(cell.first, axis, cells)?, last: self.beside(cell.last, axis, cells)? })
        };
        shifts.filter_map(shifted).collect()
    }
}
