//! Where a formula changes over a stretch of time, by interval arithmetic. Only there need it be painted at every step.

use super::blocks::Block;
use crate::formula::Formula;
use crate::ops::Lattice;

/// A change below this share of the scale and of the largest change is lost in the rounding of f32.
const NEGLIGIBLE: f64 = 1e-7;
/// In nodes: it is not worth searching more finely.
const SHORTEST_SIDE: u32 = 16;

pub struct Motion {
    pub times: [f64; 2],
    /// Round all the nodes that change.
    pub block: Option<Block>,
    /// Whether no cell needs its mean at any of these times.
    pub is_smooth: bool,
}

pub fn moving_block(formula: &Formula, lattice: &Lattice, times: [f64; 2], scale: f64) -> Option<Block> {
    let moving = formula.terms_with_input(3);
    let change = |block: Block| {
        let bounds = block.bounds(&moving, lattice, 0.5, times);
        bounds.re.width() + bounds.im.width()
    };
    let whole = Block::all(lattice);
    let negligible = NEGLIGIBLE * scale.min(change(whole));
    let mut found: Option<Block> = None;
    let mut open = vec![whole];
    while let Some(block) = open.pop() {
        let joined = found
            .map_or(block, |found| Block { first: found.first.min(block.first), last: found.last.max(block.last) });
        if found == Some(joined) || change(block) <= negligible {
            continue;
        }
        match block.halves(&moving).filter(|_| block.longest_side(&moving).1 > SHORTEST_SIDE) {
            Some(halves) => open.extend(halves),
            None => found = Some(joined),
        }
    }
    // The first node of a periodic axis has half its cell at the far end.
    let wraps = |block: Block| glam::BVec3::from(lattice.periodic) & block.last.cmpeq(whole.last);
    found.map(|block| Block { first: glam::UVec3::select(wraps(block), whole.first, block.first), ..block })
}
