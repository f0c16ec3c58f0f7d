// A counting sort in three passes: count, scan, scatter. The caller supplies bin_of and move_item.

#import common/dispatch

@group(0) @binding(0) var<uniform> binning: Binning;
// All zero between sorts.
@group(1) @binding(0) var<storage, read_write> counts: array<atomic<u32>>;
// The next free place in each bin.
@group(1) @binding(1) var<storage, read_write> cursors: array<atomic<u32>>;

// A workgroup counts this many neighbouring bins by itself; items of other bins go straight to the buffers.
const NEAR_BINS = 1024u;

var<workgroup> near: array<atomic<u32>, NEAR_BINS>;
var<workgroup> run_sums: array<u32, BIN_GROUP>;

// Clears the near bins, and returns the first. They centre on the block's first item, since input is often almost sorted.
fn open_block(first_item: u32, invocation: u32) -> u32 {
    for (var n = invocation; n < NEAR_BINS; n += BIN_GROUP) {
        atomicStore(&near[n], 0u);
    }
    let centre = bin_of(min(first_item, binning.items - 1u));
    workgroupBarrier();
    return select(max(centre, NEAR_BINS / 2u) - NEAR_BINS / 2u, 0u, binning.bins <= NEAR_BINS);
}

@compute @workgroup_size(BIN_GROUP)
fn count(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) invocation: u32,
) {
    let first_item = flat_group(group, groups) * BIN_GROUP * ITEMS_EACH;
    let first_bin = open_block(first_item, invocation);
    for (var n = 0u; n < ITEMS_EACH; n++) {
        let item = first_item + n * BIN_GROUP + invocation;
        if item < binning.items {
            let bin = bin_of(item);
            if bin - first_bin < NEAR_BINS {
                atomicAdd(&near[bin - first_bin], 1u);
            } else {
                atomicAdd(&counts[bin], 1u);
            }
        }
    }
    workgroupBarrier();
    for (var n = invocation; n < NEAR_BINS; n += BIN_GROUP) {
        let found = atomicLoad(&near[n]);
        if found > 0u {
            atomicAdd(&counts[first_bin + n], found);
        }
    }
}

// One workgroup, in which each invocation takes a run of bins.
@compute @workgroup_size(BIN_GROUP)
fn scan(@builtin(local_invocation_index) invocation: u32) {
    let run = (binning.bins + BIN_GROUP - 1u) / BIN_GROUP;
    let end = min((invocation + 1u) * run, binning.bins);
    var sum = 0u;
    for (var bin = invocation * run; bin < end; bin++) {
        sum += atomicLoad(&counts[bin]);
    }
    run_sums[invocation] = sum;
    workgroupBarrier();
    var start = 0u;
    for (var n = 0u; n < invocation; n++) {
        start += run_sums[n];
    }
    for (var bin = invocation * run; bin < end; bin++) {
        atomicStore(&cursors[bin], start);
        start += atomicExchange(&counts[bin], 0u);
    }
}

@compute @workgroup_size(BIN_GROUP)
fn scatter(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) invocation: u32,
) {
    let first_item = flat_group(group, groups) * BIN_GROUP * ITEMS_EACH;
    let first_bin = open_block(first_item, invocation);
    var bins: array<u32, ITEMS_EACH>;
    var ranks: array<u32, ITEMS_EACH>;
    for (var n = 0u; n < ITEMS_EACH; n++) {
        let item = first_item + n * BIN_GROUP + invocation;
        if item < binning.items {
            let bin = bin_of(item);
            bins[n] = bin - first_bin;
            if bins[n] < NEAR_BINS {
                ranks[n] = atomicAdd(&near[bins[n]], 1u);
            } else {
                ranks[n] = atomicAdd(&cursors[bin], 1u);
            }
        }
    }
    workgroupBarrier();
    // Each near bin's count becomes the start of the room reserved for it.
    for (var n = invocation; n < NEAR_BINS; n += BIN_GROUP) {
        let found = atomicLoad(&near[n]);
        if found > 0u {
            atomicStore(&near[n], atomicAdd(&cursors[first_bin + n], found));
        }
    }
    workgroupBarrier();
    for (var n = 0u; n < ITEMS_EACH; n++) {
        let item = first_item + n * BIN_GROUP + invocation;
        if item < binning.items {
            var place = ranks[n];
            if bins[n] < NEAR_BINS {
                place += atomicLoad(&near[bins[n]]);
            }
            move_item(item, place);
        }
    }
}
