// Each node's share of ∫|ψ|² and ∫|ψ|⁴, and with ENERGY of the kinetic and the potential energy.

#import nlse/state

// Summed by parts from the scheme's own Laplacian, so that this is the energy that the scheme conserves.
fn kinetic_energy(node: vec3i, value: vec2f) -> f32 {
    let shares = node_shares(node);
    var energy = 0.0;
    for (var axis = 0; axis < FIELD_AXES; axis++) {
        let around = psi_around(node, axis);
        let ahead = around[2] - value;
        let curvature = select(ahead + (around[1] - value), vec2f(0.0), is_on_edge(node)[axis]);
        // A difference belongs to the cell ahead, which is whole even at an edge.
        energy += equation.stiffness[axis] * (dot(ahead, ahead) + equation.correction * dot(curvature, curvature)) / shares[axis];
    }
    return energy;
}

fn field_value(node: vec3i) -> vec4f {
    let value = psi[node_index(node)];
    let density = dot(value, value);
    var parts = vec4f(density, density * density, 0.0, 0.0);
#if ENERGY
    parts.z = kinetic_energy(node, value);
    parts.w = potential[node_index(node)] * density;
#endif
    return parts * node_share(node);
}
