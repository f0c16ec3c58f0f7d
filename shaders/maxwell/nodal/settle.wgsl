// Brings the absorbing layers to rest in the field that there is.

#import maxwell/nodal/mesh
#import maxwell/nodal/curl
#import maxwell/nodal/layers

@group(1) @binding(0) var<storage, read> grid: array<Cell>;

@compute @workgroup_size(CELL_GROUP)
fn settle(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let index = own_index(id, groups);
    if i32(index) < node_total() {
        stretched(index, differences_of_e(node_at(index)), true, SETTLE);
    }
}
