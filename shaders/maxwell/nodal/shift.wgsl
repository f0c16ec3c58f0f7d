// The box moves on by one cell, into the static field that lies ahead of it.

#import maxwell/nodal/mesh
#import maxwell/nodal/energy
#import maxwell/nodal/flow

@group(1) @binding(0) var<storage, read> grid: array<Cell>;
@group(1) @binding(1) var<storage, read_write> next_grid: array<Cell>;
// For each row: what sits in the middle of the new last column, and on the new wall.
@group(1) @binding(2) var<storage, read> ahead: array<Cell>;
@group(1) @binding(3) var<storage, read_write> flows: array<vec2f>;

// 1 for the components of E that sit on a node's own x. For B it is the others.
const ON_NODE = vec4f(0.0, 1.0, 1.0, 0.0);

@compute @workgroup_size(CELL_GROUP)
fn shift(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let index = own_index(id, groups);
    if i32(index) >= node_total() {
        return;
    }
    let node = node_at(index);
    let new_fields = ahead[index / u32(node_counts().x)];
    if node.x == mesh.cells.x {
        next_grid[index] = Cell(new_fields.e * ON_NODE, new_fields.b * (1.0 - ON_NODE), vec4f(0.0));
        return;
    }
    var cell = grid[index + 1u];
    if node.x == mesh.cells.x - 1 {
        cell.e += new_fields.e * (1.0 - ON_NODE);
        cell.b += new_fields.b * ON_NODE;
    }
    next_grid[index] = cell;
}

// Books the field energy of one column of cells, times `sign`.
fn book(row: i32, column: i32, sign: f32) {
    if row < node_counts().y * node_counts().z {
        let node = node_at(u32(row * node_counts().x + column));
        let own = conserved_energy(node);
        add_flow(u32(index_of(node)), sign * (own.y + 0.5 * (own.x + conserved_energy(node + NEXT_X).x)));
    }
}

// Before the move.
@compute @workgroup_size(CELL_GROUP)
fn book_first_column(@builtin(global_invocation_id) id: vec3u) {
    book(i32(id.x), 0, -1.0);
}

// After the move.
@compute @workgroup_size(CELL_GROUP)
fn book_last_column(@builtin(global_invocation_id) id: vec3u) {
    book(i32(id.x), mesh.cells.x - 1, 1.0);
}
