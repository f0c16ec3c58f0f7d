// Half a step of B, a whole step of E, and the other half of B. Each cell works out its neighbour's E for itself.

#import pic/tally

const COMPONENTS = 3u;

@group(1) @binding(1) var<storage, read> tallies: array<vec2u>;
@group(1) @binding(2) var<storage, read> old: array<Cell>;
@group(1) @binding(3) var<storage, read_write> fresh: array<Cell>;
// The tallies of the step to come.
@group(1) @binding(4) var<storage, read_write> idle_tallies: array<vec2u>;

// The y and z parts of the curl, times the time step.
fn curl(left: vec2f, right: vec2f) -> vec2f {
    return mesh.courant * vec2f(left.y - right.y, right.x - left.x);
}

fn half_step_b(cell: Cell, right: Cell) -> vec2f {
    return cell.b.yz - 0.5 * curl(cell.e.yz, right.e.yz);
}

@compute @workgroup_size(CELL_GROUP)
fn advance(@builtin(global_invocation_id) id: vec3u) {
    let n = id.x;
    if n >= mesh.cells {
        return;
    }
    // Everything is asked for at once: on a small grid, waiting for memory is most of this kernel's time.
    let near = array(old[previous(n)], old[n], old[next(n)], old[next(next(n))]);
    var flux = 0.0;
    // Jy and Jz on this node, then on the next.
    var current = vec4f(0.0);
    for (var s = 0u; s < mesh.species; s++) {
        flux += weights[s] * tally(s, 0u, n);
        current += weights[s] * vec4f(tally(s, 1u, n), tally(s, 2u, n), tally(s, 1u, next(n)), tally(s, 2u, next(n)));
    }
    let crossed = flux * mesh.charge_unit * mesh.spacing;
    current /= f32(1 << DEPOSIT_BITS);

    let b = array(half_step_b(near[0], near[1]), half_step_b(near[1], near[2]), half_step_b(near[2], near[3]));
    let e = vec4f(near[1].e.yz, near[2].e.yz) + (vec4f(curl(b[0], b[1]), curl(b[1], b[2])) - mesh.time_step * current);
    fresh[n] = Cell(
        vec4f(near[1].e.x - crossed, e.xy, 0.0),
        vec4f(near[1].b.x, b[1] - 0.5 * curl(e.xy, e.zw), 0.0),
        vec4f(crossed / mesh.time_step, current.xy, 0.0),
    );
    for (var row = 0u; row < tally_rows(); row++) {
        idle_tallies[row * mesh.cells + n] = vec2u(0u);
    }
}
