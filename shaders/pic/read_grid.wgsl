// Fields on the grid, for probes and pictures.

#if CHARGE
@group(2) @binding(0) var<storage, read> pic_charges: array<vec2f>;

// The charge density, then the miss in Gauss's law.
fn field_value(node: vec3i) -> vec4f {
    return vec4f(pic_charges[node.x], 0.0, 0.0);
}
#else
@group(2) @binding(0) var<storage, read> pic_grid: array<Cell>;

fn field_value(node: vec3i) -> vec4f {
    let cell = pic_grid[node.x];
#if ENERGY
    return 0.5 * vec4f(dot(cell.e, cell.e), dot(cell.b, cell.b), 0.0, 0.0);
#else
    return vec4f(array(cell.e, cell.b, cell.j)[VECTOR][COMPONENT], 0.0, 0.0, 0.0);
#endif
}
#endif
