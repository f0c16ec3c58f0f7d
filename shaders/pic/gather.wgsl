// The fields that a particle feels. Reading them is kept apart from arithmetic, so that the result has the same bits
// whether they came from a workgroup's window or from the grid.

#import pic/particle
#if PLANE
#import pic/gather_plane
#else
#import pic/gather_line
#endif

struct Fields {
    e: vec3f,
    b: vec3f,
}

// −1 if the nearest middles are those of the previous cell and this one; 0 for this one and the next.
fn first_middle(offset: vec2i) -> vec2i {
    return (offset >> vec2u(population.offset_bits - 1u)) - 1;
}

// The fields times q dt / 2m.
fn kicks_within(around: Surroundings, offset: vec2i) -> Fields {
    let past_node = in_cells(offset);
    let fields = fields_within(around, past_node, past_node - 0.5 - vec2f(first_middle(offset)));
    return Fields(population.kick * fields.e, population.kick * (fields.b + population.background_b.xyz));
}
