// Adds one field to another.

#import maxwell/nodal/mesh

@group(1) @binding(0) var<storage, read> added: array<Cell>;
@group(1) @binding(1) var<storage, read> grid: array<Cell>;
@group(1) @binding(2) var<storage, read_write> sum: array<Cell>;

@compute @workgroup_size(CELL_GROUP)
fn superpose(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let index = own_index(id, groups);
    if i32(index) < node_total() {
        sum[index] = Cell(grid[index].e + added[index].e, grid[index].b + added[index].b, grid[index].j + added[index].j);
    }
}
