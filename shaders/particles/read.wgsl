// Particles, for probes and pictures. A negative fourth number hides a point.

#import particles/boris
#import particles/particle

@group(2) @binding(0) var<uniform> population: Population;
@group(2) @binding(1) var<storage, read> particles: array<vec4u>;
@group(2) @binding(2) var<storage, read> transverse: array<u32>;
#if TEST
@group(2) @binding(3) var<storage, read> fates: array<u32>;
#endif

fn is_free(slot: i32) -> bool {
#if TEST
    return (fates[slot] & ABSORBED) == 0u;
#else
    return is_present(particle_at(u32(slot)));
#endif
}

// Its place in space, and γ − 1.
fn energetic_point(slot: i32) -> vec4f {
    let particle = particle_at(u32(slot));
    return vec4f(location_of(particle), select(-1.0, kinetic_energy(particle.u), is_free(slot)));
}

#if PHASE_SPACE
// Two of its coordinates, which are numbered as `Coordinate` lists them.
fn field_value(node: vec3i) -> vec4f {
    let slot = node.x;
    let particle = particle_at(u32(slot));
    let at = location_of(particle);
    let u = particle.u;
    let v = velocity_of(u);
    let coordinates = array(at.x, at.y, at.z, u.x, u.y, u.z, v.x, v.y, v.z, kinetic_energy(u));
    return select(vec4f(0.0, 0.0, 0.0, -1.0), vec4f(coordinates[ACROSS], coordinates[UP], 0.0, 0.0), is_free(slot));
}
#endif
