// The momentum distribution that spectrum.wgsl leaves. With MOMENTS it is weighted by 1, k and k² along x.

#import nlse/nodes

@group(2) @binding(2) var<uniform> spectral: Spectral;
@group(2) @binding(1) var<storage, read> distribution: array<f32>;

fn field_value(node: vec3i) -> vec4f {
    let value = distribution[node.y * spectral.counts.x + node.x];
#if MOMENTS
    let k = f32(node.x - spectral.counts.x / 2) * TAU / (f32(spectral.counts.x) * spectral.sampling.x * equation.spacing.x);
    return value * vec4f(1.0, k, k * k, 0.0);
#else
    return vec4f(value, vec3f());
#endif
}
