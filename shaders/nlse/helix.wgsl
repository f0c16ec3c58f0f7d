// ψ on a line as a curve in space, over its peak, or the shadow of that on a wall of the box.

#import nlse/state

// The sum, the least and the most of |ψ|², each in x.
@group(2) @binding(3) var<storage, read> norm_sums: array<vec4f, 3>;

// `kept` picks the parts that are drawn, and `wall` puts the others against a wall.
fn helix_at(node: vec3i, kept: vec2f, wall: vec2f, opacity: f32) -> vec4f {
    let value = psi[node.x] * inverseSqrt(max(norm_sums[2].x, 1e-30));
    let radius = 2.0 * HELIX_RADIUS * equation.middle.x * equation.spacing.x;
    return vec4f(position_of(node).x, radius * (kept * value + HELIX_ROOM * wall), opacity);
}
