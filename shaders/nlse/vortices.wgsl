// Finds vortices in a plane. x is 1 if the cell that starts at the node holds one, and y is its sign.

#import nlse/state

// x and y are the sums of |ψ|² and |ψ|⁴ over the nodes.
@group(2) @binding(3) var<storage, read> norm_sums: vec4f;

// Fluid thinner than this share of the typical density is outskirts, where the phase winds at random.
const THINNEST = 0.1;
// Moves zeros off nodes and cell sides, and unwinds the rounding noise along a dark stripe.
const NUDGE = vec2f(1.0e-3, 0.618e-3);

// How the straight path from a to b crosses the positive real axis: 1 upward, −1 downward, or 0.
fn crossing(a: vec2f, b: vec2f) -> i32 {
    let upward = i32(b.y > 0.0) - i32(a.y > 0.0);
    return select(0, upward, (a.x * b.y > a.y * b.x) == (upward > 0));
}

// A core is itself empty, so look round it, two healing lengths out. One look may fall in another core.
fn is_in_fluid(node: vec3i, typical: f32) -> bool {
    let healing = sqrt(medium.stiffness.xy / max(abs(medium.s) * typical, 1e-20));
    let radius = clamp(2.0 * healing, vec2f(2.0), vec2f(16.0));
    var thin = 0;
    for (var n = 0; n < 8; n++) {
        let angle = f32(n) * (TAU / 8.0);
        let value = psi_near(node + vec3i(vec2i(floor(radius * vec2f(cos(angle), sin(angle)) + 0.99)), 0));
        thin += i32(dot(value, value) <= THINNEST * typical);
    }
    return thin <= 1;
}

fn field_value(node: vec3i) -> vec4f {
    let typical = norm_sums.y / max(norm_sums.x, 1e-30);
    let nudge = NUDGE * sqrt(typical);
    let a = psi_near(node) + nudge;
    let b = psi_near(node + vec3i(1, 0, 0)) + nudge;
    let c = psi_near(node + vec3i(1, 1, 0)) + nudge;
    let d = psi_near(node + vec3i(0, 1, 0)) + nudge;
    // Each side is taken in the same direction by both of its cells, so they cannot disagree.
    let winding = crossing(a, b) + crossing(b, c) - crossing(d, c) - crossing(a, d);
    if winding == 0 || !is_in_fluid(node, typical) {
        return vec4f(0.0);
    }
    return vec4f(1.0, f32(winding), 0.0, 0.0);
}
