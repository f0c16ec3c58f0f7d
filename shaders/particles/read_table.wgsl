// A plain table of numbers, COLUMNS wide.

@group(2) @binding(0) var<storage, read> table: array<f32>;

fn field_value(node: vec3i) -> vec4f {
    var value = table[node.y * COLUMNS + node.x];
#if LOGARITHM
    value = log(1.0 + value) / log(10.0);
#endif
    return vec4f(value, 0.0, 0.0, 0.0);
}
