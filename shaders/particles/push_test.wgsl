// One step of test particles, which deposit nothing, and stay where they are absorbed.

#import common/dispatch
#import particles/push

@group(0) @binding(0) var<uniform> population: Population;
@group(1) @binding(0) var<storage, read_write> particles: array<vec4u>;
@group(1) @binding(1) var<storage, read_write> transverse: array<u32>;
@group(1) @binding(2) var<storage, read_write> fates: array<u32>;

@compute @workgroup_size(PARTICLE_GROUP)
fn push(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) invocation: u32,
) {
    let slot = flat_group(group, groups) * PARTICLE_GROUP + invocation;
    if slot >= population.count || (fates[slot] & ABSORBED) != 0u {
        return;
    }
    let before = particle_at(slot);
    let path = path_of(before, fields_at(before.position), vec3f(population.dither));
    if path.is_lost {
        store_particle(slot, Particle(before.position, path.u));
        fates[slot] |= ABSORBED;
        return;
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
    store_particle(slot, after);
    if fate != 0u {
        fates[slot] += fate;
    }
}
