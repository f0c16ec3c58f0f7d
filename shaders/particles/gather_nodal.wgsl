// Reading the fields is kept apart from arithmetic, so that the result has the same bits whether they came from a
// workgroup's patch or from the grid. The importer binds `grid`.

#import maxwell/nodal/nodes
#if PLANE
#import particles/gather_plane
#else
#import particles/gather_line
#endif

// −1 if the nearest middles are those of the previous cell and this one; 0 for this one and the next.
fn first_middle(offset: vec2i) -> vec2i {
    return (offset >> vec2u(population.offset_bits - 1u)) - 1;
}

fn fields_around(around: Surroundings, position: vec3u) -> Fields {
    let past_node = place_in_cell(position).xy;
    return fields_within(around, past_node, past_node - 0.5 - vec2f(first_middle(offset_of(position).xy)));
}

fn fields_at(position: vec3u) -> Fields {
    return fields_around(surroundings_on_grid(cell_of(position).xy, offset_of(position).xy), position);
}
