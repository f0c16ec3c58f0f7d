// The current between any two clouds whose nodes are at most one apart, by Esirkepov's method in whole numbers.
// It works with the charge that lies beyond each node along all axes, whose change the three currents share exactly.
// The importer supplies add_near.

#import common/dispatch
#import particles/cloud

const WINDOW = 1 + 3 * ALONG;
const WINDOW_NODES = WINDOW.x * WINDOW.y * WINDOW.z;

// For each node of the window, the charge that has entered the region beyond it through each of its sides.
var<private> inflows: array<vec3i, WINDOW_NODES>;

fn inflow(before: vec3i, after: vec3i, is_inner: vec3<bool>, velocity: vec3f) -> vec3i {
    let moved = vec3f(after - before);
    let middle = 0.5 * vec3f(before + after);
    let across = (middle.yzx * middle.zxy + moved.yzx * moved.zxy / 12.0) * population.charge_unit * population.charge_unit;
    let gained = product(product(after.x, after.y), after.z) - product(product(before.x, before.y), before.z);
    var flows = vec3i(round(select(velocity * f32(1 << DEPOSIT_BITS), moved, ALONG > vec3i()) * across));
    // The last side that lies within the window takes what rounding has left.
    let rest = gained - dot(flows, ALONG);
    return flows + rest * select(select(NEXT_X, NEXT_Y, is_inner.y), NEXT_Z, is_inner.z);
}

fn inflow_at(node: vec3i) -> vec3i {
    let inside = min(node, WINDOW - 1);
    return select(vec3i(), inflows[(inside.z * WINDOW.y + inside.y) * WINDOW.x + inside.x], all(node < WINDOW));
}

// `velocity` gives the current along the axes that the grid lacks.
fn deposit_between(site: Site, start: Cloud, end: Cloud, velocity: vec3f) {
    let first = min(start.first, end.first);
    for (var number = 0; number < WINDOW_NODES; number++) {
        let node = numbered_node(u32(number), WINDOW);
        let before = shares_from(start, first + node - start.first);
        inflows[number] = inflow(before, shares_from(end, first + node - end.first), node > vec3i(), velocity);
    }
    for (var number = 0; number < 3 * WINDOW_NODES; number++) {
        let axis = number / WINDOW_NODES;
        let node = numbered_node(u32(number % WINDOW_NODES), WINDOW);
        let face = node + next_along(axis) * ALONG;
        let b = next_along((axis + 1) % 3);
        let c = next_along((axis + 2) % 3);
        let amount = (inflow_at(face) - inflow_at(face + b) - inflow_at(face + c) + inflow_at(face + b + c))[axis];
        // What would lie past a wall lies on it, so nothing flows there.
        let link = site.cell + first + node;
        let is_outside = ((link < vec3i()) | (link >= grid_cells())) & !PERIODIC;
        if amount != 0 && !is_outside[axis] {
            add_near(site, axis, first + node, amount);
        }
    }
}
