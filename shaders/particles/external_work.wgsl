// Books the work that the applied E has done on the last step's current.

#import maxwell/nodal/mesh
#import maxwell/nodal/flow
#import particles/external

@group(1) @binding(0) var<storage, read> grid: array<Cell>;
@group(1) @binding(1) var<storage, read_write> flows: array<vec2f>;

@compute @workgroup_size(CELL_GROUP)
fn book(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let index = own_index(id, groups);
    if i32(index) >= node_total() {
        return;
    }
    let current = grid[index].j.xyz - mesh.background_current.xyz * middle_shares(node_at(index));
    var power = 0.0;
    for (var axis = 0; axis < 3; axis++) {
        let place = vec3f(node_at(index)) + 0.5 * vec3f(next_along(axis) - grid_cells());
        power += current[axis] * finite_external_at(place * mesh.spacing.xyz * vec3f(ALONG))[0][axis];
    }
    add_flow(index, mesh.time_step * power);
}
