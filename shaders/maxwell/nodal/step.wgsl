// Yee's leapfrog with E and B at the same time: half a step of B, a whole step of E, and the other half of B.
// Each node works out its neighbours' E for itself. The importer supplies current_at and clear_current.

#import maxwell/nodal/mesh
#import maxwell/nodal/curl

@group(1) @binding(0) var<storage, read> grid: array<Cell>;
@group(1) @binding(1) var<storage, read_write> next_grid: array<Cell>;
#if FLOWS
#import maxwell/nodal/flow

@group(1) @binding(2) var<storage, read_write> flows: array<vec2f>;
#endif
#if OPEN
// The static field outside, as a steady incoming wave: on the low and high wall across x, then on those across y.
@group(1) @binding(3) var<storage, read> exterior: array<vec4f>;
#endif

// The components that lie along a wall across x, and along one across y.
const TANGENTS = mat2x3f(0.0, 1.0, 1.0, 1.0, 0.0, 1.0);
const NORMALS = mat2x3f(1.0, 0.0, 0.0, 0.0, 1.0, 0.0);

// Faraday's law: ∂B/∂t = −∇×E.
fn half_step_b(node: vec2i) -> vec3f {
    let cell = grid[index_of(node)];
    let e = cell.e.xyz;
    return cell.b.xyz - 0.5 * curl(grid[index_of(node + RIGHT)].e.xyz - e, grid[index_of(node + ABOVE)].e.xyz - e);
}

// A node on a wall has only half a cell. B on the wall itself is added in `change_of_e`.
fn difference(here: vec3f, behind: vec3f, low: bool, high: bool) -> vec3f {
    return select(select(here - behind, 2.0 * here, low), -2.0 * behind, high);
}

fn beam_at(laser: i32, wave: vec2f, row: f32) -> f32 {
    let beam = mesh.beams[laser];
    let height = f32(mesh.cells.y) * mesh.spacing.y;
    var y = row * mesh.spacing.y - 0.5 * height - beam.w;
    y -= select(0.0, height * round(y / height), PERIODIC.y);
    let phase = beam.y * y * y;
    return exp(-beam.x * y * y) * (wave.x * cos(phase) - wave.y * sin(phase));
}

// The electric field of the light that enters at this node.
fn incoming(node: vec2i) -> vec3f {
    var e = vec3f(0.0);
    for (var laser = 0; laser < LASERS; laser++) {
        if node.x == i32(mesh.beams[laser].z) {
            let wave = mesh.waves[laser];
            e += vec3f(0.0, beam_at(laser, wave.xy, f32(node.y) + 0.5), beam_at(laser, wave.zw, f32(node.y)));
        }
    }
    return e;
}

// An open wall obeys the Silver-Müller condition: B on it is that of a wave leaving head on, plus what comes in.
// This is the rate at which that drains each component of E, times half a step.
fn damping_at(node: vec2i) -> vec3f {
    return TANGENTS * (vec2f(on_open_wall(node)) * mesh.courant);
}

fn on_open_wall(node: vec2i) -> vec2<bool> {
    return (on_low_wall(node) & OPEN_LOW) | (on_high_wall(node) & OPEN_HIGH);
}

// What open walls would add to E in a step if it did not change.
fn through_walls(node: vec2i) -> vec3f {
    var entering = vec3f(0.0);
#if OPEN
    let open = on_open_wall(node);
    let counts = node_counts();
    let ends = vec2i(on_high_wall(node));
    if open.x {
        entering += mesh.courant.x * (exterior[ends.x * counts.y + node.y].xyz + incoming(node));
    }
    if open.y {
        entering += mesh.courant.y * exterior[2 * counts.y + ends.y * counts.x + node.x].xyz;
    }
#endif
    return 4.0 * entering - 2.0 * damping_at(node) * grid[index_of(node)].e.xyz;
}

// What one step adds to E, by Ampère's law: ∂E/∂t = ∇×B − J.
fn change_of_e(node: vec2i) -> vec3f {
    let low = on_low_wall(node);
    let high = on_high_wall(node);
    let b = half_step_b(node);
    let change = curl(
        difference(b, half_step_b(node - RIGHT), low.x, high.x),
        difference(b, half_step_b(node - ABOVE), low.y, high.y),
    );
#if WALLS
    let open = on_open_wall(node);
    // Particles fill only the half of a wall node's cell that is inside.
    let current = exp2(TANGENTS * vec2f(open)) * current_at(node) + mesh.background_current.xyz;
    // E stays zero along a conductor, and past the last node.
    let is_held = TANGENTS * vec2f((low | high) & !open) + NORMALS * vec2f(high) > vec3f(0.0);
    let free = (change - mesh.time_step * current + through_walls(node)) / (1.0 + damping_at(node));
    return select(free, vec3f(0.0), is_held);
#else
    return change - mesh.time_step * (current_at(node) + mesh.background_current.xyz);
#endif
}

fn step_e(node: vec2i) -> vec3f {
    return grid[index_of(node)].e.xyz + change_of_e(node);
}

@compute @workgroup_size(CELL_GROUP)
fn advance(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let index = own_index(id, groups);
    if i32(index) >= node_total() {
        return;
    }
    let node = node_at(index);
    // Kahan summation of Ex and Ey, or Gauss's law would drift in a steady field.
    let before = grid[index];
    let change = change_of_e(node) + vec3f(before.e.w, before.b.w, 0.0);
    let e = before.e.xyz + change;
    // The zero keeps a compiler from seeing that this would be nothing in exact arithmetic.
    let dropped = change.xy - (bitcast<vec2f>(bitcast<vec2u>(e.xy) | mesh.zero) - before.e.xy);
#if PLANE
    let along_y = step_e(node + ABOVE) - e;
#else
    let along_y = vec3f(0.0);
#endif
    let b = half_step_b(node) - 0.5 * curl(step_e(node + RIGHT) - e, along_y);
    let past = vec2f(on_high_wall(node));
    let current = current_at(node) + mesh.background_current.xyz;
    next_grid[index] = Cell(
        vec4f(e, dropped.x),
        vec4f(select(b, vec3f(0.0), TANGENTS * past > vec3f(0.0)), dropped.y),
        vec4f(select(current, vec3f(0.0), NORMALS * past > vec3f(0.0)), before.j.w),
    );
#if FLOWS
    // Poynting's theorem: the work of the walls and of the background current on the step's mean E.
    let drive = through_walls(node) - damping_at(node) * change - mesh.time_step * mesh.background_current.xyz;
    let shares = node_shares(node);
    let work = dot(drive * (before.e.xyz + 0.5 * change), vec3f(shares.y, shares.x, shares.x * shares.y));
    if work != 0.0 {
        add_flow(index, work);
    }
#endif
    clear_current(i32(index));
}
