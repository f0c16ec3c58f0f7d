// The two passes round the Fourier transform that gives the momentum distribution.

#import nlse/state

@group(0) @binding(0) var<uniform> spectral: Spectral;
@group(1) @binding(0) var<storage, read_write> waves: array<vec2f>;
@group(1) @binding(1) var<storage, read_write> distribution: array<f32>;

// Copies ψ, with zeros beyond the box.
@compute @workgroup_size(NODE_GROUP)
fn pad(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) invocation: u32,
) {
    let index = own_index(group, groups, invocation);
    let node = node_of(index, spectral.counts.xyz);
    if node.z < spectral.counts.z {
        waves[index] = select(vec2f(), psi_near(node), all(node < medium.lattice.counts.xyz));
    }
}

// Squares the waves, adds them up along z, and moves k = 0 to the middle.
@compute @workgroup_size(NODE_GROUP)
fn square(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) invocation: u32,
) {
    let counts = spectral.counts.xyz;
    let index = own_index(group, groups, invocation);
    let node = node_of(index, counts);
    if node.z > 0 {
        return;
    }
    let mode = (node.xy + counts.xy / 2) & (counts.xy - 1);
    var sum = 0.0;
    for (var z = 0; z < counts.z; z++) {
        let wave = spectral.scale.x * waves[(z * counts.y + mode.y) * counts.x + mode.x];
        sum += dot(wave, wave);
    }
    distribution[index] = sum;
}
