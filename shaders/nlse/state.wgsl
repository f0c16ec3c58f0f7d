// The buffers that every field of a condensate reads.

#import nlse/complex
#import nlse/nodes

@group(2) @binding(1) var<storage, read> psi: array<vec2f>;
@group(2) @binding(2) var<storage, read> potential: array<f32>;

// ψ at a node that may lie outside the box.
fn psi_near(node: vec3i) -> vec2f {
    return psi[node_index(vec3i(brought_in(node.x, 0), brought_in(node.y, 1), brought_in(node.z, 2)))];
}

// The first derivative times the spacing, to the scheme's order, from the neighbours at −2, −1, 1 and 2.
fn first_difference(around: mat4x2f) -> vec2f {
    let near = around[2] - around[1];
    return 0.5 * near + equation.correction * (2.0 * near - (around[3] - around[0]));
}

// The density of momentum, Im(conj(ψ) ∇ψ).
fn momentum_density(node: vec3i, axes: i32) -> vec3f {
    let value = psi[node_index(node)];
    var momentum = vec3f();
    for (var axis = 0; axis < axes; axis++) {
        let ahead = unit_step(axis);
        let around = mat4x2f(
            psi_near(node - 2 * ahead),
            psi_near(node - ahead),
            psi_near(node + ahead),
            psi_near(node + 2 * ahead),
        );
        momentum += vec3f(ahead) * wedge(value, first_difference(around));
    }
    // On an edge the difference spans one cell, not two.
    return momentum / (equation.spacing.xyz * node_shares(node));
}
