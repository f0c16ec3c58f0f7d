// Half a step of B, a whole step of E, and the other half of B. Each cell works out its neighbour's E for itself.

#import pic/tally

const COMPONENTS = 3u;

@group(1) @binding(1) var<storage, read> tallies: array<vec2i>;
@group(1) @binding(2) var<storage, read> old: array<Cell>;
@group(1) @binding(3) var<storage, read_write> fresh: array<Cell>;
// The tallies of the step to come.
@group(1) @binding(4) var<storage, read_write> idle_tallies: array<vec2i>;

// The y and z parts of the curl, times the time step.
fn curl(left: vec2f, right: vec2f) -> vec2f {
    return mesh.courant * vec2f(left.y - right.y, right.x - left.x);
}

fn half_step_b(cell: u32) -> vec2f {
    return old[cell].b.yz - 0.5 * curl(old[cell].e.yz, old[next(cell)].e.yz);
}

fn transverse_current(cell: u32) -> vec2f {
    return vec2f(weighted_sum(1u, cell), weighted_sum(2u, cell)) / f32(1 << DEPOSIT_BITS);
}

fn stepped_e(cell: u32, current: vec2f) -> vec2f {
    return old[cell].e.yz + (curl(half_step_b(previous(cell)), half_step_b(cell)) - mesh.time_step * current);
}

@compute @workgroup_size(CELL_GROUP)
fn advance(@builtin(global_invocation_id) id: vec3u) {
    let cell = id.x;
    if cell >= mesh.cells {
        return;
    }
    let crossed = weighted_sum(0u, cell) * mesh.charge_unit * mesh.spacing;
    let current = transverse_current(cell);
    let e = stepped_e(cell, current);
    let b = half_step_b(cell) - 0.5 * curl(e, stepped_e(next(cell), transverse_current(next(cell))));
    fresh[cell] = Cell(
        vec4f(old[cell].e.x - crossed, e, 0.0),
        vec4f(old[cell].b.x, b, 0.0),
        vec4f(crossed / mesh.time_step, current, 0.0),
    );
    for (var row = 0u; row < mesh.species * COMPONENTS; row++) {
        idle_tallies[row * mesh.cells + cell] = vec2i(0);
    }
}
