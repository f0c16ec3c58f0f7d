// How the objects look.

@group(2) @binding(0) var<uniform> node_counts: vec3i;
#if LINE
@group(2) @binding(1) var<storage, read> kinds: array<u32>;

fn field_value(node: vec3i) -> vec4f {
    let ends = (vec2i(node.x, node.x + POINTS_A_CELL - 1) / POINTS_A_CELL) % node_counts.x;
    return vec4f(f32((kinds[ends.x] & kinds[ends.y] & SOLID) != 0u), vec3f());
}
#else
@group(2) @binding(1) var<storage, read> media: array<array<vec4f, MEDIUM_ROWS>>;

fn field_value(node: vec3i) -> vec4f {
    return media[(node.z * node_counts.y + node.y) * node_counts.x + node.x][APPEARANCE];
}
#endif
