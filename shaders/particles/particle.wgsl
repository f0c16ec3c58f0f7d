// A particle is one vec4u, so that it moves in one access: its fixed-point x, then the bits of u = γv.
// A second buffer holds y and z, where the grid has them. The importer binds `population`, `particles` and `transverse`.

struct Particle {
    position: vec3u,
    u: vec3f,
}

// 1 on each axis that the grid has.
const USED = vec3i(1, i32(AXES > 1), i32(AXES > 2));
// The lowest bit of a test particle's fate. The others count its reflections.
const ABSORBED = 1u;

fn grid_cells() -> vec3i {
    return population.cells.xyz;
}

fn particle_at(slot: u32) -> Particle {
    let words = particles[slot];
    var position = vec3u(words.x, 0u, 0u);
#if HAS_Y
    position.y = transverse[(AXES - 1) * slot];
#endif
#if HAS_Z
    position.z = transverse[2u * slot + 1u];
#endif
    return Particle(position, bitcast<vec3f>(words.yzw));
}

fn is_present(particle: Particle) -> bool {
#if SPARSE
    return particle.position.x != ABSENT;
#else
    return true;
#endif
}

fn cell_of(position: vec3u) -> vec3i {
    return vec3i(position >> vec3u(population.offset_bits));
}

// The fixed-point distance from the cell's first node.
fn offset_of(position: vec3u) -> vec3i {
    return vec3i(position & vec3u((1u << population.offset_bits) - 1u));
}

fn place_in_cell(position: vec3u) -> vec3f {
    return vec3f(offset_of(position)) * population.cells_per_unit;
}

fn location_of(particle: Particle) -> vec3f {
    let place = vec3f(cell_of(particle.position)) - 0.5 * vec3f(population.cells.xyz) + place_in_cell(particle.position);
    return place * population.spacing.xyz * vec3f(USED);
}
