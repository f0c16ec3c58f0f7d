//! The tape: for a few blocks, the fields before each step of the last dispatch, laid out as in `tape.wgsl`.
//! Probes and test particles read it, so that the kernels need not stop at every step for them.

use std::collections::BTreeSet;

use glam::{DVec3, IVec3, IVec4, UVec3, UVec4};

use super::storage::{BLOCK, RECORD_HEAD, Storage};
use crate::gpu::layout::gpu_struct;
use crate::gpu::{Buffer, Gpu};
use crate::physics::maxwell::Model;

/// Both copies of the fields and the tape take at most this many times the state. With the tables, all stays within three.
const MOST_STATES: f64 = 2.75;
/// The share of the state that probes may take even where margins have used up that room.
const PROBES_SHARE: f64 = 0.08;
/// What is worked out at a point uses cells up to this far from it.
const STENCIL: i32 = 2;

gpu_struct! {
    /// Where particles claim their records. Offsets are in quads.
    pub struct Claims {
        /// The blocks round each particle, and the cells from its own to the lowest of them.
        window: UVec4,
        reach: IVec4,
        /// The first record of the species in hand, and of any.
        first: i32,
        first_free: i32,
        record_quads: i32,
        padding: i32,
    }
}

/// What a tape holds.
#[derive(Clone, Default, PartialEq)]
pub struct Layout {
    /// The most steps back that it goes.
    pub steps: u32,
    /// The blocks that probes read.
    pub watched: BTreeSet<usize>,
    /// The records that particles may claim.
    pub claimable: usize,
}

impl Layout {
    /// For as many steps as there is room for, or `None` if that is under two.
    pub fn for_particles(model: &Model, storage: &Storage, count: u32) -> Option<Self> {
        let layout = |steps| Self {
            steps,
            claimable: count as usize * window(model, steps).1.element_product() as usize,
            ..Self::default()
        };
        let fits = |layout: &Self| layout.share(model, layout.claimable) <= room(model, storage);
        (2..=if model.grid.axes == 3 { 3 } else { 8 }).rev().map(layout).find(fits).filter(|_| count > 0)
    }

    /// The same with the blocks round these points, if there is room for them.
    pub fn watching(&self, model: &Model, storage: &Storage, points: impl Iterator<Item = DVec3>) -> Option<Self> {
        let grid = &model.grid;
        let room = (room(model, storage) - self.share(model, self.claimable)).max(PROBES_SHARE);
        let mut layout = Self { watched: BTreeSet::new(), ..self.clone() };
        for point in points {
            let middle = ((point - grid.corner()) / grid.spacing()).floor().as_ivec3();
            let [xs, ys, zs] = [0, 1, 2].map(|axis| {
                let period = grid.cells[axis] as i32;
                let near = middle[axis] - STENCIL..=middle[axis] + STENCIL;
                let inside = |node: i32| {
                    if grid.is_periodic(axis) { node.rem_euclid(period) } else { node.clamp(0, period - 1) }
                };
                let mut cells: Vec<u32> = near.map(|node| inside(node) as u32 + storage.margin[axis]).collect();
                cells.dedup_by_key(|cell| *cell / BLOCK);
                cells
            });
            for (&y, &z) in ys.iter().flat_map(|y| zs.iter().map(move |z| (y, z))) {
                layout.watched.extend(xs.iter().map(|&x| storage.block_of(UVec3::new(x, y, z))));
            }
            if layout.share(model, layout.watched.len()) > room {
                return None;
            }
        }
        Some(layout)
    }

    fn record_quads(&self, model: &Model) -> usize {
        let block_quads = (BLOCK as usize).pow(model.grid.axes as u32 - 1);
        RECORD_HEAD + self.steps as usize * model.mode.components().count() * block_quads
    }

    /// The size of so many records, over that of the state.
    fn share(&self, model: &Model, records: usize) -> f64 {
        4.0 * (records * self.record_quads(model)) as f64 / state_floats(model)
    }
}

fn state_floats(model: &Model) -> f64 {
    model.mode.components().count() as f64 * model.grid.cells.as_dvec3().element_product()
}

/// The share of the state that the fields' margins leave for the tape.
fn room(model: &Model, storage: &Storage) -> f64 {
    let stored = model.mode.components().count() * storage.plane(0).len();
    MOST_STATES - 2.0 * stored as f64 / state_floats(model)
}

/// How far from its cell a particle may feel the fields within so many steps, and the blocks that surely cover that.
fn window(model: &Model, steps: u32) -> (IVec3, UVec3) {
    let grid = &model.grid;
    // It moves under a cell a step, and no faster than light but for rounding.
    let travel = |axis: usize| f64::from(steps - 1) * (1.001 * model.time_step / grid.spacing()[axis]).min(1.0);
    let reach = grid.per_axis(|axis| travel(axis).ceil() + 1.0).as_uvec3();
    // A period may end, and begin, in a part of a block.
    let blocks =
        |axis: usize| (2 * reach[axis]).div_ceil(BLOCK) + 1 + 2 * u32::from(axis < grid.axes && grid.is_periodic(axis));
    (reach.as_ivec3(), [0, 1, 2].map(blocks).into())
}

#[derive(Clone)]
pub struct Tape {
    pub layout: Layout,
    pub buffer: Buffer,
    /// In quads.
    first_free: usize,
}

impl Tape {
    pub fn new(gpu: &Gpu, model: &Model, storage: &Storage, layout: Layout) -> Self {
        let records = layout.watched.len() + layout.claimable;
        let blocks = if records > 0 { storage.blocks().as_usizevec3().element_product() } else { 0 };
        let record =
            |number: usize| blocks.div_ceil(4).next_multiple_of(RECORD_HEAD) + number * layout.record_quads(model);
        let first_free = record(layout.watched.len());
        let mut words = vec![0u32; 4 * first_free];
        for (number, &block) in layout.watched.iter().enumerate() {
            words[block] = record(number) as u32;
            words[4 * record(number)] = block as u32;
        }
        let buffer = gpu.zeroed("tape", 16 * record(records) as u64);
        gpu.write(&buffer, 0, &words);
        Self { layout, buffer, first_free }
    }

    /// For a species that comes after so many `earlier` particles.
    pub fn claims(&self, model: &Model, earlier: u32) -> Claims {
        let (reach, window) = window(model, self.layout.steps);
        let record_quads = self.layout.record_quads(model) as i32;
        let first_free = self.first_free as i32;
        let first = first_free + (earlier * window.element_product()) as i32 * record_quads;
        Claims { window: window.extend(0), reach: reach.extend(0), first, first_free, record_quads, padding: 0 }
    }
}
