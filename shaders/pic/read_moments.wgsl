// What each particle adds to the plasma's pressure and energy.

#import particles/read
#import particles/gather

@group(2) @binding(4) var<storage, read> grid: array<Cell>;

fn field_value(node: vec3i) -> vec4f {
    let particle = particle_at(u32(node.x));
    if !is_present(particle) {
        return vec4f(0.0);
    }
#if PRESSURE
    return vec4f(population.weight * particle.u * velocity_of(particle.u), 0.0);
#else
    // Half a kick brings u level in time with the fields; the magnetic turn would not change its size.
    let energy = kinetic_energy(particle.u + kicks_of(fields_at(particle.position)).e);
    return vec4f(energy, 1.0, population.weight * energy, 0.0);
#endif
}
