// Bitonic sort of a power of two of (key, index) pairs. Strides that fit a block run in workgroup memory.

#import lab/grid

@group(0) @binding(0) var<uniform> merge: Merge;
@group(1) @binding(0) var<storage, read> source: array<vec2u>;
@group(1) @binding(1) var<storage, read_write> pairs: array<vec2u>;

var<workgroup> block: array<vec2u, BLOCK>;

// The lower of the two places that the so-manyth comparison looks at.
fn lower(comparison: u32, stride: u32) -> u32 {
    return 2u * comparison - (comparison & (stride - 1u));
}

// Runs of `run` pairs rise and fall by turns.
fn are_out_of_order(low: vec2u, high: vec2u, place: u32, run: u32) -> bool {
    return select((low.x < high.x), (low.x > high.x), (place & run) == 0u);
}

@compute @workgroup_size(GROUP)
fn across_blocks(place: Place, @builtin(num_workgroups) groups: vec3u) {
    let at = lower(invocation(place, groups), merge.stride);
    if at < merge.count {
        let low = pairs[at];
        let high = pairs[at + merge.stride];
        if are_out_of_order(low, high, at, merge.run) {
            pairs[at] = high;
            pairs[at + merge.stride] = low;
        }
    }
}

// The first dispatch sorts each block from the start. Later ones finish the merge of a longer run.
@compute @workgroup_size(GROUP)
fn within_blocks(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) local: u32,
) {
    let first = flat_group(group, groups) * BLOCK;
    if first >= merge.count {
        return;
    }
    let is_first = merge.run == BLOCK;
    for (var n = local; n < BLOCK; n += GROUP) {
        if is_first {
            block[n] = source[first + n];
        } else {
            block[n] = pairs[first + n];
        }
    }
    for (var run = select(merge.run, 2u, is_first); run <= merge.run; run *= 2u) {
        for (var stride = min(run, BLOCK) / 2u; stride > 0u; stride /= 2u) {
            workgroupBarrier();
            for (var n = local; n < BLOCK / 2u; n += GROUP) {
                let at = lower(n, stride);
                let low = block[at];
                let high = block[at + stride];
                if are_out_of_order(low, high, first + at, run) {
                    block[at] = high;
                    block[at + stride] = low;
                }
            }
        }
    }
    workgroupBarrier();
    for (var n = local; n < BLOCK; n += GROUP) {
        pairs[first + n] = block[n];
    }
}
