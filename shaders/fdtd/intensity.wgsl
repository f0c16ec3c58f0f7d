// The time-averaged |E|² that average.wgsl keeps.

#import maxwell/tiled/storage

@group(2) @binding(0) var<uniform> mesh: Mesh;
@group(2) @binding(1) var<storage, read> filters: array<vec2f>;

fn field_value(node: vec3i) -> vec4f {
    let counts = node_counts();
    return vec4f(filters[(node.z * counts.y + node.y) * counts.x + node.x].y, 0.0, 0.0, 0.0);
}
