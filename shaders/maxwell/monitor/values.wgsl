// What evaluate.wgsl has made of a monitor's sums.

@group(2) @binding(0) var<storage, read> values: array<vec4f>;

fn field_value(node: vec3i) -> vec4f {
    return values[node.x];
}
