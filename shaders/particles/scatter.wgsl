// Elastic collisions with a gas of heavy atoms at rest, after which a particle heads any way at its old speed.

#import common/dispatch
#import common/math
#import common/random

@group(0) @binding(0) var<uniform> scattering: Scattering;
@group(1) @binding(0) var<storage, read_write> particles: array<vec4u>;
@group(1) @binding(1) var<storage, read> ids: array<u32>;

@compute @workgroup_size(PARTICLE_GROUP)
fn scatter(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) invocation: u32,
) {
    let slot = flat_group(group, groups) * PARTICLE_GROUP + invocation;
    if slot >= scattering.count {
        return;
    }
    let id = ids[slot];
    if hashed(hashed(id) + scattering.seed) < scattering.threshold {
        let cosine = 2.0 * uniform_random(scattering.seed, id, 1u) - 1.0;
        let azimuth = TAU * (uniform_random(scattering.seed, id, 2u) - 0.5);
        let heading = normalize(vec3f(sqrt(1.0 - cosine * cosine) * vec2f(cos(azimuth), sin(azimuth)), cosine));
        let words = particles[slot];
        particles[slot] = vec4u(words.x, bitcast<vec3u>(length(bitcast<vec3f>(words.yzw)) * heading));
    }
}
