//! A species' particles, listed by their nearest node in an order that depends only on their ids and a seed.

use glam::UVec2;

use super::domain::PARTICLE_GROUP;
use super::ensemble::Macroparticles;
use super::plasma::Plasma;
use crate::error::Result;
use crate::gpu::layout::gpu_struct;
use crate::gpu::{Buffer, Encoder, Gpu, Kernel, Limits, Shader};
use crate::ops::Binner;

/// A node's particles are dealt into bins of about this many, each of which one invocation then takes.
const BIN_SIZE: u32 = 32;
pub const MOST_BINS: u32 = (1 << 24) - 1;

gpu_struct! {
    struct Dealing {
        groups: u32,
        seed: u32,
        padding: UVec2,
    }
}

pub struct Cells {
    /// The bins of a node.
    pub groups: u32,
    bins: u32,
    binner: Binner,
    rank: Kernel,
    members: Buffer,
    /// The slots, bin by bin.
    pub ranked: Buffer,
}

impl Cells {
    fn recipes(plasma: &Plasma) -> [Shader; 2] {
        let rank = Shader::new("particles/rank").constant("PARTICLE_GROUP", PARTICLE_GROUP);
        [plasma.shader("particles/cells").structure::<Dealing>(), rank]
    }

    pub fn shaders(plasma: &Plasma, limits: &Limits) -> [Shader; 2] {
        let [cells, rank] = Self::recipes(plasma);
        [Binner::shader(&cells, limits), rank]
    }

    /// For `slots` particles, of which `per_cell` are to make a node's bins.
    pub fn new(gpu: &Gpu, plasma: &Plasma, slots: u32, per_cell: u32) -> Result<Self> {
        let [cells, rank] = Self::recipes(plasma);
        let groups = per_cell.div_ceil(BIN_SIZE).min(MOST_BINS / plasma.nodes() as u32).max(1);
        let bins = groups * plasma.nodes() as u32;
        Ok(Self {
            groups,
            bins,
            // The last takes the empty slots.
            binner: Binner::new(gpu, "Sorting by cell", &cells, bins + 1)?,
            rank: gpu.kernel("Sorting by cell", &rank, "rank")?,
            members: gpu.zeroed("members of cells", 12 * u64::from(slots)),
            ranked: gpu.zeroed("members of cells", 4 * u64::from(slots)),
        })
    }

    pub fn sort(&self, encoder: &mut Encoder, own: &Macroparticles, seed: u32) {
        let dealing = encoder.gpu().upload("dealing", &[Dealing { groups: self.groups, seed, padding: UVec2::ZERO }]);
        self.binner.encode(
            encoder,
            own.store.population.count,
            &own.bindings(&[("dealing", &dealing), ("members", &self.members)]),
        );
        let buffers = [("members", &self.members), ("bin_ends", self.ends()), ("ranked", &self.ranked)];
        encoder.dispatch(&self.rank, &self.bins, &buffers, own.store.groups());
    }

    /// The place in `ranked` at which each bin ends.
    pub fn ends(&self) -> &Buffer {
        self.binner.ends()
    }
}
