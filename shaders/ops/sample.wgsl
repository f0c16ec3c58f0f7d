// Samples a field at evenly spaced points along one or more rows.

#import common/lattice

@group(0) @binding(0) var<uniform> sampling: Sampling;
@group(1) @binding(0) var<storage, read_write> results: array<vec4f>;

@compute @workgroup_size(64)
fn sample_rows(@builtin(global_invocation_id) id: vec3u) {
    if id.x < sampling.counts.x {
        let offset = sampling.offset + f32(id.x) * sampling.strides[0] + f32(id.y) * sampling.strides[1];
        results[sampling.slot + id.y * sampling.row_slots + id.x] = interpolate(sampling.lattice, sampling.node.xyz, offset.xyz);
    }
}
