// A counting sort: count, scan in two passes, scatter. The caller supplies bin_of and move_item.

#import common/dispatch

@group(0) @binding(0) var<uniform> binning: Binning;
// The bins' counts, which are all zero between sorts, and from `binning.totals` on, the total of each stretch of bins.
@group(1) @binding(0) var<storage, read_write> counts: array<atomic<u32>>;
// The next free place in each bin.
@group(1) @binding(1) var<storage, read_write> cursors: array<atomic<u32>>;

// A workgroup counts this many neighbouring bins by itself; items of other bins go straight to the buffers.
const NEAR_BINS = 512u;
// An invocation takes eight items of a block, four at a time and with no loop, so that its waits for memory overlap.
const FIRST_FOUR = vec4u(0u, 1u, 2u, 3u) * BIN_GROUP;
const LAST_FOUR = vec4u(4u, 5u, 6u, 7u) * BIN_GROUP;
const_assert BLOCK == 8 * BIN_GROUP;

var<workgroup> near: array<atomic<u32>, NEAR_BINS>;
var<workgroup> total: atomic<u32>;
var<workgroup> run_sums: array<u32, BIN_GROUP>;
// The block's near items, grouped by bin: each is its bin above its number in the block.
var<workgroup> grouped: array<u32, BLOCK>;
// From a near bin's room in `grouped` to its places.
var<workgroup> offsets: array<u32, NEAR_BINS>;

// The workgroup's first item, and its first near bin.
var<private> first_item: u32;
var<private> first_bin: u32;

// Stands for the bin of an item past the end.
const NO_BIN = 0x80000000u;

fn coarse_bin(item: u32) -> u32 {
    return bin_of(min(item, binning.items - 1u)) >> binning.shift;
}

// Counted from the first near bin.
fn four_bins(numbers: vec4u) -> vec4u {
    let items = first_item + numbers;
    let bins = vec4u(coarse_bin(items.x), coarse_bin(items.y), coarse_bin(items.z), coarse_bin(items.w));
    return select(vec4u(NO_BIN), bins - first_bin, items < vec4u(binning.items));
}

// Clears the near bins. They centre on the first item, since input is often almost sorted.
fn open(first: u32, invocation: u32) {
    first_item = first;
    first_bin = 0u;
    if binning.bins > NEAR_BINS {
        first_bin = max(coarse_bin(first), NEAR_BINS / 2u) - NEAR_BINS / 2u;
    }
    for (var bin = invocation; bin < NEAR_BINS; bin += BIN_GROUP) {
        atomicStore(&near[bin], 0u);
    }
    if invocation == 0u {
        atomicStore(&total, 0u);
    }
    workgroupBarrier();
}

fn count_one(bin: u32) {
    if bin < NEAR_BINS {
        atomicAdd(&near[bin], 1u);
    } else if bin != NO_BIN {
        atomicAdd(&counts[first_bin + bin], 1u);
    }
}

fn count_four(bins: vec4u) {
    count_one(bins.x);
    count_one(bins.y);
    count_one(bins.z);
    count_one(bins.w);
}

@compute @workgroup_size(BIN_GROUP)
fn count(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) invocation: u32,
) {
    open(flat_group(group, groups) * binning.counted, invocation);
    for (var number = invocation; number < binning.counted; number += BLOCK) {
        let first = four_bins(number + FIRST_FOUR);
        let last = four_bins(number + LAST_FOUR);
        count_four(first);
        count_four(last);
    }
    workgroupBarrier();
    for (var n = invocation; n < NEAR_BINS; n += BIN_GROUP) {
        let found = atomicLoad(&near[n]);
        if found > 0u {
            atomicAdd(&counts[first_bin + n], found);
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

// A near item's rank in its bin. Any other item is moved at once.
fn rank_one(number: u32, bin: u32) -> u32 {
    if bin < NEAR_BINS {
        return atomicAdd(&near[bin], 1u);
    } else if bin != NO_BIN {
        move_item(first_item + number, atomicAdd(&cursors[first_bin + bin], 1u));
    }
    return 0u;
}

// Each item's number and rank, side by side in one word.
fn rank_four(numbers: vec4u, bins: vec4u) -> vec4u {
    let low = vec2u(rank_one(numbers.x, bins.x), rank_one(numbers.y, bins.y));
    return (vec4u(low, rank_one(numbers.z, bins.z), rank_one(numbers.w, bins.w)) << vec4u(16u)) | numbers;
}

// Turns a near bin's count into the start of its room in `grouped`, and returns its offset.
fn reserve(bin: u32) -> u32 {
    let found = atomicLoad(&near[min(bin, NEAR_BINS - 1u)]);
    if bin >= NEAR_BINS || found == 0u {
        return 0u;
    }
    let start = atomicAdd(&total, found);
    atomicStore(&near[bin], start);
    return atomicAdd(&cursors[first_bin + bin], found) - start;
}

fn group_one(ranked: u32, bin: u32) {
    if bin < NEAR_BINS {
        grouped[atomicLoad(&near[bin]) + (ranked >> 16u)] = (bin << 16u) | (ranked & 0xffffu);
    }
}

fn group_four(ranked: vec4u, bins: vec4u) {
    group_one(ranked.x, bins.x);
    group_one(ranked.y, bins.y);
    group_one(ranked.z, bins.z);
    group_one(ranked.w, bins.w);
}

fn move_one(slot: u32) {
    move_item(first_item + (grouped[slot] & 0xffffu), slot + offsets[grouped[slot] >> 16u]);
}

fn move_four(slots: vec4u, end: u32) {
    if slots.w < end {
        move_one(slots.x);
        move_one(slots.y);
        move_one(slots.z);
        move_one(slots.w);
    } else {
        for (var slot = slots.x; slot < end; slot += BIN_GROUP) {
            move_one(slot);
        }
    }
}

// Near items are grouped in the workgroup's memory first, so that neighbouring invocations write side by side.
@compute @workgroup_size(BIN_GROUP)
fn scatter(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) invocation: u32,
) {
    open(flat_group(group, groups) * BLOCK, invocation);
    let first_bins = four_bins(invocation + FIRST_FOUR);
    let last_bins = four_bins(invocation + LAST_FOUR);
    let first_ranked = rank_four(invocation + FIRST_FOUR, first_bins);
    let last_ranked = rank_four(invocation + LAST_FOUR, last_bins);
    workgroupBarrier();
    let reserved = vec2u(reserve(invocation), reserve(invocation + BIN_GROUP));
    workgroupBarrier();
    group_four(first_ranked, first_bins);
    group_four(last_ranked, last_bins);
    const_assert NEAR_BINS <= 2 * BIN_GROUP;
    if invocation < NEAR_BINS {
        offsets[invocation] = reserved.x;
    }
    if invocation + BIN_GROUP < NEAR_BINS {
        offsets[invocation + BIN_GROUP] = reserved.y;
    }
    workgroupBarrier();
    let end = atomicLoad(&total);
    move_four(invocation + FIRST_FOUR, end);
    move_four(invocation + LAST_FOUR, end);
}
