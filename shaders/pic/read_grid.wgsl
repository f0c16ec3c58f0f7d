// Fields on the grid, for probes and pictures.

@group(2) @binding(0) var<uniform> node_counts: vec3i;
#if CHARGE
@group(2) @binding(1) var<storage, read> charges: array<vec4f>;

// The charge density, the miss in Gauss's law, and the squared plasma frequency.
fn stored_at(index: i32, node: vec3i) -> vec4f {
    return charges[index];
}
#else
@group(2) @binding(1) var<storage, read> grid: array<Cell>;
#if WHOLE
@group(2) @binding(2) var<uniform> mesh: Mesh;
#endif
#if METAL
@group(2) @binding(6) var<storage, read> kinds: array<u32>;
#endif
#if EXTERNAL
#import particles/external
#endif

fn stored_at(index: i32, node: vec3i) -> vec4f {
    var cell = grid[index];
#if ENERGY
    // Only half of the cell around a wall is inside the box.
    let inside = select(vec3f(1.0), vec3f(0.5), !PERIODIC & ((node == vec3i(0)) | (node == node_counts - 1)));
    return 0.5 * vec4f(dot(cell.e.xyz * cell.e.xyz, inside.yzx * inside.zxy), dot(cell.b.xyz * cell.b.xyz, inside), 0.0, 0.0);
#else
#if WHOLE
    // What particles feel, as a vector. Half a cell is nothing to it, but nothing sits past a wall.
    let inside = min(node, mesh.cells.xyz - 1);
    let used = vec3f(vec3i(0, 1, 2) < vec3i(AXES));
    cell = grid[(inside.z * node_counts.y + inside.y) * node_counts.x + inside.x];
    var vectors = mat3x3f(cell.e.xyz, cell.b.xyz + mesh.background_b.xyz, cell.j.xyz);
#if EXTERNAL
    let applied = finite_external_at((vec3f(node) - 0.5 * vec3f(mesh.cells.xyz)) * mesh.spacing.xyz * used);
    vectors += mat3x3f(applied[0], applied[1], vec3f());
#endif
    // No electric field is shown in metal, whatever a formula says.
    var in_metal = 0.0;
#if METAL
    in_metal = f32((kinds[index] & METAL) != 0u);
#endif
#if STRENGTH
    return vec4f((1.0 - in_metal) * length(vectors[VECTOR]), vec3f());
#else
    return vec4f(vectors[VECTOR] * used, in_metal);
#endif
#else
    return vec4f(array(cell.e, cell.b, cell.j)[VECTOR][COMPONENT], 0.0, 0.0, 0.0);
#endif
#endif
}
#endif

fn field_value(node: vec3i) -> vec4f {
#if MEAN_ACROSS
    var sum = vec4f(0.0);
    let rows = node_counts.y * node_counts.z;
    for (var row = 0; row < rows; row++) {
        sum += stored_at(row * node_counts.x + node.x, node);
    }
    return sum / f32(rows);
#else
    return stored_at((node.z * node_counts.y + node.y) * node_counts.x + node.x, node);
#endif
}
