// Finds nodes in the grid's buffers. An axis that the grid lacks is one periodic row.
// The importer supplies grid_cells.

// 1 on each axis that the grid has.
const ALONG = vec3i(1, i32(AXES > 1), i32(AXES > 2));
const NEXT_X = vec3i(1, 0, 0);
const NEXT_Y = vec3i(0, 1, 0);
const NEXT_Z = vec3i(0, 0, 1);
// For a wall across each axis, the components that lie along it.
const TANGENTS = mat3x3f(0.0, 1.0, 1.0, 1.0, 0.0, 1.0, 1.0, 1.0, 0.0);
// The bits of a node's kind: it absorbs particles, and it holds a charge that only the field knows of.
const SOLID = 1u;
const HOLDS_CHARGE = 2u;

fn next_along(axis: i32) -> vec3i {
    return vec3i(vec3i(0, 1, 2) == vec3i(axis));
}

fn node_counts() -> vec3i {
    return select(vec3i(1), grid_cells() + vec3i(!PERIODIC), ALONG > vec3i(0));
}

fn node_total() -> i32 {
    return node_counts().x * node_counts().y * node_counts().z;
}

// Wraps a node that lies up to eight periods below the grid, or holds it at a wall.
fn on_grid(node: vec3i) -> vec3i {
    let cells = grid_cells();
#if NEIGHBOURS_ONLY
    // Division is slow, and a node at most two steps outside does not need it.
    let near = node + select(vec3i(0), cells, node < vec3i(0)) - select(vec3i(0), cells, node >= cells);
    let wrapped = min(near, cells - 1);
#else
#if HAS_Z
    var wrapped = node + select(vec3i(0), cells, node < vec3i(0)) - select(vec3i(0), cells, node >= cells);
    // Only a grid of very few cells needs the division.
    if any(vec3u(wrapped * vec3i(PERIODIC)) >= vec3u(cells)) {
        wrapped = vec3i(vec3u(node + 8 * cells) % vec3u(cells));
    }
#else
    let wrapped = vec3i(vec3u(node + 8 * cells) % vec3u(cells));
#endif
#endif
    return select(clamp(node, vec3i(0), cells), wrapped, PERIODIC) * ALONG;
}

fn index_of(node: vec3i) -> i32 {
    let inside = on_grid(node);
    return (inside.z * node_counts().y + inside.y) * node_counts().x + inside.x;
}

fn node_at(index: u32) -> vec3i {
    let counts = vec3u(node_counts());
    let row = index / counts.x;
    let along = vec3u(select(index, index % counts.x, AXES > 1), select(row, row % counts.y, AXES > 2), row / counts.y);
    return vec3i(along) * ALONG;
}

// Where to read what sits half a cell past a node. Beyond a wall, that mirrors the last value inside.
fn middle_of(node: vec3i) -> vec3i {
    return select(min(node, grid_cells() - 1), node, PERIODIC);
}

fn on_low_wall(node: vec3i) -> vec3<bool> {
    return select(node <= vec3i(0), vec3(false), PERIODIC);
}

fn on_high_wall(node: vec3i) -> vec3<bool> {
    return select(node >= grid_cells(), vec3(false), PERIODIC);
}

fn on_wall(node: vec3i) -> vec3<bool> {
    return on_low_wall(node) | on_high_wall(node);
}

// The share of a node's cell that lies inside the box, along each axis.
fn node_shares(node: vec3i) -> vec3f {
    return select(vec3f(1.0), vec3f(0.5), on_wall(node));
}

// The same for what sits half a cell past the node.
fn middle_shares(node: vec3i) -> vec3f {
    return select(vec3f(1.0), vec3f(0.0), on_high_wall(node));
}

// Of the whole cell round each component of E, and of B.
fn electric_shares(node: vec3i) -> vec3f {
    return middle_shares(node) * node_shares(node).yzx * node_shares(node).zxy;
}

fn magnetic_shares(node: vec3i) -> vec3f {
    return node_shares(node) * middle_shares(node).yzx * middle_shares(node).zxy;
}
