// The energy that the leapfrog conserves exactly: (E² + B⁻·B⁺)/2, with B half a step before and after E.
// The importer supplies `mesh` and `grid`.

#import maxwell/nodal/curl

// The energy density of the components that sit on a node's own x, and of those half a cell on.
fn conserved_energy(node: vec2i) -> vec2f {
    let cell = grid[index_of(node)];
    let e = cell.e.xyz;
    let half_step = 0.5 * curl(grid[index_of(node + RIGHT)].e.xyz - e, grid[index_of(node + ABOVE)].e.xyz - e);
    let row = vec2i(1, node.y);
    let shares = vec2f(node_shares(row).y, middle_shares(row).y);
    let electric = 0.5 * e * e * shares.xyx;
    let magnetic = 0.5 * (cell.b.xyz * cell.b.xyz - half_step * half_step) * shares.yxy;
    return vec2f(electric.y + electric.z + magnetic.x, electric.x + magnetic.y + magnetic.z);
}

// Of all that belongs to a node and lies inside the box.
fn energy_around(node: vec2i) -> f32 {
    return dot(conserved_energy(node), vec2f(node_shares(node).x, middle_shares(node).x));
}
