// The fields that are one expression at each node. The program picks one as field_value.

#import nlse/state

fn scalar(value: f32) -> vec4f {
    return vec4f(value, vec3f());
}

fn density_at(node: vec3i) -> f32 {
    return dot(psi[node_index(node)], psi[node_index(node)]);
}

fn potential_at(node: vec3i) -> f32 {
    return potential[node_index(node)];
}

fn wave_at(node: vec3i) -> vec4f {
    return vec4f(psi[node_index(node)], density_at(node), 0.0);
}

// The probability current, as seen in the frame: 2a Im(conj(ψ) (∇ − iA) ψ) − u |ψ|².
fn current_at(node: vec3i) -> vec4f {
    return vec4f(2.0 * equation.a * momentum_density(node, FIELD_AXES) - density_at(node) * frame_velocity(position_of(node)), 0.0);
}

fn outline_at(node: vec3i) -> vec4f {
    return vec4f(vec2f(saturate(0.5 * potential_at(node) / equation.outline)), vec2f());
}

// The node's share of ∫ position |ψ|², and then of the norm.
fn moments_at(node: vec3i) -> vec4f {
    return node_share(node) * density_at(node) * vec4f(position_of(node), 1.0);
}

// Its share of the momentum, and then of the angular momentum about z.
fn momenta_at(node: vec3i) -> vec4f {
    let momentum = momentum_density(node, FIELD_AXES);
    return node_share(node) * vec4f(momentum, wedge(position_of(node).xy, momentum.xy));
}

// Its share of ∫ x²|ψ|² on each axis.
fn squares_at(node: vec3i) -> vec4f {
    return node_share(node) * density_at(node) * vec4f(position_of(node) * position_of(node), 0.0);
}

// Its share of ∫|pψ|² on each axis, with the same difference for p as the momentum has.
fn momentum_squares_at(node: vec3i) -> vec4f {
    var squares = vec3f();
    for (var axis = 0; axis < FIELD_AXES; axis++) {
        let difference = first_difference(psi_around(node, axis));
        squares += vec3f(unit_step(axis)) * dot(difference, difference);
    }
    let spans = equation.spacing.xyz * node_shares(node);
    return node_share(node) * vec4f(squares / (spans * spans), 0.0);
}

// Its share of the norm, and of the first two moments of x.
fn spread_at(node: vec3i) -> vec4f {
    let x = position_of(node).x;
    return node_share(node) * density_at(node) * vec4f(1.0, x, x * x, 0.0);
}

// The potential along x, through the middle of the box.
fn section_at(node: vec3i) -> vec4f {
    return scalar(potential_at(vec3i(node.x, vec2i(equation.middle.yz + 0.25))));
}

#if SUMMED
#import nlse/typical

// What the density falls short of the typical one by. Vortices show in it where the fluid itself would hide them.
fn hollow_at(node: vec3i) -> vec4f {
    return scalar(max(typical_density() - density_at(node), 0.0));
}
#endif

#if WALLS
// Their mean height, and the share of the cell that they fill.
@group(2) @binding(3) var<storage, read> walls: array<vec2f>;
@group(2) @binding(4) var<storage, read> fault: f32;

fn wall_at(node: vec3i) -> vec4f {
    return max(walls[node_index(node)].y, 0.0) * vec4f(1.0, 0.0, 1.0, 0.0);
}

// Of these the audit takes the largest.
fn peaks_at(node: vec3i) -> vec4f {
#if SPINOR
    let mixing = 0.5 * abs(coupling_at(node_index(node)));
#else
    let mixing = 0.0;
#endif
    return vec4f(density_at(node), abs(potential_at(node)) + mixing, fault, 0.0);
}
#endif

#if PAINTED
// The exact solution, or a region's weights.
@group(2) @binding(3) var<storage, read> painted: array<vec2f>;

fn error_at(node: vec3i) -> vec4f {
    return scalar(distance(psi[node_index(node)], painted[node_index(node)]));
}

fn exact_density_at(node: vec3i) -> vec4f {
    return scalar(dot(painted[node_index(node)], painted[node_index(node)]));
}

fn in_region_at(node: vec3i) -> vec4f {
    return node_share(node) * vec4f(density_at(node) * painted[node_index(node)].x);
}
#endif
