// Fields on the grid, for probes and pictures.

@group(2) @binding(0) var<uniform> node_counts: vec2i;
#if CHARGE
@group(2) @binding(1) var<storage, read> charges: array<vec4f>;

// The charge density, the miss in Gauss's law, and the squared plasma frequency.
fn value_at(index: i32) -> vec4f {
    return charges[index];
}
#else
@group(2) @binding(1) var<storage, read> grid: array<Cell>;

fn value_at(index: i32) -> vec4f {
    let cell = grid[index];
#if ENERGY
    // Only half of the cell around a wall is inside the box.
    let node = vec2i(vec2u(u32(index) % u32(node_counts.x), u32(index) / u32(node_counts.x)));
    let inside = select(vec2f(1.0), vec2f(0.5), !PERIODIC.xy & ((node == vec2i(0)) | (node == node_counts - 1)));
    let electric = dot(cell.e.xyz * cell.e.xyz, vec3f(inside.y, inside.x, inside.x * inside.y));
    return 0.5 * vec4f(electric, dot(cell.b.xyz * cell.b.xyz, vec3f(inside, 1.0)), 0.0, 0.0);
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
    for (var row = 0; row < node_counts.y; row++) {
        sum += value_at(row * node_counts.x + node.x);
    }
    return sum / f32(node_counts.y);
#else
    return value_at(node.y * node_counts.x + node.x);
#endif
}
