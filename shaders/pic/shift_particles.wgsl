// The box moves on by one cell. Particles in the first column are left behind, and new ones fill the last.

#import common/dispatch

@group(0) @binding(0) var<uniform> arrival: Arrival;
@group(1) @binding(0) var<storage, read_write> particles: array<vec4u>;
@group(1) @binding(1) var<storage, read_write> heights: array<u32>;
@group(1) @binding(2) var<storage, read> ids: array<u32>;
// Five words each: x, y and u.
@group(1) @binding(3) var<storage, read> newcomers: array<array<u32, 5>>;

@compute @workgroup_size(PARTICLE_GROUP)
fn shift(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) invocation: u32,
) {
    let slot = flat_group(group, groups) * PARTICLE_GROUP + invocation;
    if slot >= arrival.slots {
        return;
    }
    let x = particles[slot].x;
    let newcomer = ids[slot] - arrival.first_id;
    // A particle that has kept up with the box since it last had this id goes on, and no new one takes its place.
    if x != ABSENT && x >= arrival.cell {
        particles[slot].x = x - arrival.cell;
    } else if newcomer < arrival.count {
        let words = newcomers[newcomer];
        particles[slot] = vec4u(words[0], words[2], words[3], words[4]);
#if PLANE
        heights[slot] = words[1];
#endif
    } else {
        particles[slot].x = ABSENT;
    }
}
