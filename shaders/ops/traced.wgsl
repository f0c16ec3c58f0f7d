// The lines that streamlines.wgsl has traced.

@group(2) @binding(0) var<storage, read> traced: array<vec4f>;

fn field_value(node: vec3i) -> vec4f {
    return traced[node.y * LINE_POINTS + node.x];
}
