//! The layers on a grid, and which of them show in a region.

use glam::DVec3;

use crate::formula::Formula;
use crate::scene::shape::{Instance, Relation, Shape};
use crate::scene::{Cuboid, Grid};

/// In cells: a point this near a shape is in it, so that shapes that touch leave no gap.
const SLACK: f64 = 1e-10;
/// Formulas that vary by less than this over a cell are as well taken at a point.
pub(super) const GENTLE: f64 = 0.1;
/// A block of nodes is searched for one copy that covers it only among so many.
const COPIES_SEARCHED: usize = 16;

/// Something that lies on the grid. Later layers cover earlier ones.
#[derive(Clone)]
pub struct Layer<'a> {
    /// With none, it fills the box.
    pub shape: Option<&'a Shape>,
    /// What will be evaluated within it.
    pub formulas: Vec<&'a Formula>,
}

impl<'a> Layer<'a> {
    /// One with nothing to evaluate.
    pub fn plain(shape: &'a Shape) -> Self {
        Self { shape: Some(shape), formulas: Vec::new() }
    }

    fn is_constant(&self) -> bool {
        self.formulas.iter().all(|formula| formula.constant().is_some())
    }
}

/// A part of a cell that lies in one layer, or in none.
#[derive(Clone, Copy, Debug)]
pub struct Piece {
    pub layer: Option<usize>,
    /// Of the box that was dissected. What lies beyond a wall has no part in it.
    pub share: f64,
    /// Where to evaluate the layer's formulas. For a shape that crosses a periodic edge, it lies beyond that edge.
    pub point: DVec3,
}

#[derive(Clone, Copy)]
pub(super) struct Entry<'a> {
    pub index: usize,
    pub layer: &'a Layer<'a>,
    /// Whether its formulas are known to be gentle throughout.
    pub is_gentle: bool,
}

/// The layers that show in some region, from the top.
#[derive(Clone)]
pub struct Stack<'a> {
    pub(super) grid: &'a Grid,
    pub(super) time: f64,
    pub(super) entries: Vec<Entry<'a>>,
    /// Whether the last covers the whole region.
    is_covered: bool,
}

/// One copy of a layer, as it lies in a cell.
#[derive(Clone, Copy)]
pub(super) struct Patch<'a> {
    pub entry: Entry<'a>,
    pub instance: Option<Instance<'a>>,
    pub is_cut: bool,
}

impl Patch<'_> {
    pub(super) fn shift(&self) -> DVec3 {
        self.instance.map_or(DVec3::ZERO, |instance| instance.shift)
    }

    pub(super) fn opacity(&self) -> f64 {
        self.entry.layer.shape.map_or(1.0, |shape| shape.opacity)
    }
}

impl<'a> Stack<'a> {
    /// Formulas are taken at this time.
    pub fn new(grid: &'a Grid, layers: &'a [Layer<'a>], time: f64) -> Self {
        let entry = |(index, layer): (usize, &'a Layer<'a>)| Entry { index, layer, is_gentle: layer.is_constant() };
        Self { grid, time, entries: layers.iter().enumerate().rev().map(entry).collect(), is_covered: false }
    }

    pub(super) fn slack(&self) -> f64 {
        SLACK * self.grid.finest_spacing()
    }

    /// The same, for cells within a region: it forgets the layers that do not show there, and so is quicker.
    pub fn within(&self, region: Cuboid) -> Self {
        let mut entries = Vec::new();
        let mut is_covered = false;
        let is_in_box = region.low().cmpge(self.grid.corner()).all() && region.high().cmple(-self.grid.corner()).all();
        for &(mut entry) in &self.entries {
            let mut shows = entry.layer.shape.is_none();
            let mut is_shifted = !is_in_box;
            is_covered = shows;
            if let Some(shape) = entry.layer.shape {
                let relations = shape.copies(region).map(|copy| (copy.relation(region, self.slack()), copy.shift));
                let reaching = relations.filter(|(relation, _)| *relation != Relation::Outside);
                for (number, (relation, shift)) in reaching.enumerate() {
                    shows = true;
                    is_shifted |= shift != DVec3::ZERO || number == COPIES_SEARCHED;
                    is_covered = relation == Relation::Inside && shape.opacity == 1.0;
                    if is_covered || number == COPIES_SEARCHED {
                        break;
                    }
                }
            }
            let is_gentle = |formula: &&Formula| formula.bounds(region.inputs(self.time)).variation <= GENTLE;
            entry.is_gentle = entry.is_gentle || (shows && !is_shifted && entry.layer.formulas.iter().all(is_gentle));
            entries.extend(shows.then_some(entry));
            if is_covered {
                break;
            }
        }
        Self { entries, is_covered, ..*self }
    }

    /// The layers that may show, from the top.
    pub fn layers(&self) -> impl DoubleEndedIterator<Item = usize> {
        self.entries.iter().map(|entry| entry.index)
    }

    /// That of a layer that may show.
    pub fn shape(&self, layer: usize) -> Option<&'a Shape> {
        self.entries.iter().find(|entry| entry.index == layer)?.layer.shape
    }

    /// The top layer at a point.
    pub fn layer_at(&self, point: DVec3) -> Option<usize> {
        let holds = |shape: &Shape| shape.copies(Cuboid::point(point)).any(|copy| copy.contains(point, self.slack()));
        self.entries.iter().find(|entry| entry.layer.shape.is_none_or(holds)).map(|entry| entry.index)
    }

    /// The layer that alone fills the region, if one does.
    pub fn sole_layer(&self) -> Option<usize> {
        if let ([entry], true) = (&self.entries[..], self.is_covered) { Some(entry.index) } else { None }
    }

    /// Whether a region holds this one layer and nothing else, or with `None` nothing at all. It is judged to half a cell.
    pub fn holds_only(&self, region: Cuboid, layer: Option<usize>) -> bool {
        let near = self.within(region);
        if near.entries.is_empty() || near.sole_layer().is_some() {
            return near.sole_layer() == layer;
        }
        let cells = region.half / self.grid.spacing();
        let half = 0.5 * region.half * DVec3::AXES[cells.max_position()];
        let part = |side: f64| Cuboid { center: region.center + side * half, half: region.half - half };
        cells.max_element() > 0.25 && [-1.0, 1.0].into_iter().all(|side| near.holds_only(part(side), layer))
    }

    /// The copies that show in a box, from the top.
    pub(super) fn patches(&self, region: Cuboid) -> Vec<Patch<'a>> {
        let mut patches = Vec::new();
        for &entry in &self.entries {
            let Some(shape) = entry.layer.shape else {
                patches.push(Patch { entry, instance: None, is_cut: false });
                break;
            };
            let copies = shape.copies(region).map(|copy| Patch { entry, instance: Some(copy), is_cut: true });
            if self.keep_showing(copies, region, &mut patches) {
                break;
            }
        }
        patches
    }

    /// Adds those that show in a box, and says whether one of them hides all beneath it.
    pub(super) fn keep_showing(
        &self,
        all: impl Iterator<Item = Patch<'a>>,
        region: Cuboid,
        kept: &mut Vec<Patch<'a>>,
    ) -> bool {
        for patch in all {
            let cut = patch.instance.filter(|_| patch.is_cut);
            let relation = cut.map_or(Relation::Inside, |instance| instance.relation(region, self.slack()));
            let is_cut = relation == Relation::Cut;
            kept.extend((relation != Relation::Outside).then_some(Patch { is_cut, ..patch }));
            if relation == Relation::Inside && patch.opacity() == 1.0 {
                return true;
            }
        }
        false
    }

    /// Whether the region is empty, or filled by one layer whose formulas are constant.
    pub fn is_uniform(&self) -> bool {
        self.entries.is_empty() || (self.sole_layer().is_some() && self.entries[0].layer.is_constant())
    }
}
