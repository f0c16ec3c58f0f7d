// What the audit reads of the fields.

#import maxwell/nodal/energy

@group(2) @binding(0) var<uniform> mesh: Mesh;
@group(2) @binding(1) var<storage, read> grid: array<Cell>;
@group(2) @binding(2) var<storage, read> flows: array<vec2f>;

fn grid_cells() -> vec3i {
    return mesh.cells.xyz;
}

// All the energy of a magnetic ripple two cells long, a quarter of one four long, and next to none of a smooth one.
fn ripple_energy(node: vec3i, along: vec3i) -> f32 {
    if any(on_wall(node - along) | on_wall(node) | on_wall(node + along)) {
        return 0.0;
    }
    let sides = grid[index_of(node - along)].b.xyz + grid[index_of(node + along)].b.xyz;
    let ripple = 0.5 * grid[index_of(node)].b.xyz - 0.25 * sides;
    return 0.5 * dot(ripple, ripple);
}

fn field_value(node: vec3i) -> vec4f {
    let cell = grid[index_of(node)];
#if ENERGY
    let ripples = ripple_energy(node, NEXT_X) + ripple_energy(node, NEXT_Y) + ripple_energy(node, NEXT_Z);
    return vec4f(energy_around(node), 0.5 * dot(cell.e.xyz, cell.e.xyz), 0.5 * dot(cell.b.xyz, cell.b.xyz), ripples);
#else
    let flow = flows[index_of(node)].x;
    return vec4f(length(cell.e.xyz), length(cell.b.xyz + mesh.background_b.xyz), flow, abs(flow));
#endif
}
