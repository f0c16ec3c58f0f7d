// Holds the electrodes at their voltages. `modes` are orthonormal fields that have charge only on the electrodes, and the
// voltages fix how much of each E holds. Four are taken at a time.

#if OVERLAPS
@group(2) @binding(0) var<uniform> held: Held;
@group(2) @binding(1) var<storage, read> grid: array<Cell>;
@group(2) @binding(2) var<storage, read> modes: array<vec4f>;
@group(2) @binding(3) var<storage, read> media: array<array<vec4f, MEDIUM_ROWS>>;
#else
#import maxwell/nodal/mesh
#import maxwell/nodal/flow

@group(1) @binding(0) var<uniform> held: Held;
@group(1) @binding(1) var<storage, read_write> grid: array<Cell>;
@group(1) @binding(2) var<storage, read> modes: array<vec4f>;
@group(1) @binding(3) var<storage, read> overlaps: array<vec4f>;
@group(1) @binding(4) var<storage, read_write> flows: array<vec2f>;
#endif

fn modes_at(index: i32) -> mat4x3f {
    var four = mat4x3f();
    for (var mode = 0; mode < held.count; mode++) {
        four[mode] = modes[index * held.count + mode].xyz;
    }
    return four;
}

#if OVERLAPS
fn field_value(node: vec3i) -> vec4f {
    let index = (node.z * held.counts.y + node.y) * held.counts.x + node.x;
    return (grid[index].e.xyz / max(media[index][INVERSE_EPSILON].xyz, vec3f(1e-12))) * modes_at(index);
}
#else
@compute @workgroup_size(CELL_GROUP)
fn restore(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let index = own_index(id, groups);
    if i32(index) < node_total() {
        let cell = grid[index];
        let change = modes_at(i32(index)) * (held.targets - overlaps[0]);
        grid[index].e = cell.e + vec4f(change, 0.0);
        // The particles feel half of the change during the step that has just been taken.
        let level = cell.e.xyz + 0.5 * (change + mesh.time_step * cell.j.xyz);
        add_flow(index, dot(change * level, electric_shares(node_at(index))));
    }
}
#endif
