// Copies the tagged particles of one species, wherever binning has put them, to their trails.

#import common/dispatch

@group(0) @binding(0) var<uniform> following: Following;
@group(1) @binding(0) var<storage, read> particles: array<vec4u>;
@group(1) @binding(1) var<storage, read> heights: array<u32>;
@group(1) @binding(2) var<storage, read> ids: array<u32>;
@group(1) @binding(3) var<storage, read> tags: array<vec2u>;
@group(1) @binding(4) var<storage, read_write> trail_particles: array<vec4u>;
@group(1) @binding(5) var<storage, read_write> trail_heights: array<u32>;

@compute @workgroup_size(PARTICLE_GROUP)
fn follow(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) invocation: u32,
) {
    let slot = flat_group(group, groups) * PARTICLE_GROUP + invocation;
    if slot >= following.slots {
        return;
    }
    for (var tag = 0u; tag < TAGS; tag++) {
        if tags[tag].y == following.first_number + ids[slot] {
            let place = tag * following.length + following.place;
            trail_particles[place] = particles[slot];
#if PLANE
            trail_heights[place] = heights[slot];
#endif
        }
    }
}
