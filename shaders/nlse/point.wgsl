// A field that is one expression at each node. The program supplies point_value.

#import nlse/state

#if PAINTED
// The values of one of the scene's formulas, or of its walls.
@group(2) @binding(3) var<storage, read> painted: array<vec2f>;
#endif
#if SUMMED
#import nlse/typical
#endif

// The flux of density, as seen in the frame.
fn current(node: vec3i, density: f32) -> vec3f {
    return 2.0 * medium.a * momentum_density(node, FIELD_AXES) - density * frame_velocity(position_of(node));
}

// The momentum density, and then that of the angular momentum about z.
fn momenta(node: vec3i) -> vec4f {
    let momentum = momentum_density(node, FIELD_AXES);
    return vec4f(momentum, wedge(position_of(node).xy, momentum.xy));
}

fn field_value(node: vec3i) -> vec4f {
    let index = node_index(node);
    return point_value(node, index, psi[index], dot(psi[index], psi[index]));
}
