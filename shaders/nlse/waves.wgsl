// The squares of the waves that spectrum.wgsl transforms, of both components, with k = 0 in the middle of every axis.

@group(2) @binding(0) var<uniform> spectral: Spectral;
@group(2) @binding(1) var<storage, read> waves: array<vec2f>;
// A lone component is its own other.
@group(2) @binding(2) var<storage, read> other_waves: array<vec2f>;

fn field_value(node: vec3i) -> vec4f {
    let counts = spectral.counts.xyz;
    let mode = (node + counts / 2) & (counts - 1);
    let index = (mode.z * counts.y + mode.y) * counts.x + mode.x;
    let both = spectral.sampling.w * vec4f(waves[index], other_waves[index]);
    return vec4f(dot(both, both));
}
