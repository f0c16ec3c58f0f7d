// Linear interpolation on a line.

// Ey and Ez on the two nodes, and B and Ex in the two middles, on either side of a particle.
struct Surroundings {
    left_node: vec2f,
    right_node: vec2f,
    left_middle: vec4f,
    right_middle: vec4f,
}

fn node_fields(node: vec2i) -> vec2f {
    return grid[flat_index(node)].e.yz;
}

fn middle_fields(node: vec2i) -> vec4f {
    let cell = grid[flat_index(flat_middle(node))];
    return vec4f(cell.b.xyz, cell.e.x);
}

fn surroundings_on_grid(cell: vec2i, offset: vec2i) -> Surroundings {
    let middle = cell + first_middle(offset);
    return Surroundings(
        node_fields(cell),
        node_fields(cell + RIGHT),
        middle_fields(middle),
        middle_fields(middle + RIGHT),
    );
}

fn fields_within(around: Surroundings, past_node: vec2f, past_middle: vec2f) -> Fields {
    let node = around.left_node + past_node.x * (around.right_node - around.left_node);
    let middle = around.left_middle + past_middle.x * (around.right_middle - around.left_middle);
    return Fields(vec3f(middle.w, node), middle.xyz);
}

#if PUSH
var<workgroup> patch_nodes: array<vec2f, SLOTS>;
var<workgroup> patch_middles: array<vec4f, SLOTS>;

fn fill_flat_patch(slot: i32, node: vec2i) {
    patch_nodes[slot] = node_fields(node);
    patch_middles[slot] = middle_fields(node);
}

fn surroundings_in_patch(slot: i32, offset: vec2i) -> Surroundings {
    let middle = slot + first_middle(offset).x;
    return Surroundings(patch_nodes[slot], patch_nodes[slot + 1], patch_middles[middle], patch_middles[middle + 1]);
}
#endif
