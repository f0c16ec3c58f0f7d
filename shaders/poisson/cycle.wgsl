// The stages of a symmetric V-cycle, with two Chebyshev-weighted Jacobi sweeps on the way down and two on the way up.

#import poisson/transfer

@group(1) @binding(0) var<storage, read> links: array<vec4f>;
@group(1) @binding(1) var<storage, read> inverse: array<f32>;
@group(1) @binding(2) var<storage, read> sources: array<f32>;
@group(1) @binding(3) var<storage, read> given: array<f32>;
@group(1) @binding(4) var<storage, read> correction: array<f32>;
@group(1) @binding(5) var<storage, read_write> result: array<f32>;

// Together they damp the eigenvalues of D⁻¹A from 0.4 to 2.
const WEIGHTS = vec2f(0.566, 1.577);

fn value(node: vec3u) -> f32 {
    let index = index_of(node, level.counts.xyz);
#if FROM_ZERO
    return WEIGHTS.x * inverse[index] * sources[index];
#endif
#if CORRECTED
    return given[index] + select(0.0, correction[index_of(parent_of(node), level.coarse.xyz)], inverse[index] > 0.0);
#endif
#if AS_GIVEN
    return given[index];
#endif
}

fn values_toward(node: vec3u, moved: vec3u) -> vec3f {
    return vec3f(value(vec3u(moved.x, node.yz)), value(vec3u(node.x, moved.y, node.z)), value(vec3u(node.xy, moved.z)));
}

fn residual(node: vec3u) -> f32 {
    let flow = outflow(node, value(node), values_toward(node, after(node)), values_toward(node, before(node)));
    let index = index_of(node, level.counts.xyz);
    return select(0.0, sources[index] - flow, inverse[index] > 0.0);
}

@compute @workgroup_size(GROUP)
fn sweep(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u, @builtin(local_invocation_index) own: u32) {
    let index = own_index(group, groups, own);
    if index < level.counts.w {
        let node = node_at(index, level.counts.xyz);
#if AS_GIVEN
        let weight = WEIGHTS.x;
#else
        let weight = WEIGHTS.y;
#endif
        result[index] = value(node) + weight * inverse[index] * residual(node);
    }
}

@compute @workgroup_size(GROUP)
fn restrict_residual(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u, @builtin(local_invocation_index) own: u32) {
    let index = own_index(group, groups, own);
    if index >= level.coarse.w {
        return;
    }
    var sum = 0.0;
    for (var corner = 0u; corner < 8u; corner++) {
        let child = child_of(node_at(index, level.coarse.xyz), corner);
        if child.w != 0u {
            sum += residual(child.xyz);
        }
    }
    result[index] = sum;
}
