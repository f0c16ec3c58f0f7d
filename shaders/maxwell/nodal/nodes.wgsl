// Finds nodes in the grid's buffers. A line is a plane with one periodic row.
// The importer supplies grid_cells.

// 1 on each axis that the grid has.
const ALONG = vec2i(1, i32(PLANE));
const RIGHT = vec2i(1, 0);
const ABOVE = vec2i(0, 1);

fn node_counts() -> vec2i {
    return grid_cells() + select(vec2i(1), vec2i(0), PERIODIC.xy);
}

fn node_total() -> i32 {
    return node_counts().x * node_counts().y;
}

// Wraps a node that lies up to eight periods below the grid, or holds it at a wall.
fn on_grid(node: vec2i) -> vec2i {
    let cells = grid_cells();
#if NEIGHBOURS_ONLY
    // Division is slow, and a node at most two steps outside does not need it.
    let near = node + select(vec2i(0), cells, node < vec2i(0)) - select(vec2i(0), cells, node >= cells);
    let wrapped = min(near, cells - 1);
#else
    let wrapped = vec2i(vec2u(node + 8 * cells) % vec2u(cells));
#endif
    return select(clamp(node, vec2i(0), cells), wrapped, PERIODIC.xy) * ALONG;
}

fn index_of(node: vec2i) -> i32 {
    let inside = on_grid(node);
    return inside.y * node_counts().x + inside.x;
}

fn node_at(index: u32) -> vec2i {
    let width = u32(node_counts().x);
    return select(vec2i(i32(index), 0), vec2i(vec2u(index % width, index / width)), PLANE);
}

// Where to read what sits half a cell past a node. Beyond a wall, that mirrors the last value inside.
fn middle_of(node: vec2i) -> vec2i {
    return select(min(node, grid_cells() - 1), node, PERIODIC.xy);
}

fn on_low_wall(node: vec2i) -> vec2<bool> {
    return select(node <= vec2i(0), vec2(false), PERIODIC.xy);
}

fn on_high_wall(node: vec2i) -> vec2<bool> {
    return select(node >= grid_cells(), vec2(false), PERIODIC.xy);
}

fn on_wall(node: vec2i) -> vec2<bool> {
    return on_low_wall(node) | on_high_wall(node);
}

// The share of a node's cell that lies inside the box, along each axis.
fn node_shares(node: vec2i) -> vec2f {
    return select(vec2f(1.0), vec2f(0.5), on_wall(node));
}

// The same for what sits half a cell past the node.
fn middle_shares(node: vec2i) -> vec2f {
    return select(vec2f(1.0), vec2f(0.0), on_high_wall(node));
}
