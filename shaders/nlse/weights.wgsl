// The weights that Born's rule gives to places, and to the two ways of a spin. The program picks one as field_value.

#import nlse/state

@group(2) @binding(3) var<uniform> geometry: Geometry;
@group(2) @binding(4) var<uniform> other_equation: Equation;

fn position_weight(node: vec3i) -> vec4f {
    return vec4f(node_share(node) * total_density(node_index(node)));
}

// The probability current of all components.
fn whole_current(node: vec3i) -> vec3f {
    var current = 2.0 * equation.a * momentum_density(node, FIELD_AXES);
#if SPINOR
    reads_other = true;
    current += 2.0 * other_equation.a * momentum_density(node, FIELD_AXES);
    reads_other = false;
#endif
    return current - total_density(node_index(node)) * frame_velocity(position_of(node));
}

// What passes through one sample of a screen, either way.
fn flux_weight(sample: vec3i) -> vec4f {
    let place = geometry.first.xyz + f32(sample.x) * geometry.strides[0].xyz + f32(sample.z) * geometry.strides[1].xyz;
    let between = fract(place);
    var flux = 0.0;
    for (var corner = 0u; corner < (1u << u32(equation.axes)); corner++) {
        let side = (vec3u(corner) >> vec3u(0u, 1u, 2u)) & vec3u(1u);
        let shares = select(1.0 - between, between, side != vec3u(0u));
        let node = vec3i(floor(place)) + vec3i(side);
        let inside = vec3i(brought_in(node.x, 0), brought_in(node.y, 1), brought_in(node.z, 2));
        flux += shares.x * shares.y * shares.z * dot(whole_current(inside), geometry.normal.xyz);
    }
    return vec4f(abs(flux));
}

#if SUMMED
// The sums of the Pauli matrices' densities, and of the density.
@group(2) @binding(7) var<storage, read> spin_sums: vec4f;

// Against the axis, and along it.
fn spin_weight(node: vec3i) -> vec4f {
    let weight = spin_sums.w + f32(2 * node.x - 1) * dot(spin_sums.xyz, geometry.normal.xyz);
    return vec4f(select(weight, 0.0, weight < 1e-6 * spin_sums.w));
}
#endif
