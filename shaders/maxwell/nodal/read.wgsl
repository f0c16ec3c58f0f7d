// The fields one value at a time, as `maxwell/tiled/read.wgsl` gives them, but with H at the time of E.

#import maxwell/nodal/nodes

@group(2) @binding(0) var<uniform> mesh: Mesh;
@group(2) @binding(1) var<storage, read> grid: array<Cell>;
#if OBJECTS
@group(2) @binding(2) var<storage, read> media: array<array<vec4f, MEDIUM_ROWS>>;
#endif

fn grid_cells() -> vec3i {
    return mesh.cells.xyz;
}

fn unit(axis: i32) -> vec3i {
    return next_along(axis);
}

fn electric(axis: i32, node: vec3i) -> f32 {
    return grid[index_of(select(node, middle_of(node), unit(axis) > vec3i()))].e[axis];
}

fn magnetic(axis: i32, node: vec3i) -> f32 {
    let index = index_of(select(middle_of(node), node, unit(axis) > vec3i()));
#if OBJECTS
    return grid[index].b[axis] * media[index][RELUCTIVITY][axis];
#else
    return grid[index].b[axis];
#endif
}
