// A species' density, flow and temperature, and the potential.

@group(2) @binding(0) var<uniform> node_counts: vec3i;

fn index_at(node: vec3i) -> i32 {
    return (node.z * node_counts.y + node.y) * node_counts.x + node.x;
}

#if POTENTIAL
@group(2) @binding(1) var<storage, read> solution: array<f32>;
// The first and the last node of the block over which the potential's mean is known, and that mean.
@group(2) @binding(2) var<uniform> reference: mat2x4f;

fn reference_at(node: vec3i) -> vec4f {
    let is_within = all(vec3f(node) >= reference[0].xyz) && all(vec3f(node) <= reference[1].xyz);
    return f32(is_within) * vec4f(solution[index_at(node)], 1.0, 0.0, 0.0);
}

#if !REFERENCE
@group(2) @binding(3) var<storage, read> reference_sums: array<vec4f>;

fn potential_at(node: vec3i) -> vec4f {
    return vec4f(solution[index_at(node)] - reference_sums[0].x / reference_sums[0].y + reference[0].w, vec3f());
}
#endif
#else
@group(2) @binding(1) var<storage, read> means: array<mat2x4f>;
// The weights that pick a component of the flow, the density, and the temperature; and the least density that counts.
@group(2) @binding(2) var<uniform> picked: mat2x4f;

fn flow_at(node: vec3i) -> vec3f {
    let sums = means[index_at(node)][0];
    return sums.xyz / max(sums.w, picked[1].y);
}

fn moment_at(node: vec3i) -> vec4f {
    let sums = means[index_at(node)];
    let pressure = max(sums[1].w - dot(sums[1].xyz, flow_at(node)), 0.0) / 3.0;
    return vec4f(dot(picked[0], vec4f(flow_at(node), sums[0].w)) + picked[1].x * pressure / max(sums[0].w, picked[1].y), vec3f());
}
#endif
