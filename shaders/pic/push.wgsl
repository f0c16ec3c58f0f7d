// One step of one species: gather, Boris push, move, and deposit the current.

#import common/boris
#import pic/window

const COMPONENTS = 3;

var<workgroup> window_nodes: array<vec2f, WINDOW>;
var<workgroup> window_middles: array<vec4f, WINDOW>;

// What one move adds to the current. Places count cells from the one that the particle left.
struct Deposit {
    // The charge that crossed the middle of that cell, and of the neighbour that it entered.
    flux: i32,
    spill: i32,
    neighbour: i32,
    // Jy and Jz, on the nodes around the path's midpoint.
    node: i32,
    left: vec2i,
    right: vec2i,
}

// The nearest integers to values below 2²² in size. Adding 1.5 × 2²³ leaves them in the low bits of the sum,
// and spares the GPU's slow unit for conversions.
fn rounded(values: vec2f) -> vec2i {
    const SHIFT = 12582912.0f;
    return bitcast<vec2i>(values + SHIFT) - bitcast<i32>(SHIFT);
}

fn deposit_of(offset: i32, travel: i32, velocity: vec3f) -> Deposit {
    let arrival = charge_offset(offset + travel);
    let within = clamp(arrival, 0, 1 << population.charge_bits);
    let midpoint = offset + (travel >> 1u);
    let across = velocity.yz * f32(1 << DEPOSIT_BITS);
    let right = rounded(across * in_cells(offset_of(u32(midpoint))));
    return Deposit(
        within - charge_offset(offset),
        arrival - within,
        select(1, -1, travel < 0),
        midpoint >> population.offset_bits,
        rounded(across) - right,
        right,
    );
}

fn deposit_in_window(deposit: Deposit, slot: i32) {
    add_to_window(0, slot, deposit.flux);
    if deposit.spill != 0 {
        add_to_window(0, slot + deposit.neighbour, deposit.spill);
    }
    add_to_window(1, slot + deposit.node, deposit.left.x);
    add_to_window(1, slot + deposit.node + 1, deposit.right.x);
    add_to_window(2, slot + deposit.node, deposit.left.y);
    add_to_window(2, slot + deposit.node + 1, deposit.right.y);
}

fn deposit_on_grid(deposit: Deposit, cell: i32) {
    add_to_grid(0, cell, deposit.flux);
    add_to_grid(0, cell + deposit.neighbour, deposit.spill);
    add_to_grid(1, cell + deposit.node, deposit.left.x);
    add_to_grid(1, cell + deposit.node + 1, deposit.right.x);
    add_to_grid(2, cell + deposit.node, deposit.left.y);
    add_to_grid(2, cell + deposit.node + 1, deposit.right.y);
}

fn moved(position: u32, travel: i32) -> u32 {
    let cell = cell_of(position) + ((offset_of(position) + travel) >> population.offset_bits);
    let turns = i32(cell < 0) - i32(cell >= population.cells);
    return position + u32(travel) + (u32(turns * population.cells) << population.offset_bits);
}

fn pushed(particle: vec4u, origin: i32) -> vec4u {
    let cell = cell_of(particle.x);
    let offset = offset_of(particle.x);
    let slot = slot_of(cell, origin);
    var around: Surroundings;
    if is_in_window(slot) {
        let middle = slot + first_middle(offset);
        around = Surroundings(window_nodes[slot], window_nodes[slot + 1], window_middles[middle], window_middles[middle + 1]);
    } else {
        around = surroundings_on_grid(cell, offset);
    }
    let kicks = kicks_within(around, offset);
    let u = boris_push(momentum_of(particle), kicks.electric, kicks.magnetic);
    let velocity = u * inverseSqrt(1.0 + dot(u, u));
    // Light crosses less than a cell a step. The clamp keeps a particle that has blown up on the grid as well.
    let reach = (1 << population.offset_bits) - 1;
    let travel = clamp(i32(round(velocity.x * population.light_travel)), -reach, reach);
    let deposit = deposit_of(offset, travel, velocity);
    if is_in_window(slot) {
        deposit_in_window(deposit, slot);
    } else {
        deposit_on_grid(deposit, cell);
    }
    return vec4u(moved(particle.x, travel), bitcast<vec3u>(u));
}

@compute @workgroup_size(WINDOW)
fn push(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) invocation: u32,
) {
    let chunk = open_chunk(flat_group(group, groups));
    var coming = particles[min(chunk.first + invocation, chunk.end - 1u)];
    let slot = i32(invocation);
    let cell = grid[wrapped(chunk.origin + slot)];
    window_nodes[slot] = node_fields(cell);
    window_middles[slot] = middle_fields(cell);
    clear_window(slot);
    // The particle that placed the window must not move until every invocation has read it.
    storageBarrier();
    workgroupBarrier();
    for (var n = chunk.first + invocation; n < chunk.end; n += WINDOW) {
        // The next particle is on its way from memory while this one is pushed.
        let particle = coming;
        if n + WINDOW < chunk.end {
            coming = particles[n + WINDOW];
        }
        particles[n] = pushed(particle, chunk.origin);
    }
    workgroupBarrier();
    flush_window(slot, chunk.origin);
}
