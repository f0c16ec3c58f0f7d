// Particles, for probes and pictures. A negative fourth number hides a point.

#import common/boris
#import pic/gather

@group(2) @binding(0) var<uniform> population: Population;
@group(2) @binding(1) var<storage, read> particles: array<vec4u>;
@group(2) @binding(2) var<storage, read> heights: array<u32>;
@group(2) @binding(3) var<storage, read> grid: array<Cell>;

fn field_value(node: vec3i) -> vec4f {
    let particle = particle_at(u32(node.x));
    if !is_present(particle) {
        return vec4f(0.0, 0.0, 0.0, -1.0);
    }
    let cell = cell_of(particle.position);
    let offset = offset_of(particle.position);
#if PRESSURE
    return vec4f(population.weight * particle.u * particle.u * inverseSqrt(1.0 + dot(particle.u, particle.u)), 0.0);
#else
#if ENERGY
    // Half a kick brings u level in time with the fields; the magnetic turn would not change its size.
    let kicks = kicks_within(surroundings_on_grid(cell, offset), offset);
    let energy = kinetic_energy(particle.u + kicks.e);
    return vec4f(energy, 1.0, population.weight * energy, 0.0);
#else
    let at = (vec2f(cell) - 0.5 * vec2f(population.cells) + in_cells(offset)) * population.spacing;
    let u = particle.u;
    let v = u * inverseSqrt(1.0 + dot(u, u));
    // In the order of the scene's choices.
    let coordinates = array(at.x, at.y, u.x, u.y, u.z, v.x, v.y, v.z);
    return vec4f(coordinates[ACROSS], coordinates[UP], 0.0, 0.0);
#endif
#endif
}
