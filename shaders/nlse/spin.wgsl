// What two components make together, read from the side of either. The program picks one as field_value.

#import nlse/state

// The densities of the Pauli matrices σx, σy and σz, and then the whole density.
fn spin_at(node: vec3i) -> vec4f {
    let up = psi[node_index(node)];
    let down = other_psi[node_index(node)];
    return vec4f(2.0 * dot(up, down), 2.0 * wedge(up, down), dot(up, up) - dot(down, down), dot(up, up) + dot(down, down));
}

// Half of the two terms of the energy that they share: without `cross`, and with the coupling.
fn mutual_at(node: vec3i) -> vec4f {
    let index = node_index(node);
    let own = psi[index];
    let other = other_psi[index];
    return 0.5 * node_share(node) * vec4f(dot(own, own) * dot(other, other), coupling_at(index) * dot(own, other), 0.0, 0.0);
}

// The first in orange and the second in blue, so that an even mixture is white.
fn tinted_at(node: vec3i) -> vec4f {
    let spin = spin_at(node);
    let light = 0.5 * ((spin.w + spin.z) * vec3f(1.0, 0.3, 0.03) + (spin.w - spin.z) * vec3f(0.0, 0.42, 0.97));
    return vec4f(spin.w, light);
}
