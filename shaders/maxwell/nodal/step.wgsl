// Yee's leapfrog with E and B at the same time: half a step of B, a whole step of E, and the other half of B.
// It serves an empty box. Each node works out its neighbours' fields for itself, which is quicker than the three
// dispatches of `stages.wgsl`; but in space the last half step is left to `finish`.
// The importer supplies current_at and clear_current.

#import maxwell/nodal/mesh
#import maxwell/nodal/rounding
#import maxwell/nodal/walls

@group(1) @binding(0) var<storage, read> grid: array<Cell>;
@group(1) @binding(1) var<storage, read_write> next_grid: array<Cell>;
#if FLOWS
#import maxwell/nodal/flow

@group(1) @binding(2) var<storage, read_write> flows: array<vec2f>;
#endif

// Faraday's law: ∂B/∂t = −∇×E.
fn half_step_b(node: vec3i) -> vec3f {
    return grid[index_of(node)].b.xyz - 0.5 * curl(differences_of_e(node));
}

// What one step adds to E, by Ampère's law: ∂E/∂t = ∇×B − J.
fn change_of_e(node: vec3i) -> vec3f {
    var behind = mat3x3f(half_step_b(node - NEXT_X), vec3f(), vec3f());
#if HAS_Y
    behind[1] = half_step_b(node - NEXT_Y);
#endif
#if HAS_Z
    behind[2] = half_step_b(node - NEXT_Z);
#endif
    let change = curl(backward_differences(node, half_step_b(node), behind));
#if WALLS
    let current = crowding_at(node) * current_at(node) + mesh.background_current.xyz;
    let free = (change - mesh.time_step * current + through_walls(node)) / (1.0 + damping_at(node));
    return select(free, vec3f(0.0), is_held(node));
#else
    return change - mesh.time_step * (current_at(node) + mesh.background_current.xyz);
#endif
}

fn step_e(node: vec3i) -> vec3f {
    return grid[index_of(node)].e.xyz + change_of_e(node);
}

@compute @workgroup_size(CELL_GROUP)
fn advance(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let index = own_index(id, groups);
    if i32(index) >= node_total() {
        return;
    }
    let node = node_at(index);
    let before = grid[index];
    let change = change_of_e(node) + remainders(before);
    let e = before.e.xyz + change;
    let dropped = dropped_by(change, before.e.xyz, e);
#if HAS_Z
    let b = half_step_b(node);
#else
    var ahead = mat3x3f(step_e(node + NEXT_X) - e, vec3f(), vec3f());
#if HAS_Y
    ahead[1] = step_e(node + NEXT_Y) - e;
#endif
    let b = half_step_b(node) - 0.5 * curl(ahead);
#endif
    let current = current_at(node) + mesh.background_current.xyz;
    next_grid[index] = Cell(
        vec4f(e, dropped.x),
        vec4f(select(b, vec3f(0.0), is_b_outside(node)), dropped.y),
        vec4f(select(current, vec3f(0.0), on_high_wall(node)), before.j.w),
    );
#if FLOWS
    // Poynting's theorem: the work of the walls and of the background current on the step's mean E.
    let drive = through_walls(node) - damping_at(node) * change - mesh.time_step * mesh.background_current.xyz;
    let work = dot(drive * (before.e.xyz + 0.5 * change), electric_shares(node));
    if work != 0.0 {
        add_flow(index, work);
    }
#endif
    clear_current(i32(index));
}

#if HAS_Z
@compute @workgroup_size(CELL_GROUP)
fn finish(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let index = own_index(id, groups);
    if i32(index) < node_total() {
        let node = node_at(index);
        let e = next_grid[index].e.xyz;
        let ahead = mat3x3f(
            next_grid[index_of(node + NEXT_X)].e.xyz - e,
            next_grid[index_of(node + NEXT_Y)].e.xyz - e,
            next_grid[index_of(node + NEXT_Z)].e.xyz - e,
        );
        let b = next_grid[index].b;
        next_grid[index].b = vec4f(select(b.xyz - 0.5 * curl(ahead), vec3f(0.0), is_b_outside(node)), b.w);
    }
}
#endif
