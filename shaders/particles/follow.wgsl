// Copies some particles of one species to their trails.

#import common/dispatch

@group(0) @binding(0) var<uniform> following: Following;
@group(1) @binding(0) var<storage, read> particles: array<vec4u>;
@group(1) @binding(1) var<storage, read> transverse: array<u32>;
@group(1) @binding(2) var<storage, read_write> trail_particles: array<vec4u>;
@group(1) @binding(3) var<storage, read_write> trail_transverse: array<u32>;
#if TEST
@group(1) @binding(4) var<storage, read> fates: array<u32>;
#else
@group(1) @binding(4) var<storage, read> ids: array<u32>;
@group(1) @binding(5) var<storage, read> tags: array<vec2u>;
#endif

fn copy(slot: u32, trail: u32) {
    let place = trail * following.length + following.place;
    trail_particles[place] = particles[slot];
    for (var axis = 1u; axis < AXES; axis++) {
        trail_transverse[(AXES - 1) * place + axis - 1u] = transverse[(AXES - 1) * slot + axis - 1u];
    }
#if TEST
    // An odd fate is that of an absorbed particle.
    trail_particles[place].x = select(particles[slot].x, ABSENT, fates[slot] % 2u == 1u);
#endif
}

@compute @workgroup_size(PARTICLE_GROUP)
fn follow(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) invocation: u32,
) {
    let number = flat_group(group, groups) * PARTICLE_GROUP + invocation;
    if number >= following.candidates {
        return;
    }
#if TEST
    copy(number * following.stride, number);
#else
    // Binning may have put a tagged particle anywhere.
    for (var trail = 0u; trail < following.trails; trail++) {
        if tags[trail].y == following.first_number + ids[number] {
            copy(number, trail);
        }
    }
#endif
}
