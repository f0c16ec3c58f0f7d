// What each particle adds to the totals.

#import particles/read
#import pic/orbit

@group(2) @binding(4) var<storage, read> grid: array<Cell>;

#if ORBIT
@group(2) @binding(5) var<uniform> wanted: u32;

// In the order of `Average`.
fn of_orbit(particle: Particle) -> vec4f {
    let orbit = orbit_of(particle);
    switch wanted {
        case 0u: { return vec4f(location_of(particle), 1.0); }
        case 1u: { return vec4f(location_of(particle) + orbit.inward, length(orbit.inward)); }
        case 2u: { return vec4f(velocity_of(orbit.u), orbit.moment); }
        case 3u: { return vec4f(orbit.u, 0.0); }
        case 4u: { return vec4f(orbit.u * velocity_of(orbit.u), 0.0); }
        default: {}
    }
    // The guiding centre's velocity, over the step to come.
    let kicks = kicks_of(particle, fields_at(particle.position));
    let u = boris_push(particle.u, kicks.e, kicks.b);
    let travel = vec3i(round(velocity_of(u) * population.light_travel.xyz)) * USED;
    let cell = cell_of(particle.position) + ((offset_of(particle.position) + travel) >> vec3u(population.offset_bits));
    if any((cell < vec3i()) | (cell >= population.cells.xyz)) {
        return vec4f();
    }
    let next = orbit_of(Particle(particle.position + vec3u(travel), u));
    return vec4f(velocity_of(u) + (next.inward - orbit.inward) / population.time_step, 1.0);
}
#endif

fn field_value(node: vec3i) -> vec4f {
    let particle = particle_at(u32(node.x));
    if !is_present(particle) {
        return vec4f(0.0);
    }
#if PRESSURE
    return vec4f(population.weight * particle.u * velocity_of(particle.u), 0.0);
#endif
#if PEAKS
    let fields = whole_fields(particle, fields_at(particle.position));
    return vec4f(length(fields.e), length(fields.b), length(velocity_of(particle.u)), 0.0);
#endif
#if ORBIT
    return of_orbit(particle);
#endif
#if ENERGY
    // Half a kick brings u level in time with the fields; the magnetic turn would not change its size.
    let energy = kinetic_energy(particle.u + kicks_of(particle, fields_at(particle.position)).e);
    return vec4f(energy, 1.0, population.weight * energy, 0.0);
#endif
}
