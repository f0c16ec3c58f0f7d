// The momentum distribution that spectrum.wgsl leaves.

@group(2) @binding(0) var<uniform> spectral: Spectral;
@group(2) @binding(1) var<storage, read> distribution: array<f32>;

fn field_value(node: vec3i) -> vec4f {
    return vec4f(distribution[node.y * spectral.counts.x + node.x], vec3f());
}
