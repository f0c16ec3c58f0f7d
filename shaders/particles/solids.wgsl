// A particle is absorbed once the node nearest to it is solid.

@group(1) @binding(7) var<storage, read> kinds: array<u32>;

// Counted from the cell that the offset starts in.
fn nearest_node(offset: vec3i) -> vec3i {
    return ((offset >> vec3u(population.offset_bits - 1u)) + 1) >> vec3u(1u);
}

fn is_solid(node: vec3i) -> bool {
    return (kinds[index_of(node)] & SOLID) != 0u;
}
