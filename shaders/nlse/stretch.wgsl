// The default absorbing layer, a super-grid layer. Its cells stand for ever longer distances, so a wave of any length
// comes to span only a few of them, and a fourth difference damps it there. With cell lengths s and Lψ = δ(δψ/s),
// h²∇²ψ = (L − L (s/12) L) ψ/s and the loss goes as L (s depth) Lψ/s. Both are symmetric, so no state can grow.
// Each function serves four places at once, which are given in nodes along one axis.

// Found together with the profile of `layer.rs`.
const DISSIPATION = 1.4;

// From 0 at the layer's face to 1 at the wall, beyond which it is mirrored. A `margin` brings the face forward.
fn layer_depth(medium: Equation, places: vec4f, axis: i32, margin: f32) -> vec4f {
    let sides = medium.stretched[axis];
    let last = f32(medium.lattice.counts[axis] - 1);
    let per_cell = medium.spacing[axis] / medium.layer_thickness;
    let low = f32(sides & 1u) - abs(places) * per_cell;
    let high = f32(sides >> 1u) - abs(places - last) * per_cell;
    return max(max(low, high) + margin * per_cell * f32(sides != 0u), vec4f());
}

// Whether the stencil of any of them reaches a layer.
fn is_stretched(medium: Equation, nodes: vec4f, axis: i32) -> bool {
    return any(layer_depth(medium, nodes, axis, 1.5) > vec4f());
}

// In ordinary cells.
fn cell_length(medium: Equation, places: vec4f, axis: i32) -> vec4f {
    let depth = max(layer_depth(medium, places, axis, 0.0), vec4f(1e-9));
    return exp(medium.stretch_exponent[axis] * pow(depth, vec4f(medium.stretch_power[axis])));
}

struct Stretch {
    // 1/s on the four links between the five nodes of the stencil.
    links: mat4x4f,
    // s and the depth at the middle three. On an edge s counts as 0, so that nothing beyond the edge matters.
    lengths: mat3x4f,
    depths: mat3x4f,
    correction: f32,
}

fn stretch_at(medium: Equation, nodes: vec4f, axis: i32) -> Stretch {
    var stretch = Stretch(mat4x4f(), mat3x4f(), mat3x4f(), medium.correction);
    let last = f32(medium.lattice.counts[axis] - 1);
    for (var n = 0; n < 4; n++) {
        stretch.links[n] = 1.0 / cell_length(medium, nodes + f32(n) - 1.5, axis);
    }
    for (var n = 0; n < 3; n++) {
        let places = nodes + f32(n - 1);
        let is_edge = ((places == vec4f()) | (places == vec4f(last))) & vec4<bool>(n != 1);
        stretch.lengths[n] = select(cell_length(medium, places, axis), vec4f(), is_edge);
        stretch.depths[n] = layer_depth(medium, places, axis, 0.0);
    }
    return stretch;
}

fn flux_difference(stretch: Stretch, values: mat3x4f) -> vec4f {
    return stretch.links[2] * (values[2] - values[1]) - stretch.links[1] * (values[1] - values[0]);
}

// h² times the second derivative, and the loss in the same unit. `around` holds the values at −2, −1, 1 and 2.
fn stretched_difference(stretch: Stretch, value: vec4f, around: mat4x4f) -> mat2x4f {
    let fluxes = mat4x4f(
        stretch.links[0] * (around[1] - around[0]),
        stretch.links[1] * (value - around[1]),
        stretch.links[2] * (around[2] - value),
        stretch.links[3] * (around[3] - around[2]),
    );
    let bends = mat3x4f(
        stretch.lengths[0] * (fluxes[1] - fluxes[0]),
        stretch.lengths[1] * (fluxes[2] - fluxes[1]),
        stretch.lengths[2] * (fluxes[3] - fluxes[2]),
    );
    let damped = mat3x4f(stretch.depths[0] * bends[0], stretch.depths[1] * bends[1], stretch.depths[2] * bends[2]);
    let second = fluxes[2] - fluxes[1] - stretch.correction * flux_difference(stretch, bends);
    return mat2x4f(second / stretch.lengths[1], DISSIPATION * flux_difference(stretch, damped) / stretch.lengths[1]);
}
