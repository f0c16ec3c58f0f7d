// Puts the slots of each bin in the order of their keys, which does not depend on the order in which they were sorted.

#import common/dispatch

@group(0) @binding(0) var<uniform> bins: u32;
@group(1) @binding(0) var<storage, read> members: array<array<u32, 3>>;
@group(1) @binding(1) var<storage, read> bin_ends: array<u32>;
@group(1) @binding(2) var<storage, read_write> ranked: array<u32>;

@compute @workgroup_size(PARTICLE_GROUP)
fn rank(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) invocation: u32,
) {
    let place = flat_group(group, groups) * PARTICLE_GROUP + invocation;
    if place >= bin_ends[bins - 1u] {
        return;
    }
    let own = members[place];
    let start = select(0u, bin_ends[max(own[2], 1u) - 1u], own[2] > 0u);
    var earlier = 0u;
    for (var other = start; other < bin_ends[own[2]]; other++) {
        earlier += u32(members[other][1] < own[1]);
    }
    ranked[start + earlier] = own[0];
}
