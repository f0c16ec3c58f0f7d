//! Three ways of putting particles in order of cell on the GPU.

use super::Pairs;
use crate::error::Result;
use crate::gpu::layout::gpu_struct;
use crate::gpu::{Bindings, Buffer, Encoder, Gpu, Kernel, Shader};
use crate::lab::stream::{GROUP, Stream};
use crate::ops::Binner;

pub const ASSIGNING: &str = "Assigning";
pub const REARRANGING: &str = "Rearranging";
/// The particles in a chunk. With its link, that makes 128 bytes.
const ROOM: u32 = 31;
/// The pairs that a workgroup of the bitonic sort holds, and so the fewest that it can sort.
pub const BLOCK: u32 = 1024;

pub trait Sort {
    /// The phases to time apart, if it has any.
    const PHASES: &[&str] = &[];

    /// Sorts `pairs.source` into `pairs.sorted`, or does one phase of that.
    fn record(&self, stream: &mut Stream, pairs: &Pairs, phase: Option<&str>);
}

gpu_struct! {
    struct Table {
        count: u32,
        keys: u32,
        chunks: u32,
    }
}

gpu_struct! {
    struct Merge {
        count: u32,
        /// The length of the sorted runs being made, and the distance between the pairs compared.
        run: u32,
        stride: u32,
    }
}

/// The hash's and the bitonic sort's.
pub fn shaders() -> [Shader; 2] {
    [
        Shader::new("lab/hash").structure::<Table>().constant("ROOM", ROOM),
        Shader::new("lab/bitonic").structure::<Merge>().constant("BLOCK", BLOCK),
    ]
}

/// The study's method. Each cell is its own key.
pub struct Hash {
    table: Table,
    lists: Buffer,
    claims: Buffer,
    buffers: Bindings,
    kernels: [Kernel; 4],
}

impl Hash {
    pub fn new(gpu: &Gpu, pairs: &Pairs) -> Result<Self> {
        let [shader, _] = shaders();
        let (count, keys) = (pairs.count, pairs.cells());
        let kernel = |entry| gpu.kernel("Binning", &shader, entry);
        // Each list may end in a part-filled chunk. A third of the pool stays free, to keep searches short.
        let chunks = ((count / ROOM + keys.min(count)) * 3 / 2) | 1;
        let words = |label, count: u32| gpu.zeroed(label, 4 * u64::from(count));
        let lists = words("lists", 2 * keys);
        let claims = words("claims", chunks);
        let buffers = vec![
            ("source", pairs.source.clone()),
            ("sorted", pairs.sorted.clone()),
            ("lists", lists.clone()),
            ("claims", claims.clone()),
            ("chunks", words("chunks", (ROOM + 1) * chunks)),
            ("starts", words("starts", keys + 2 * keys.div_ceil(GROUP))),
        ];
        let kernels = [kernel("assign")?, kernel("place_lists")?, kernel("place_stretches")?, kernel("rearrange")?];
        Ok(Self { table: Table { count, keys, chunks }, lists, claims, buffers, kernels })
    }
}

impl Sort for Hash {
    const PHASES: &[&str] = &[ASSIGNING, REARRANGING];

    fn record(&self, stream: &mut Stream, _: &Pairs, phase: Option<&str>) {
        let Self { table, buffers, kernels: [assign, place_lists, place_stretches, rearrange], .. } = self;
        if phase != Some(REARRANGING) {
            let commands = stream.encoder(table.chunks).commands();
            commands.clear_buffer(&self.lists, 0, None);
            commands.clear_buffer(&self.claims, 0, None);
            stream.dispatch(assign, table, buffers, table.count);
        }
        if phase != Some(ASSIGNING) {
            stream.dispatch(place_lists, table, buffers, table.keys);
            stream.dispatch(place_stretches, table, buffers, GROUP);
            stream.dispatch(rearrange, table, buffers, table.keys * (ROOM + 1));
        }
    }
}

/// Batcher's bitonic sorting network.
pub struct Bitonic {
    within_blocks: Kernel,
    across_blocks: Kernel,
}

impl Bitonic {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let [_, shader] = shaders();
        let kernel = |entry| gpu.kernel("Binning", &shader, entry);
        Ok(Self { within_blocks: kernel("within_blocks")?, across_blocks: kernel("across_blocks")? })
    }
}

impl Sort for Bitonic {
    fn record(&self, stream: &mut Stream, &Pairs { count, ref source, ref sorted, .. }: &Pairs, _: Option<&str>) {
        let buffers = [("source", source), ("pairs", sorted)];
        for level in BLOCK.ilog2()..=count.ilog2() {
            let merge = |stride| Merge { count, run: 1 << level, stride };
            for bits in (BLOCK.ilog2()..level).rev() {
                stream.dispatch(&self.across_blocks, &merge(1 << bits), &buffers, count / 2);
            }
            stream.dispatch(&self.within_blocks, &merge(0), &buffers, count / BLOCK * GROUP);
        }
    }
}

/// The sort that Fieldscope's plasma solver uses.
pub struct CountingSort {
    binner: Binner,
    spare: Buffer,
}

impl CountingSort {
    pub fn new(gpu: &Gpu, pairs: &Pairs) -> Result<Self> {
        let binner = Binner::new(gpu, "Binning", &Shader::new("lab/pairs"), pairs.cells())?;
        Ok(Self { binner, spare: gpu.zeroed("half-sorted pairs", pairs.source.size()) })
    }

    pub fn encode(&self, encoder: &mut Encoder, pairs: &Pairs) {
        let targets = [&pairs.sorted, &self.spare];
        self.binner.encode_shuffled(encoder, pairs.count, |done, left| {
            let from = if done == 0 { &pairs.source } else { targets[1 - left as usize % 2] };
            vec![("pairs", from), ("sorted_pairs", targets[left as usize % 2])]
        });
    }
}

impl Sort for CountingSort {
    fn record(&self, stream: &mut Stream, pairs: &Pairs, _: Option<&str>) {
        // It is several dispatches, and the floor makes a short sort count as such.
        self.encode(stream.encoder((4 * pairs.count).max(1 << 22)), pairs);
    }
}
