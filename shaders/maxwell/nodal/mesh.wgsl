// What kernels that take one node each have in common.

#import maxwell/nodal/nodes

@group(0) @binding(0) var<uniform> mesh: Mesh;

fn grid_cells() -> vec3i {
    return mesh.cells.xyz;
}

// It may lie past the last node.
fn own_index(id: vec3u, groups: vec3u) -> u32 {
    return id.y * groups.x * CELL_GROUP + id.x;
}
