// A counting sort: count, scan in two passes, scatter. The caller supplies bin_of and move_item.

#import common/dispatch

@group(0) @binding(0) var<uniform> binning: Binning;
// The bins' counts, which are all zero between sorts, and from `binning.totals` on, the total of each stretch of bins.
@group(1) @binding(0) var<storage, read_write> counts: array<atomic<u32>>;
// The next free place in each bin.
@group(1) @binding(1) var<storage, read_write> cursors: array<atomic<u32>>;

// A workgroup counts this many neighbouring bins by itself; items of other bins go straight to the buffers.
const NEAR_BINS = 512u;
const BLOCK = BIN_GROUP * ITEMS_EACH;

var<workgroup> near: array<atomic<u32>, NEAR_BINS>;
var<workgroup> total: atomic<u32>;
var<workgroup> run_sums: array<u32, BIN_GROUP>;
// The block's near items, grouped by bin: the bin above the item's number. And how far each bin's are from their places.
var<workgroup> grouped: array<u32, BLOCK>;
var<workgroup> offsets: array<u32, NEAR_BINS>;

// An invocation's items' bins, counted from the first near bin.
struct Share {
    first_bin: u32,
    bins: array<u32, ITEMS_EACH>,
}

fn coarse_bin(item: u32) -> u32 {
    return bin_of(min(item, binning.items - 1u)) >> binning.shift;
}

// Clears the near bins. They centre on the block's first item, since input is often almost sorted.
fn open_block(first_item: u32, invocation: u32) -> Share {
    var share: Share;
    share.first_bin = select(max(coarse_bin(first_item), NEAR_BINS / 2u) - NEAR_BINS / 2u, 0u, binning.bins <= NEAR_BINS);
    for (var n = 0u; n < ITEMS_EACH; n++) {
        share.bins[n] = coarse_bin(first_item + n * BIN_GROUP + invocation) - share.first_bin;
    }
    for (var n = invocation; n < NEAR_BINS; n += BIN_GROUP) {
        atomicStore(&near[n], 0u);
    }
    if invocation == 0u {
        atomicStore(&total, 0u);
    }
    workgroupBarrier();
    return share;
}

@compute @workgroup_size(BIN_GROUP)
fn count(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) invocation: u32,
) {
    let first_item = flat_group(group, groups) * BLOCK;
    var share = open_block(first_item, invocation);
    for (var n = 0u; n < ITEMS_EACH; n++) {
        if first_item + n * BIN_GROUP + invocation < binning.items {
            if share.bins[n] < NEAR_BINS {
                atomicAdd(&near[share.bins[n]], 1u);
            } else {
                atomicAdd(&counts[share.first_bin + share.bins[n]], 1u);
            }
        }
    }
    workgroupBarrier();
    for (var n = invocation; n < NEAR_BINS; n += BIN_GROUP) {
        let found = atomicLoad(&near[n]);
        if found > 0u {
            atomicAdd(&counts[share.first_bin + n], found);
        }
    }
}

// Each invocation of the scan takes a run of bins, and each workgroup a stretch of runs.
fn sum_run(run: u32) -> u32 {
    var sum = 0u;
    for (var bin = run * RUN; bin < min((run + 1u) * RUN, binning.bins); bin++) {
        sum += atomicLoad(&counts[bin]);
    }
    return sum;
}

fn sum_over_workgroup(own: u32, invocation: u32) -> u32 {
    if invocation == 0u {
        atomicStore(&total, 0u);
    }
    workgroupBarrier();
    atomicAdd(&total, own);
    workgroupBarrier();
    return atomicLoad(&total);
}

@compute @workgroup_size(BIN_GROUP)
fn sum_stretches(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) invocation: u32) {
    let sum = sum_over_workgroup(sum_run(group.x * BIN_GROUP + invocation), invocation);
    if invocation == 0u {
        atomicStore(&counts[binning.totals + group.x], sum);
    }
}

@compute @workgroup_size(BIN_GROUP)
fn scan(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) invocation: u32) {
    let run = group.x * BIN_GROUP + invocation;
    run_sums[invocation] = sum_run(run);
    var earlier = 0u;
    for (var stretch = invocation; stretch < group.x; stretch += BIN_GROUP) {
        earlier += atomicLoad(&counts[binning.totals + stretch]);
    }
    var start = sum_over_workgroup(earlier, invocation);
    for (var n = 0u; n < invocation; n++) {
        start += run_sums[n];
    }
    for (var bin = run * RUN; bin < min((run + 1u) * RUN, binning.bins); bin++) {
        atomicStore(&cursors[bin], start);
        start += atomicExchange(&counts[bin], 0u);
    }
}

// Near items are grouped in the workgroup's memory first, so that neighbouring invocations write side by side.
@compute @workgroup_size(BIN_GROUP)
fn scatter(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) invocation: u32,
) {
    let first_item = flat_group(group, groups) * BLOCK;
    var share = open_block(first_item, invocation);
    var ranks: array<u32, ITEMS_EACH>;
    for (var n = 0u; n < ITEMS_EACH; n++) {
        let item = first_item + n * BIN_GROUP + invocation;
        if item < binning.items {
            if share.bins[n] < NEAR_BINS {
                ranks[n] = atomicAdd(&near[share.bins[n]], 1u);
            } else {
                move_item(item, atomicAdd(&cursors[share.first_bin + share.bins[n]], 1u));
            }
        }
    }
    workgroupBarrier();
    // Each near bin's count becomes the start of its room in `grouped`.
    for (var n = invocation; n < NEAR_BINS; n += BIN_GROUP) {
        let found = atomicLoad(&near[n]);
        if found > 0u {
            let start = atomicAdd(&total, found);
            atomicStore(&near[n], start);
            offsets[n] = atomicAdd(&cursors[share.first_bin + n], found) - start;
        }
    }
    workgroupBarrier();
    for (var n = 0u; n < ITEMS_EACH; n++) {
        let number = n * BIN_GROUP + invocation;
        if first_item + number < binning.items && share.bins[n] < NEAR_BINS {
            grouped[atomicLoad(&near[share.bins[n]]) + ranks[n]] = (share.bins[n] << 16u) | number;
        }
    }
    workgroupBarrier();
    let near_items = atomicLoad(&total);
    for (var n = 0u; n < ITEMS_EACH; n++) {
        let slot = n * BIN_GROUP + invocation;
        if slot < near_items {
            move_item(first_item + (grouped[slot] & 0xffffu), slot + offsets[grouped[slot] >> 16u]);
        }
    }
}
