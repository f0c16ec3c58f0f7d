// A plain table of numbers, COLUMNS wide.

@group(2) @binding(0) var<storage, read> pic_table: array<f32>;

fn field_value(node: vec3i) -> vec4f {
    return vec4f(pic_table[node.y * COLUMNS + node.x], 0.0, 0.0, 0.0);
}
