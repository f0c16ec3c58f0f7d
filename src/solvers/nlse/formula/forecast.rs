//! What a moving potential is about to do. It is bounded over whole spans of time, so no kick falls between two looks.

use super::blocks::Block;
use super::min_max;
use crate::error::Error;
use crate::formula::{Bounds, real};
use crate::ops::Lattice;
use crate::physics::profile::{LARGEST_REAL, Profile};

/// The box is looked at in this many blocks, the smallest where the potential ranges most.
const BLOCKS: usize = 24;
/// The blocks that change most are followed down to single steps.
const FOLLOWED: usize = 3;
/// A change is smooth if no step holds more than this share of what the eight round it hold.
const SMOOTH_SHARE: f64 = 0.25;
/// A jump is sought within its step by so many halvings.
const CLOSER_LOOKS: usize = 30;
/// The search for a fault gives up after this many bounds. The GPU still reports one when it gets there.
const MOST_BOUNDS: usize = 2000;
/// Times closer than this share of their size are one.
const INSTANT: f64 = 1e-12;

/// From one time to another.
pub type Span = [f64; 2];

pub struct Forecast<'a> {
    potential: &'a Profile,
    lattice: &'a Lattice,
    /// They cover the box, and then the middle node of each stands by itself.
    blocks: Vec<Block>,
}

impl<'a> Forecast<'a> {
    /// For any times within the `span`.
    pub fn new(potential: &'a Profile, lattice: &'a Lattice, span: Span) -> Self {
        let formula = &potential.formula;
        // Of blocks that range alike, the longest goes first.
        let doubt = |block: Block| {
            let width = block.bounds(formula, lattice, 0.5, span).re.width().min(1e100);
            (block, width * f64::from(block.longest_side(formula).1 - 1).powf(0.1))
        };
        let mut blocks = vec![doubt(Block::all(lattice))];
        while blocks.len() < BLOCKS {
            blocks.sort_by(|a, b| b.1.total_cmp(&a.1));
            let Some(halves) = blocks[0].0.halves(formula) else { break };
            blocks.splice(..1, halves.map(doubt));
        }
        let blocks = blocks.iter().map(|(block, _)| *block);
        let middles =
            blocks.clone().filter(|block| block.halves(formula).is_some()).map(|block| Block::at(block.middle()));
        Self { potential, lattice, blocks: blocks.chain(middles).collect() }
    }

    /// The largest |potential| that there may be.
    pub fn peak(&self, span: Span) -> f64 {
        let ranges = self.blocks.iter().map(|block| self.range_in(block, 0.5, span));
        ranges.fold(0.0, |peak, [low, high]| peak.max(high).max(-low))
    }

    /// When in the span it is largest, to within a step.
    pub fn time_of_peak(&self, mut span: Span, time_step: f64) -> f64 {
        while span[1] - span[0] > (0.25 * time_step).max(INSTANT * span[1]) {
            let [early, late] = halves(span);
            span = if self.peak(late) > self.peak(early) { late } else { early };
        }
        span[usize::from(self.peak([span[1]; 2]) > self.peak([span[0]; 2]))]
    }

    /// The most that it changes at any place.
    pub fn change(&self, span: Span) -> f64 {
        self.blocks.iter().map(|block| self.change_in(block, span)).fold(0.0, f64::max)
    }

    /// The largest change that comes within one step and not smoothly, as at a switch or in a drive that is too quick.
    pub fn jump(&self, span: Span, time_step: f64) -> f64 {
        self.jumps(span, time_step).into_iter().map(|(.., change)| change).fold(0.0, f64::max)
    }

    /// As much of it as values at a node bear out. Bounds alone may see a jump where two cancel.
    pub fn proven_jump(&self, span: Span, time_step: f64) -> f64 {
        let proven = |(block, mut step, change): (&Block, Span, f64)| {
            let value = |time: f64| self.potential.formula.at(self.lattice.position(block.middle()), time).re;
            let first = value(step[0]);
            let mut seen = (value(step[1]) - first).abs();
            for _ in 0..CLOSER_LOOKS {
                seen = seen.max((value(halves(step)[0][1]) - first).abs());
                step = self.steepest(block, (step, change), 0.5 * (step[1] - step[0])).0;
            }
            if seen > 0.5 * change { seen } else { 0.0 }
        };
        self.jumps(span, time_step).into_iter().map(proven).fold(0.0, f64::max)
    }

    /// Each with its block and its step.
    fn jumps(&self, span: Span, time_step: f64) -> Vec<(&Block, Span, f64)> {
        let mut changes: Vec<_> = self.blocks.iter().map(|block| (self.change_in(block, span), block)).collect();
        changes.sort_by(|a, b| b.0.total_cmp(&a.0));
        changes.truncate(FOLLOWED);
        let jumps = changes.into_iter().filter_map(|(whole, block)| {
            let (around, over_eight) = self.steepest(block, (span, whole), 8.0 * time_step);
            let (step, over_one) = self.steepest(block, (around, over_eight), time_step);
            (over_one > SMOOTH_SHARE * over_eight).then_some((block, step, over_one))
        });
        jumps.collect()
    }

    /// Bisects a span, which comes with its change, toward the part of about this `length` that changes most.
    fn steepest(&self, block: &Block, mut found: (Span, f64), length: f64) -> (Span, f64) {
        while found.1 > 0.0 && found.0[1] - found.0[0] > (1.4 * length).max(INSTANT * found.0[1]) {
            let [early, late] = halves(found.0).map(|half| (half, self.change_in(block, half)));
            found = if late.1 > early.1 { late } else { early };
        }
        found
    }

    /// How much wider the range is over the span than at its ends. An edge that only moves into a block changes its
    /// cells gradually, and differs from one that is switched on by having been next to the block before.
    fn change_in(&self, block: &Block, span: Span) -> f64 {
        let width = |margin: f64, span: Span| {
            let [low, high] = self.range_in(block, margin, span);
            (high - low).max(0.0)
        };
        let whole = width(0.5, span);
        let [first, last] = span.map(|time| width(0.5, [time; 2]));
        let in_passing = (whole - first.max(last)).max(0.0);
        if whole - first.min(last) <= 1.1 * in_passing {
            return whole - first.min(last).min(whole);
        }
        let narrower_end = span[usize::from(last < first)];
        in_passing.max(whole - width(1.5, [narrower_end; 2]))
    }

    /// Where interval arithmetic finds no bound, values at the middle node stand in for it.
    fn range_in(&self, block: &Block, margin: f64, span: Span) -> [f64; 2] {
        let bounds = block.bounds(&self.potential.formula, self.lattice, margin, span);
        if bounds.re.width().is_finite() {
            return [bounds.re.low, bounds.re.high];
        }
        let point = self.lattice.position(block.middle());
        let times = (0..=8).map(|n| span[0] + (span[1] - span[0]) * f64::from(n) / 8.0);
        min_max(times.filter_map(|time| real(self.potential.formula.at(point, time))))
    }
}

fn halves([from, to]: Span) -> [Span; 2] {
    let middle = 0.5 * (from + to);
    [[from, middle], [middle, to]]
}

/// The first place and time in the span at which a potential is not a finite real number, by branch and bound.
pub fn first_fault(potential: &Profile, lattice: &Lattice, mut span: Span) -> Option<Error> {
    let mut fault = None;
    let mut open = vec![(Block::all(lattice), span)];
    for _ in 0..MOST_BOUNDS {
        let Some((block, times)) = open.pop() else { break };
        if times[0] > span[1] || is_sound(&block.bounds(&potential.formula, lattice, 0.0, times)) {
            continue;
        }
        if let Some([low, high]) = block.halves(&potential.formula) {
            open.extend([(high, times), (low, times)]);
        } else if times[1] - times[0] > INSTANT * span[1] {
            let [early, late] = halves(times);
            open.extend([(block, late), (block, early)]);
        } else if let Some(found) = fault_at(potential, lattice, &block, times) {
            fault = Some(found);
            // Only a fault that is earlier by enough to show in the message is still of interest.
            span[1] = times[0] * (1.0 - 1e-4) - f64::MIN_POSITIVE;
            open.iter_mut().for_each(|(_, times)| times[1] = times[1].min(span[1]));
        }
    }
    fault
}

fn is_sound(bounds: &Bounds) -> bool {
    let size = bounds.re.high.max(-bounds.re.low);
    size <= LARGEST_REAL && bounds.im.high.max(-bounds.im.low) <= 1e-12 * size.max(1e-3)
}

/// Whether the doubt about one node at one instant is borne out. A pole shows by how the values grow toward it.
fn fault_at(potential: &Profile, lattice: &Lattice, block: &Block, instant: Span) -> Option<Error> {
    let point = lattice.position(block.first);
    let value = |time: f64| potential.real_value(lattice, point, time);
    let near = match instant.map(value) {
        [Ok(near), Ok(_)] => near,
        [Err(error), _] | [_, Err(error)] => return Some(error),
    };
    let before = value(instant[0] * (1.0 - 1e-4)).ok()?;
    let is_unbounded = !block.bounds(&potential.formula, lattice, 0.0, instant).re.width().is_finite();
    (is_unbounded && near.abs() > 2.0 * before.abs())
        .then(|| potential.error_at("grows without bound", lattice.axes, point, instant[1]))
}
