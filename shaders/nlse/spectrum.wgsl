// The two passes round the Fourier transform that gives the momentum distribution.

#import nlse/state

@group(1) @binding(0) var<storage, read_write> waves: array<vec2f>;
@group(1) @binding(1) var<storage, read_write> distribution: array<f32>;
@group(1) @binding(2) var<uniform> spectral: Spectral;

// The weights of the nodes at −1, 0, 1 and 2 in the cubic through them.
fn cubic_weights(t: f32) -> vec4f {
    let d = t - vec4f(-1.0, 0.0, 1.0, 2.0);
    return d.yxxx * d.zzyy * d.wwwz / vec4f(-6.0, 2.0, -2.0, 6.0);
}

// ψ at a place given in nodes, and zero beyond the box.
fn sampled(place: vec3f) -> vec2f {
    let node = vec3i(place);
    if any(node >= equation.lattice.counts.xyz) {
        return vec2f();
    }
    let between = fract(place);
    let weights = mat3x4f(cubic_weights(between.x), cubic_weights(between.y), cubic_weights(between.z));
    let reach = vec3i(between > vec3f(0.0));
    var sum = vec2f();
    for (var z = -reach.z; z <= 2 * reach.z; z++) {
        for (var y = -reach.y; y <= 2 * reach.y; y++) {
            for (var x = -reach.x; x <= 2 * reach.x; x++) {
                sum += weights[0][x + 1] * weights[1][y + 1] * weights[2][z + 1] * psi_near(node + vec3i(x, y, z));
            }
        }
    }
    return sum;
}

@compute @workgroup_size(NODE_GROUP)
fn pad(invocation: NodeInvocation, @builtin(num_workgroups) groups: vec3u) {
    let index = own_index(invocation, groups);
    let node = node_of(index, spectral.counts.xyz);
    if node.z < spectral.counts.z {
        waves[index] = sampled(vec3f(node) * spectral.sampling.xyz);
    }
}

// What the cubic leaves of a mode's amplitude, on average over the places between nodes: (1 + θ²/6) sinc⁴(θ/2).
fn interpolation_gain(mode: vec3i) -> f32 {
    let counts = spectral.counts.xyz;
    let turn = min(TAU * vec3f(min(mode, counts - mode)) / (vec3f(counts) * spectral.sampling.xyz), vec3f(0.5 * TAU));
    // By its series, since a GPU's sine is poor near zero.
    let squared = turn * turn;
    let sinc = 1.0 - squared / 24.0 * (1.0 - squared / 80.0 * (1.0 - squared / 168.0));
    let gains = select((1.0 + squared / 6.0) * sinc * sinc * sinc * sinc, vec3f(1.0), spectral.sampling.xyz == vec3f(1.0));
    return gains.x * gains.y * gains.z;
}

// Squares the waves, adds them up along z, and moves k = 0 to the middle.
@compute @workgroup_size(NODE_GROUP)
fn square(invocation: NodeInvocation, @builtin(num_workgroups) groups: vec3u) {
    let counts = spectral.counts.xyz;
    let index = own_index(invocation, groups);
    let node = node_of(index, counts);
    if node.z > 0 {
        return;
    }
    let mode = (node.xy + counts.xy / 2) & (counts.xy - 1);
    var sum = 0.0;
    for (var z = 0; z < counts.z; z++) {
        let wave = spectral.sampling.w * waves[(z * counts.y + mode.y) * counts.x + mode.x] / interpolation_gain(vec3i(mode, z));
        sum += dot(wave, wave);
    }
    distribution[index] = sum;
}
