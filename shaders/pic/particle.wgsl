// A particle is one vec4u, so that it moves in one access: its fixed-point x, then the bits of u = γv.
// On a plane, a second buffer holds y.

#import pic/nodes

struct Particle {
    position: vec2u,
    u: vec3f,
}

fn grid_cells() -> vec2i {
    return population.cells;
}

fn particle_at(slot: u32) -> Particle {
    let words = particles[slot];
#if PLANE
    return Particle(vec2u(words.x, heights[slot]), bitcast<vec3f>(words.yzw));
#else
    return Particle(vec2u(words.x, 0u), bitcast<vec3f>(words.yzw));
#endif
}

fn is_present(particle: Particle) -> bool {
#if SPARSE
    return particle.position.x != ABSENT;
#else
    return true;
#endif
}

fn cell_of(position: vec2u) -> vec2i {
    return vec2i(position >> vec2u(population.offset_bits));
}

// The fixed-point distance from the cell's first node.
fn offset_of(position: vec2u) -> vec2i {
    return vec2i(position & vec2u((1u << population.offset_bits) - 1u));
}

fn in_cells(offset: vec2i) -> vec2f {
    return vec2f(offset) * population.cells_per_unit;
}
