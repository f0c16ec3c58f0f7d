// One species' particles, for probes and pictures.

#import common/boris
#import pic/particle

@group(2) @binding(0) var<uniform> population: Population;
@group(2) @binding(1) var<storage, read> particles: array<vec4u>;
@group(2) @binding(2) var<storage, read> grid: array<Cell>;

fn field_value(node: vec3i) -> vec4f {
    let particle = particles[node.x];
    let cell = cell_of(particle.x);
    let offset = offset_of(particle.x);
#if ENERGY
    // Half a kick brings u level in time with the fields; the magnetic turn would not change its size.
    let kicks = kicks_within(surroundings_on_grid(cell, offset), offset);
    return vec4f(kinetic_energy(momentum_of(particle) + kicks.electric), 0.0, 0.0, 0.0);
#else
    let x = (f32(cell) - 0.5 * f32(population.cells) + in_cells(offset)) * population.spacing;
    return vec4f(x, momentum_of(particle)[COMPONENT], 0.0, 0.0);
#endif
}
