// Fields on the grid, for probes and pictures.

@group(2) @binding(0) var<uniform> pic_nodes: vec2i;
#if CHARGE
@group(2) @binding(1) var<storage, read> pic_charges: array<vec2f>;

// The charge density, then the miss in Gauss's law.
fn value_at(index: i32) -> vec4f {
    return vec4f(pic_charges[index], 0.0, 0.0);
}
#else
@group(2) @binding(1) var<storage, read> pic_grid: array<Cell>;

fn value_at(index: i32) -> vec4f {
    let cell = pic_grid[index];
#if ENERGY
    return 0.5 * vec4f(dot(cell.e.xyz, cell.e.xyz), dot(cell.b.xyz, cell.b.xyz), 0.0, 0.0);
#else
    let vector = array(cell.e, cell.b, cell.j)[VECTOR];
#if IN_PLANE
    return vec4f(vector.xy, 0.0, 0.0);
#else
    return vec4f(vector[COMPONENT], 0.0, 0.0, 0.0);
#endif
#endif
}
#endif

fn field_value(node: vec3i) -> vec4f {
#if MEAN_OVER_Y
    var sum = vec4f(0.0);
    for (var row = 0; row < pic_nodes.y; row++) {
        sum += value_at(row * pic_nodes.x + node.x);
    }
    return sum / f32(pic_nodes.y);
#else
    return value_at(node.y * pic_nodes.x + node.x);
#endif
}
