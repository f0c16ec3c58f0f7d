// The buffers that every field of a condensate reads.

#import nlse/gauge

@group(2) @binding(1) var<storage, read> psi: array<vec2f>;
// With two components, the coupling follows the last node's value.
@group(2) @binding(2) var<storage, read> potential: array<f32>;

#if SPINOR
@group(2) @binding(6) var<storage, read> other_psi: array<vec2f>;

// Turns the functions below to the other component.
var<private> reads_other: bool;

fn coupling_at(index: i32) -> f32 {
    return potential[node_count() + index];
}
#endif

fn psi_at(index: i32) -> vec2f {
#if SPINOR
    if reads_other {
        return other_psi[index];
    }
#endif
    return psi[index];
}

// That of all components together.
fn total_density(index: i32) -> f32 {
#if SPINOR
    return dot(psi[index], psi[index]) + dot(other_psi[index], other_psi[index]);
#else
    return dot(psi[index], psi[index]);
#endif
}

// ψ at a node that may lie outside the box.
fn psi_near(node: vec3i) -> vec2f {
    return psi_at(node_index(vec3i(brought_in(node.x, 0), brought_in(node.y, 1), brought_in(node.z, 2))));
}

// The neighbours at −2, −1, 1 and 2 along an axis.
fn psi_around(node: vec3i, axis: i32) -> mat4x2f {
    let ahead = unit_step(axis);
    let around = mat4x2f(psi_near(node - 2 * ahead), psi_near(node - ahead), psi_near(node + ahead), psi_near(node + 2 * ahead));
    return transported(around, node, axis);
}

// The density of kinetic momentum, Im(conj(ψ) (∇ − iA) ψ).
fn momentum_density(node: vec3i, axes: i32) -> vec3f {
    let value = psi_at(node_index(node));
    var momentum = vec3f();
    for (var axis = 0; axis < axes; axis++) {
        momentum += vec3f(unit_step(axis)) * wedge(value, first_difference(psi_around(node, axis)));
    }
    // On an edge the difference spans one cell, not two.
    return momentum / (equation.spacing.xyz * node_shares(node));
}
