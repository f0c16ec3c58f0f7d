//! A counting sort on the GPU, for items of any kind: a histogram, its prefix sum, and a scatter.
//! The order within a bin may differ from run to run.

use crate::error::Result;
use crate::gpu::layout::gpu_struct;
use crate::gpu::{Binding, Buffer, Encoder, Gpu, Kernel, Limits, Shader, largest_workgroup, spread};

/// The bins that one invocation of the scan takes.
const RUN: u32 = 4;
/// The items that an invocation moves.
const ITEMS_EACH: u32 = 8;
/// A workgroup counts up to eight blocks, as long as that leaves this many workgroups, since all add to the same counts.
const ENOUGH_GROUPS: u32 = 1024;
/// Items in no order are sorted by at most this many bits of their bins at a time.
const BITS_A_PASS: u32 = 9;

gpu_struct! {
    struct Binning {
        items: u32,
        bins: u32,
        // The low bits of a bin that this pass ignores.
        shift: u32,
        totals: u32,
        // The items that a workgroup counts.
        counted: u32,
    }
}

/// A larger workgroup has more items of each bin to write side by side.
fn group_size(limits: &Limits) -> u32 {
    if largest_workgroup(limits) >= 512 && limits.max_compute_workgroup_storage_size >= 24 << 10 { 512 } else { 256 }
}

pub struct Binner {
    group: u32,
    bins: u32,
    counts: Buffer,
    cursors: Buffer,
    kernels: Vec<Kernel>,
}

impl Binner {
    /// `items` defines `fn bin_of(item: u32) -> u32` and `fn move_item(item: u32, place: u32)` on buffers in group 2.
    /// There may be up to 2²⁴ bins.
    pub fn new(gpu: &Gpu, label: &'static str, items: &Shader, bins: u32) -> Result<Self> {
        let shader = Self::shader(items, &gpu.limits());
        let group = group_size(&gpu.limits());
        let kernels = ["count", "sum_stretches", "scan", "scatter"].map(|entry| gpu.kernel(label, &shader, entry));
        Ok(Self {
            group,
            bins,
            counts: gpu.zeroed("bin counts", 4 * u64::from(bins + bins.div_ceil(group * RUN))),
            cursors: gpu.zeroed("bin cursors", 4 * u64::from(bins)),
            kernels: kernels.into_iter().collect::<Result<_>>()?,
        })
    }

    pub fn shader(items: &Shader, limits: &Limits) -> Shader {
        let shader = Shader::new("ops/bin").structure::<Binning>().with(items);
        shader
            .constant("BIN_GROUP", group_size(limits))
            .constant("RUN", RUN)
            .constant("BLOCK", ITEMS_EACH * group_size(limits))
    }

    /// Moves each of `items` items once, to places that run in order of bin. It is fastest if they are almost in order.
    pub fn encode(&self, encoder: &mut Encoder, items: u32, buffers: &[impl Binding]) {
        self.pass(encoder, items, 0, buffers);
    }

    /// The same for items in no order, which go faster in a few passes, each finer than the last.
    /// `buffers` gives those of a pass, from the number of passes done and the number left after it.
    pub fn encode_shuffled<B: Binding>(&self, encoder: &mut Encoder, items: u32, buffers: impl Fn(u32, u32) -> Vec<B>) {
        let bits = self.bins.next_power_of_two().ilog2().max(1);
        let passes = bits.div_ceil(BITS_A_PASS);
        for (done, left) in (0..passes).zip((0..passes).rev()) {
            self.pass(encoder, items, bits * left / passes, &buffers(done, left));
        }
    }

    fn pass(&self, encoder: &mut Encoder, items: u32, shift: u32, buffers: &[impl Binding]) {
        let block = ITEMS_EACH * self.group;
        let counted = block * (items / block / ENOUGH_GROUPS).clamp(1, 8);
        let binning = Binning { items, bins: self.bins.div_ceil(1 << shift), shift, totals: self.bins, counted };
        let [counters, blocks] = [counted, block].map(|each| spread(items.div_ceil(each).into()));
        let stretches = binning.bins.div_ceil(self.group * RUN);
        let own = [("counts", &self.counts), ("cursors", &self.cursors)];
        // The last stretch's total is never needed.
        for (kernel, groups) in self.kernels.iter().zip([counters, [stretches - 1, 1, 1], [stretches, 1, 1], blocks]) {
            encoder.dispatch_on(kernel, bytemuck::bytes_of(&binning), &own, buffers, groups);
        }
    }

    /// After a sort, the place at which each bin ends.
    pub fn ends(&self) -> &Buffer {
        &self.cursors
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::gpu;

    #[test]
    fn every_item_lands_once_and_in_order_of_bin() {
        let shader = Shader::new("common/dispatch").code(
            "@group(2) @binding(0) var<storage, read> keys: array<u32>;
            @group(2) @binding(1) var<storage, read_write> order: array<u32>;
            fn bin_of(item: u32) -> u32 { return keys[item]; }
            fn move_item(item: u32, place: u32) { order[place] = item; }",
        );
        let (gpu, mut random) = (gpu(), fastrand::Rng::with_seed(1));
        for bins in [1, 7, 1025, 5001, 1 << 19] {
            let binner = Binner::new(&gpu, "Binning", &shader, bins).unwrap();
            for items in [1, 20_011, 2048] {
                let keys: Vec<u32> = (0..items).map(|_| random.u32(..bins)).collect();
                let order = gpu.upload("order", &vec![u32::MAX; keys.len()]);
                let buffers = [("keys", gpu.upload("keys", &keys)), ("order", order.clone())];
                let mut encoder = Encoder::new(&gpu);
                binner.encode(&mut encoder, items, &buffers);
                let readback = encoder.read(&order, 4 * u64::from(items));
                encoder.submit();
                let mut order: Vec<u32> = readback.take(&gpu).unwrap();
                assert!(order.is_sorted_by_key(|&item| keys[item as usize]), "{items} items in {bins} bins");
                order.sort_unstable();
                assert!(order.into_iter().eq(0..items));
            }
        }
    }
}
