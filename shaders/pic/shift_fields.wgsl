// The box moves on by one cell, into space with no field.

#import pic/mesh

@group(1) @binding(0) var<storage, read> old: array<Cell>;
@group(1) @binding(1) var<storage, read_write> fresh: array<Cell>;

@compute @workgroup_size(CELL_GROUP)
fn shift(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let index = own_index(id, groups);
    if i32(index) >= node_total() {
        return;
    }
    if on_high_wall(node_at(index)).x {
        // A uniform field along x goes on.
        fresh[index] = Cell(vec4f(0.0), vec4f(old[index].b.x * f32(!PLANE), 0.0, 0.0, 0.0), vec4f(0.0));
    } else {
        fresh[index] = old[index + 1u];
    }
}
