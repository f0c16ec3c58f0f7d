//! Adaptive quadrature for formulas, guided by interval arithmetic.
//!
//! A box with a jump or a fine feature is halved until that feature is a sheet in it. Each part is then crossed by one
//! line through the sheet, and that line bisected down to each jump. Smooth parts get Gauss's two-point rule.

use glam::{BVec3, DMat3, DVec3};

use super::cut::Plane;
use super::stack::{Patch, Stack};
use crate::formula::Formula;
use crate::scene::Cuboid;

/// Gauss's rule holds up to this variation.
const SMOOTH: f64 = 1.0;
const DEEPEST: u32 = 40;
/// A jump is located to within 2⁻ⁿ of the distance to the next.
const LEVELS_PAST_A_JUMP: u32 = 11;
/// More rough parts than this at one level are a texture, and are sampled evenly.
const MOST_BOXES: usize = 1024;
const MOST_SEGMENTS: usize = 128;

/// Takes a box, its share, and where in it the formulas are to be taken.
type Emit<'a> = dyn FnMut(Cuboid, f64, DVec3) + 'a;

/// Each formula that may be rough in a box, with the box in its coordinates and the turn back from those.
fn formulas<'b>(patches: &'b [Patch<'_>], part: Cuboid) -> impl Iterator<Item = (&'b Formula, Cuboid, DMat3)> {
    patches.iter().flat_map(move |patch| {
        let condition = patch.instance.as_ref().filter(|_| patch.is_cut).and_then(|instance| instance.condition(part));
        let shifted = Cuboid { center: part.center - patch.shift(), ..part };
        let graded =
            patch.entry.layer.formulas.iter().filter(|formula| !patch.entry.is_gentle && formula.constant().is_none());
        condition.into_iter().chain(graded.map(move |formula| (*formula, shifted, DMat3::IDENTITY)))
    })
}

/// Those that vary too much in the box for Gauss's rule.
fn rough<'b>(patches: &'b [Patch<'_>], part: Cuboid, time: f64) -> impl Iterator<Item = (&'b Formula, Cuboid, DMat3)> {
    formulas(patches, part).filter(move |(formula, own, _)| formula.bounds(own.inputs(time)).variation > SMOOTH)
}

pub fn variation(patches: &[Patch<'_>], part: Cuboid, time: f64) -> f64 {
    formulas(patches, part).map(|(formula, own, _)| formula.bounds(own.inputs(time)).variation).fold(0.0, f64::max)
}

type Surface<'a> = Box<dyn Fn(DVec3) -> f64 + 'a>;

/// If all that is rough in a box is one jump or kink that is nearly flat: that surface, and its normal.
/// The box can then be cut along it, as along a shape's.
pub fn flat_switch<'b>(patches: &'b [Patch<'_>], part: Cuboid, time: f64) -> Option<(Surface<'b>, DVec3)> {
    const NEARLY_FLAT: f64 = 0.1;
    let mut rough = rough(patches, part, time);
    let (formula, own, turn) = rough.next().filter(|_| rough.next().is_none())?;
    // A region's formula has its own scale.
    let scale = own.half.length() / part.turned(turn.transpose()).half.length();
    let switch = formula.sole_switch(own.inputs(time))?;
    let surface = move |point: DVec3| switch(own.center + turn.transpose() * (point - part.center) * scale);
    let (plane, bow) = Plane::fit(&surface, part)?;
    let normal = plane.gradient(part).normalize_or_zero();
    let depth = normal.abs().dot(part.half);
    (bow.element_sum() < NEARLY_FLAT * depth).then(|| (Box::new(surface) as Surface<'b>, normal))
}

struct Refinement<'a, 'b> {
    patches: &'b [Patch<'a>],
    time: f64,
    /// The axes on which the formulas depend.
    axes: BVec3,
    emit: &'b mut Emit<'b>,
}

/// Splits a box into parts in which the formulas are smooth. Returns the squared parts of the normal to their jumps.
pub fn refine<'b>(stack: &Stack<'_>, patches: &'b [Patch<'_>], cell: Cuboid, emit: &'b mut Emit<'b>) -> DVec3 {
    let mut refinement = Refinement { patches, time: stack.time, axes: BVec3::FALSE, emit };
    for (formula, _, turn) in formulas(patches, cell) {
        let used = (0..3).filter(|&slot| formula.uses_input(slot));
        used.for_each(|slot| refinement.axes |= turn.col(slot).cmpne(DVec3::ZERO) & cell.extends());
    }
    let (rough, share) = refinement.isolate_sheets(cell);
    rough.into_iter().map(|part| refinement.cross(part, share)).sum()
}

impl Refinement<'_, '_> {
    /// Emits the box unless it is rough. Formulas are taken along `probe`, which is the box or a line through it.
    fn settle(&mut self, part: Cuboid, probe: Cuboid, share: f64) -> bool {
        let variation = variation(self.patches, probe, self.time);
        if variation == 0.0 {
            (self.emit)(part, share, probe.center);
        } else if variation <= SMOOTH {
            let axes = self.axes & probe.extends();
            let own_share = share / f64::from(1 << axes.bitmask().count_ones());
            for half in part.halves(axes) {
                let gauss_point = part.center + (half.center - part.center) * (2.0 / 3f64.sqrt());
                (self.emit)(half, own_share, gauss_point);
            }
        }
        variation <= SMOOTH
    }

    /// The rough parts, once they multiply as those of a sheet do and not as those of a speck or a wire; and the share
    /// of each.
    fn isolate_sheets(&mut self, cell: Cuboid) -> (Vec<Cuboid>, f64) {
        let dimensions = self.axes.bitmask().count_ones();
        let mut rough = vec![cell];
        let mut share = 1.0;
        let mut last_level = DEEPEST;
        for level in 0.. {
            rough.retain(|&part| !self.settle(part, part, share));
            let as_a_wire = if dimensions == 3 { MOST_BOXES.min(4 << level.min(16)) } else { 4 };
            if rough.len() > as_a_wire {
                // A smooth feature has no outline for the lines to find, and needs more of them.
                let is_smooth = variation(self.patches, rough[0], self.time).is_finite();
                let further = if dimensions == 3 { u32::from(is_smooth) } else { 2 + 2 * u32::from(is_smooth) };
                last_level = last_level.min(level + further);
            }
            if dimensions < 2 || rough.is_empty() || level == last_level {
                break;
            }
            rough = rough.iter().flat_map(|part| part.halves(self.axes)).collect();
            share /= f64::from(1 << dimensions);
        }
        (rough, share)
    }

    /// Integrates along the line through a box that best crosses its sheet.
    fn cross(&mut self, part: Cuboid, share: f64) -> DVec3 {
        let first = rough(self.patches, part, self.time).next();
        let normal =
            first.map_or(DVec3::ZERO, |(formula, own, turn)| turn * formula.feature_normal(own.inputs(self.time)));
        let steepness = DVec3::select(self.axes, (normal.abs() + 1e-9) * part.half, DVec3::ZERO);
        let axis = steepness.max_position();
        let along = BVec3::new(axis == 0, axis == 1, axis == 2);
        let line = |segment: Cuboid| Cuboid { half: DVec3::select(along, segment.half, DVec3::ZERO), ..segment };

        // Each with the levels since its ends first differed.
        let mut segments = vec![(part, 0)];
        let mut own_share = share;
        for level in 0..=DEEPEST {
            segments.retain(|&(segment, _)| !self.settle(segment, line(segment), own_share));
            let is_last = level == DEEPEST || segments.len() > MOST_SEGMENTS;
            let mut halves = Vec::new();
            for (segment, since) in segments {
                if is_last || since == LEVELS_PAST_A_JUMP {
                    (self.emit)(segment, own_share, segment.center);
                } else {
                    // A feature that lies on a cut may be far narrower than the segments that end in it.
                    let since = since + u32::from(self.is_one_step(line(segment), axis));
                    halves.extend(segment.halves(along).map(|half| (half, since)));
                }
            }
            segments = halves;
            own_share *= 0.5;
            if segments.is_empty() {
                break;
            }
        }
        share * normal * normal
    }

    /// Whether the formulas' ends differ by about all that they can, so that nothing narrower hides between them.
    fn is_one_step(&self, mut line: Cuboid, axis: usize) -> bool {
        let whole = line;
        line.half[axis] *= 0.9;
        let [first, last] = [line.low(), line.high()].map(|end| formulas(self.patches, Cuboid::point(end)));
        formulas(self.patches, whole).zip(first.zip(last)).all(|((formula, own, _), (first, last))| {
            let step = (formula.at(last.1.center, self.time) - formula.at(first.1.center, self.time)).norm();
            let bounds = formula.bounds(own.inputs(self.time));
            bounds.variation <= SMOOTH || 4.0 * step >= bounds.re.width()
        })
    }
}
