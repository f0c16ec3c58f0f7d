// The box moves on by one cell. Particles in the first column are left behind, and new ones fill the last.
// A newcomer takes its own place in the first column of ids that has it free, counting from the new column's.

#import common/dispatch
#import particles/traffic

struct Newcomer {
    // x, y, z and u.
    words: array<u32, 6>,
    // How many columns on that free id lies.
    claim: atomic<u32>,
}

@group(0) @binding(0) var<uniform> arrival: Arrival;
@group(1) @binding(0) var<storage, read_write> particles: array<vec4u>;
@group(1) @binding(1) var<storage, read_write> transverse: array<u32>;
@group(1) @binding(2) var<storage, read> ids: array<u32>;
@group(1) @binding(3) var<storage, read_write> newcomers: array<Newcomer>;
@group(1) @binding(4) var<storage, read_write> traffic: array<atomic<u32>>;

fn columns_on(id: u32) -> u32 {
    return (id + arrival.slots - arrival.first_id) % arrival.slots / arrival.count;
}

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
    let words = particles[slot];
    if words.x != ABSENT && words.x >= arrival.cell {
        particles[slot].x = words.x - arrival.cell;
        return;
    }
    if words.x != ABSENT {
        count_particle(LEFT, bitcast<vec3f>(words.yzw));
        particles[slot].x = ABSENT;
    }
    let id = ids[slot];
    if columns_on(id) < atomicLoad(&newcomers[id % arrival.count].claim) {
        atomicMin(&newcomers[id % arrival.count].claim, columns_on(id));
    }
}

@compute @workgroup_size(PARTICLE_GROUP)
fn admit(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) invocation: u32,
) {
    let slot = flat_group(group, groups) * PARTICLE_GROUP + invocation;
    if slot >= arrival.slots {
        return;
    }
    let id = ids[slot];
    let words = newcomers[id % arrival.count].words;
    if words[0] == ABSENT {
        return;
    }
    let claim = atomicLoad(&newcomers[id % arrival.count].claim);
    if claim == columns_on(id) {
        let u = vec3u(words[3], words[4], words[5]);
        particles[slot] = vec4u(words[0], u);
#if HAS_Y
        transverse[(AXES - 1) * slot] = words[1];
#endif
#if HAS_Z
        transverse[2u * slot + 1u] = words[2];
#endif
        count_particle(ENTERED, bitcast<vec3f>(u));
    } else if claim == ABSENT && columns_on(id) == 0u {
        add_traffic(TURNED_AWAY * TRAFFIC_BINS, 1u);
    }
}
