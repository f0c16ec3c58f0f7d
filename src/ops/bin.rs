//! A counting sort on the GPU, for items of any kind. The order within a bin may differ from run to run.

use crate::error::Result;
use crate::gpu::layout::gpu_struct;
use crate::gpu::{Buffer, Encoder, Gpu, Kernel, Shader, spread};

const GROUP_SIZE: u32 = 256;
const ITEMS_EACH: u32 = 8;

gpu_struct! {
    struct Binning {
        items: u32,
        bins: u32,
    }
}

pub struct Binner {
    bins: u32,
    counts: Buffer,
    cursors: Buffer,
    count: Kernel,
    scan: Kernel,
    scatter: Kernel,
}

impl Binner {
    /// `items` defines `fn bin_of(item: u32) -> u32` and `fn move_item(item: u32, place: u32)` on buffers in group 2.
    /// There may be up to 2²² bins: past that, the scan's loops would run longer than some drivers allow.
    pub fn new(gpu: &Gpu, label: &'static str, items: &Shader, bins: u32) -> Result<Self> {
        let shader = Self::shader(items);
        Ok(Self {
            bins,
            counts: gpu.zeroed("bin counts", 4 * u64::from(bins)),
            cursors: gpu.zeroed("bin cursors", 4 * u64::from(bins)),
            count: gpu.kernel(label, &shader, "count")?,
            scan: gpu.kernel(label, &shader, "scan")?,
            scatter: gpu.kernel(label, &shader, "scatter")?,
        })
    }

    pub fn shader(items: &Shader) -> Shader {
        let shader = Shader::new("ops/bin").structure::<Binning>().with(items);
        shader.constant("BIN_GROUP", GROUP_SIZE).constant("ITEMS_EACH", ITEMS_EACH)
    }

    /// Moves each of `items` items once, to places that run in order of bin.
    pub fn encode(&self, encoder: &mut Encoder, items: u32, buffers: &[Buffer]) {
        let binning = Binning { items, bins: self.bins };
        let blocks = spread(items.div_ceil(GROUP_SIZE * ITEMS_EACH).into());
        for (kernel, groups) in [(&self.count, blocks), (&self.scan, [1; 3]), (&self.scatter, blocks)] {
            encoder.dispatch_on(kernel, bytemuck::bytes_of(&binning), &[&self.counts, &self.cursors], buffers, groups);
        }
    }

    pub fn memory(&self) -> u64 {
        self.counts.size() + self.cursors.size()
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
        for bins in [1, 7, 1025, 1 << 18] {
            let binner = Binner::new(&gpu, "Binning", &shader, bins).unwrap();
            for items in [1, 20_011, 2048] {
                let keys: Vec<u32> = (0..items).map(|_| random.u32(..bins)).collect();
                let buffers = [gpu.upload("keys", &keys), gpu.upload("order", &vec![u32::MAX; keys.len()])];
                let mut encoder = Encoder::new(&gpu);
                binner.encode(&mut encoder, items, &buffers);
                let readback = encoder.read(&buffers[1], 4 * u64::from(items));
                encoder.submit();
                let mut order: Vec<u32> = readback.take(&gpu).unwrap();
                assert!(order.is_sorted_by_key(|&item| keys[item as usize]), "{items} items in {bins} bins");
                order.sort_unstable();
                assert!(order.into_iter().eq(0..items));
            }
        }
    }
}
