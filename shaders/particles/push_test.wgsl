// Some steps of test particles, which deposit nothing, and stay where they are absorbed.

#import common/dispatch
#import particles/push

@group(0) @binding(0) var<uniform> population: Population;
@group(1) @binding(0) var<storage, read_write> particles: array<vec4u>;
@group(1) @binding(1) var<storage, read_write> transverse: array<u32>;
@group(1) @binding(2) var<storage, read_write> fates: array<u32>;

// Returns what to add to its fate.
fn push_once(particle: ptr<function, Particle>, step: u32) -> u32 {
    let before = *particle;
    let path = path_of(before, fields_at(before.position), vec3f(dither_at(step)));
    if path.is_lost {
        (*particle).u = path.u;
        return ABSORBED;
    }
    var after = moved(before, path);
    var fate = 2u * u32(any(path.bounced));
#if OBJECTS
    let matter = matter_at(after.position);
    let inward = matter.xyz / population.spacing.xyz;
    if matter.w > 0.5 && population.at_objects == ABSORB {
        fate += ABSORBED;
    } else if matter.w > 0.5 && population.at_objects == REFLECT && dot(after.u, inward) > 0.0 {
        after.u = reflect(after.u, normalize(inward));
        fate += 2u;
    }
#endif
    *particle = after;
    return fate;
}

@compute @workgroup_size(PARTICLE_GROUP)
fn push(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) invocation: u32,
) {
    let slot = flat_group(group, groups) * PARTICLE_GROUP + invocation;
    if slot >= population.count {
        return;
    }
    var particle = particle_at(slot);
    var fate = fates[slot];
    for (var taken = 0u; taken < population.steps && (fate & ABSORBED) == 0u; taken++) {
#if PAST
        steps_back = i32(population.steps_back - taken);
#endif
        fate += push_once(&particle, population.step + taken);
    }
    store_particle(slot, particle);
    fates[slot] = fate;
}
