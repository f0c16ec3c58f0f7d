// What bake.wgsl has stored.

@group(2) @binding(0) var<storage, read> baked: array<f32>;

fn field_value(node: vec3i) -> vec4f {
    return vec4f(baked[4 + (node.z * i32(baked[1]) + node.y) * i32(baked[0]) + node.x], 0.0, 0.0, 0.0);
}
