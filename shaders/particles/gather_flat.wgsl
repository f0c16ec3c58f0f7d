// What linear interpolation on a line and on a plane share.

#import particles/flat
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

#if PUSH
fn fields_from(site: Site, position: vec3u) -> Fields {
    let offset = offset_of(position).xy;
    var around: Surroundings;
    if site.in_patch {
        around = surroundings_in_patch(site.slot, offset);
    } else {
        around = surroundings_on_grid(site.cell.xy, offset);
    }
    return fields_around(around, position);
}

fn fill_patch(slot: i32, node: vec3i) {
    fill_flat_patch(slot, node.xy);
}
#endif
