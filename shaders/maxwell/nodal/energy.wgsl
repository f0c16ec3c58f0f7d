// The energy that the leapfrog conserves exactly: (E² + B⁻·B⁺)/2, with B half a step before and after E.
// The importer supplies `mesh` and `grid`.

#import maxwell/nodal/curl

// The energy density of the components that sit on a node's own x, and of those half a cell on.
fn conserved_energy(node: vec3i) -> vec2f {
    let cell = grid[index_of(node)];
    let half_step = 0.5 * curl(differences_of_e(node));
    let on_nodes = vec3f(1.0, node_shares(node).yz);
    let in_middles = vec3f(1.0, middle_shares(node).yz);
    let electric = 0.5 * cell.e.xyz * cell.e.xyz * in_middles * on_nodes.yzx * on_nodes.zxy;
    let magnetic = 0.5 * (cell.b.xyz * cell.b.xyz - half_step * half_step) * on_nodes * in_middles.yzx * in_middles.zxy;
    return vec2f(electric.y + electric.z + magnetic.x, electric.x + magnetic.y + magnetic.z);
}

// Of all that belongs to a node and lies inside the box.
fn energy_around(node: vec3i) -> f32 {
    return dot(conserved_energy(node), vec2f(node_shares(node).x, middle_shares(node).x));
}
