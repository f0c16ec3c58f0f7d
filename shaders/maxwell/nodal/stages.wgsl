// The leapfrog of `step.wgsl` as three passes in place, with matter, sources and absorbing layers.
// Whatever these add to the vacuum's update is booked as a flow, so that the audit still balances.
// The importer supplies current_at and clear_current.

#import maxwell/nodal/mesh
#import maxwell/nodal/flow
#import maxwell/nodal/layers
#import maxwell/nodal/rounding
#import maxwell/nodal/walls

@group(1) @binding(0) var<storage, read_write> grid: array<Cell>;
@group(1) @binding(2) var<storage, read_write> flows: array<vec2f>;
#if OBJECTS
#import maxwell/nodal/response
#endif
#if DRIVEN
// For each node, what sources add to the rate of E, and to that of B at the step's start and end. It is cleared after use.
@group(1) @binding(8) var<storage, read_write> impressed: array<array<vec4f, 3>>;
#endif

fn half_step_b(index: u32, is_last: bool) {
    if i32(index) >= node_total() {
        return;
    }
    let node = node_at(index);
    let differences = differences_of_e(node);
    let vacuum = -0.5 * curl(differences);
    var change = -0.5 * curl(stretched(index, differences, true, select(KEEP, ADVANCE, is_last)));
#if DRIVEN
    change += 0.5 * mesh.time_step * impressed[index][1 + i32(is_last)].xyz;
    impressed[index][1 + i32(is_last)] = vec4f();
#endif
    let before = grid[index].b;
    let after = select(before.xyz + change, vec3f(0.0), is_b_outside(node));
    grid[index].b = vec4f(after, before.w);
#if FLOWS
    // It is measured from the vacuum's B at the step's start or end, given that in its middle.
    let added = change - vacuum;
    let level = select(before.xyz + 0.5 * added, after - 0.5 * added, is_last);
    if any(added != vec3f()) {
        add_flow(index, dot(added * level, magnetic_shares(node)));
    }
#endif
}

@compute @workgroup_size(CELL_GROUP)
fn begin_b(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    half_step_b(own_index(id, groups), false);
}

@compute @workgroup_size(CELL_GROUP)
fn finish_b(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    half_step_b(own_index(id, groups), true);
}

// B, or H.
fn magnetic_at(node: vec3i, is_h: bool) -> vec3f {
    let index = index_of(node);
#if OBJECTS
    return grid[index].b.xyz * select(vec3f(1.0), media[index][RELUCTIVITY].xyz, is_h);
#else
    return grid[index].b.xyz;
#endif
}

fn magnetic_differences(node: vec3i, is_h: bool) -> mat3x3f {
    let behind = mat3x3f(magnetic_at(node - NEXT_X, is_h), magnetic_at(node - NEXT_Y, is_h), magnetic_at(node - NEXT_Z, is_h));
    return backward_differences(node, magnetic_at(node, is_h), behind);
}

@compute @workgroup_size(CELL_GROUP)
fn step_e(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let index = own_index(id, groups);
    if i32(index) >= node_total() {
        return;
    }
    let node = node_at(index);
    let before = grid[index];
    let carried = current_at(node);
    var current = crowding_at(node) * carried + mesh.background_current.xyz;
#if LAYERS
    // In the layer a face is wider than it looks.
    current *= shrinking_at(node).yzx * shrinking_at(node).zxy;
#endif
#if DRIVEN
    current -= impressed[index][0].xyz;
    impressed[index][0] = vec4f();
#endif
    var drive = curl(stretched(index, magnetic_differences(node, true), false, ADVANCE)) - mesh.time_step * current;
#if OBJECTS
    drive = response(index, before.e.xyz, drive);
#endif
    let free = select((drive + through_walls(node)) / (1.0 + damping_at(node)), vec3f(0.0), is_held(node));
    let change = free + remainders(before);
    let e = before.e.xyz + change;
    let dropped = dropped_by(change, before.e.xyz, e);
    grid[index].e = vec4f(e, dropped.x);
    grid[index].b.w = dropped.y;
    grid[index].j = vec4f(select(carried + mesh.background_current.xyz, vec3f(0.0), on_high_wall(node)), before.j.w);
#if FLOWS
    let vacuum = curl(magnetic_differences(node, false)) - mesh.time_step * crowding_at(node) * carried;
    let work = dot((free - vacuum) * (before.e.xyz + 0.5 * change), electric_shares(node));
    if work != 0.0 {
        add_flow(index, work);
    }
#endif
    clear_current(i32(index));
}
