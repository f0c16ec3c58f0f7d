// Indices into the buffers that storage.rs and tables.rs lay out. The importer binds `mesh`.
// A cell is a position in storage, margin included; indices count quads.

// The quads that hold one number for each cell of a block.
const BLOCK_QUADS = select(4, 16, AXES == 3);
const ELECTRIC_PLANES = select(select(1, 2, TE), 3, FULL);

fn plane_of(axis: i32) -> i32 {
    return select(axis & 1, axis, FULL);
}

// The first plane of a pole's displacement, or of its speed.
fn pole_plane(pole: i32, is_speed: bool) -> i32 {
    return mesh.first_pole_plane + (2 * pole + i32(is_speed)) * ELECTRIC_PLANES;
}

fn quad_in(size: vec3i, cell: vec3i) -> i32 {
    return (cell.z * size.y + cell.y) * (size.x >> 2u) + (cell.x >> 2u);
}

fn field_quad(plane: i32, cell: vec3i) -> i32 {
    return mesh.first_plane + plane * mesh.plane_quads + quad_in(mesh.size.xyz, cell);
}

fn block_of(cell: vec3i) -> i32 {
    return quad_in(vec3i(mesh.size.x, mesh.size.y >> 2u, 1), vec3i(cell.x, cell.yz >> vec2u(2u)));
}

fn quad_in_block(cell: vec3i) -> i32 {
    return (cell.z & 3) * 4 + (cell.y & 3);
}

fn in_pml(axis: i32, cell: vec3i) -> bool {
    return cell[axis] < mesh.pml_end[axis] || cell[axis] >= mesh.pml_end[axis] + mesh.pml_gap[axis];
}

fn psi_size(axis: i32) -> vec3i {
    return mesh.size.xyz - select(vec3i(0), mesh.pml_gap.xyz, vec3i(0, 1, 2) == vec3i(axis));
}

fn psi_quad(axis: i32, slot: i32, cell: vec3i) -> i32 {
    let size = psi_size(axis);
    let packed = select(cell, cell - mesh.size.xyz + size, cell[axis] >= mesh.pml_end[axis]);
    return mesh.psi_offset[axis] + quad_in(size, packed + vec3i(0, 0, slot * size.z));
}

// The PML's decay for the four cells from `along & ~3` on. Its gain is in the next quad.
fn profile_quad(axis: i32, is_magnetic: bool, along: i32) -> i32 {
    return mesh.profile_offset[axis] + (along & ~3) + select(0, 2, is_magnetic);
}

// 0 where a cell lies on one of an axis's walls, and 1 elsewhere.
fn off_walls(axis: i32, along: vec4i) -> vec4f {
    return vec4f((along != vec4i(mesh.low_wall[axis])) & (along != vec4i(mesh.high_wall[axis])));
}

fn node_counts() -> vec3i {
    return mesh.cells.xyz + vec3i(mesh.low_wall.xyz >= vec3i(0));
}
