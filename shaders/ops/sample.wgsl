// Samples a field at evenly spaced points on a line.

#import common/lattice

@group(0) @binding(0) var<uniform> sampling: Sampling;
@group(1) @binding(0) var<storage, read_write> results: array<vec4f>;

@compute @workgroup_size(64)
fn sample_line(@builtin(global_invocation_id) id: vec3u) {
    if id.x < sampling.count {
        let offset = sampling.offset.xyz + f32(id.x) * sampling.stride.xyz;
        results[sampling.slot + id.x] = interpolate(sampling.lattice, sampling.node.xyz, offset);
    }
}
