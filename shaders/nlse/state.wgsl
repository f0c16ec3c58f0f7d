// The buffers that every field of a condensate reads.

#import common/math

@group(2) @binding(0) var<uniform> medium: Medium;
@group(2) @binding(1) var<storage, read> psi: array<vec2f>;
@group(2) @binding(2) var<storage, read> potential: array<f32>;

fn node_index(node: vec3i) -> i32 {
    return (node.z * medium.lattice.counts.y + node.y) * medium.lattice.counts.x + node.x;
}

// ψ at a node that may lie outside the box: wrapped round a periodic axis, and held at the edge of any other.
fn psi_near(node: vec3i) -> vec2f {
    let counts = medium.lattice.counts.xyz;
    var inside = clamp(node, vec3i(0), counts - 1);
    if any(inside != node) {
        let wrapped = vec3i(wrap(node.x, counts.x), wrap(node.y, counts.y), wrap(node.z, counts.z));
        inside = select(inside, wrapped, medium.lattice.periodic.xyz != vec3i(0));
    }
    return psi[node_index(inside)];
}

fn is_on_edge(node: vec3i) -> vec3<bool> {
    return (medium.lattice.periodic.xyz == vec3i(0)) & ((node == vec3i(0)) | (node == medium.lattice.counts.xyz - 1));
}

// The trapezoid rule's weight along each axis.
fn node_shares(node: vec3i) -> vec3f {
    return select(vec3f(1.0), vec3f(0.5), is_on_edge(node));
}
