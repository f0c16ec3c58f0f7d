// Finds the point nearest to the pointer: first the least distance, and then, in a second pass, who has it.

#import common/dispatch

@group(0) @binding(0) var<uniform> search: Search;
@group(1) @binding(0) var<storage, read> ids: array<u32>;
// For each tag, the bits of the least distance, then the particle's number among all species.
@group(1) @binding(1) var<storage, read_write> tags: array<array<atomic<u32>, 2>>;

@compute @workgroup_size(PARTICLE_GROUP)
fn pick(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) invocation: u32,
) {
    let slot = flat_group(group, groups) * PARTICLE_GROUP + invocation;
    if slot >= search.slots {
        return;
    }
    let point = field_value(vec3i(i32(slot), 0, 0));
    let gap = (point.xy - search.point) * search.scale;
    let distance = bitcast<u32>(dot(gap, gap));
    if point.w >= 0.0 && distance <= atomicLoad(&tags[search.tag][0]) {
        let found = select(distance, search.first_number + ids[slot], search.stage == 1u);
        atomicMin(&tags[search.tag][search.stage], found);
    }
}
