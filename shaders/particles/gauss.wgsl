// The charge density on each node, by how much Gauss's law misses there, and the squared plasma frequency.

#import maxwell/nodal/mesh

@group(1) @binding(0) var<storage, read> densities: array<vec4f>;
@group(1) @binding(1) var<storage, read_write> grid: array<Cell>;
@group(1) @binding(2) var<storage, read_write> charges: array<vec4f>;
@group(1) @binding(3) var<storage, read> kinds: array<u32>;

@compute @workgroup_size(CELL_GROUP)
fn balance(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let index = own_index(id, groups);
    if i32(index) >= node_total() {
        return;
    }
    let node = node_at(index);
    let behind = vec3f(grid[index_of(node - NEXT_X)].e.x, grid[index_of(node - NEXT_Y)].e.y, grid[index_of(node - NEXT_Z)].e.z);
    let divergence = dot(grid[index].e.xyz - behind, vec3f(ALONG) / mesh.spacing.xyz);
    let moving = densities[index].w;
    // What is missing on a wall is the wall's own surface charge.
    let is_wall = any(on_wall(node));
    // When the box moves, that charge stays behind as part of the background, with the ions of the new plasma.
    if mesh.unsettled > 0 && (node.x < mesh.unsettled || node.x >= mesh.cells.x - mesh.unsettled) {
        grid[index].j.w = select(divergence, 0.0, is_wall) - moving;
    }
    var density = moving + grid[index].j.w;
    density = select(density, divergence, !is_wall && (kinds[index] & HOLDS_CHARGE) != 0u);
    let miss = select(divergence - density, 0.0, is_wall);
#if FAINT
    // The field knows of charges finer than the particles' positions can show.
    density = select(density, divergence, !is_wall && abs(miss) < mesh.charge_rounding);
#endif
    charges[index] = vec4f(density, miss, densities[index].z, 0.0);
}
