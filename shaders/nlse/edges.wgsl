// Edges that are not periodic. An edge node is a fixed ratio times its inward neighbour; a zero edge has ratio 0.
// One more node outside it is set so that the five-point stencil gives what 2SHOC's boundary condition would.

#import common/math
#import nlse/tile

// The corners of the nodes that evolve by the equation.
fn first_inner() -> vec2i {
    return 1 - stepping.medium.lattice.periodic.xy;
}

fn last_inner() -> vec2i {
    return stepping.medium.lattice.counts.xy - 1 - first_inner();
}

fn is_bounded() -> vec2<bool> {
    return stepping.medium.lattice.periodic.xy == vec2i(0);
}

// A coordinate brought into the box. Wrapping serves bounded axes too, since nothing outside them is used.
fn fold_in(coordinate: i32, axis: i32) -> i32 {
    let count = stepping.medium.lattice.counts[axis];
    if u32(coordinate) < u32(count) {
        return coordinate;
    }
    return wrap(coordinate, count);
}

fn meets_edge(origin: vec2i) -> bool {
    return any(is_bounded() & ((origin < first_inner()) | (origin + TILE - 1 > last_inner())));
}

fn inward_neighbour(node: vec2i) -> vec2i {
    return select(node, clamp(node, first_inner(), last_inner()), is_bounded());
}

fn complex_product(a: vec2f, b: vec2f) -> vec2f {
    return fma(a.xx, b, a.y * vec2f(-b.y, b.x));
}

// The ratios run over the low and high face of x, then those of y.
fn ratio(node: vec2i) -> vec2f {
    let counts = stepping.medium.lattice.counts;
    if inward_neighbour(node).x != node.x {
        return ratios[i32(node.x > 0) * counts.y + fold_in(node.y, 1)];
    }
    return ratios[2 * counts.y + i32(node.y > 0) * counts.x + fold_in(node.x, 0)];
}

// ψ at any node of the box. It reads only inner nodes, so others may be filling the edges meanwhile.
fn value_at(node: vec2i, origin: vec2i) -> vec2f {
    let inner = inward_neighbour(node);
    let value = tile[slot(clamp(inner - origin, vec2i(0), TILE - 1))];
    if all(inner == node) {
        return value;
    }
    return complex_product(ratio(node), value);
}

fn second_difference(centre: vec2f, node: vec2i, direction: vec2i, origin: vec2i) -> vec2f {
    return (value_at(node - direction, origin) - centre) + (value_at(node + direction, origin) - centre);
}

fn local_rate(value: vec2f, node: vec2i) -> f32 {
    let index = fold_in(node.y, 1) * stepping.medium.lattice.counts.x + fold_in(node.x, 0);
    return stepping.medium.s * dot(value, value) - potential[index];
}

// The value beyond an edge node b that gives it the Laplacian Db = C Dn + (Nn − Nb) ψb / a.
fn beyond(edge: vec2f, node: vec2i, inward: vec2i, origin: vec2i) -> vec2f {
    let stiffness = select(stepping.medium.stiffness.yx, stepping.medium.stiffness.xy, inward.x != 0);
    let inner = value_at(node + inward, origin);
    var at_inner = stiffness.x * ((edge - inner) + (value_at(node + 2 * inward, origin) - inner));
    var across = (local_rate(inner, node + inward) - local_rate(edge, node)) * edge;
#if PLANE
    at_inner += stiffness.y * second_difference(inner, node + inward, inward.yx, origin);
    across -= stiffness.y * second_difference(edge, node, inward.yx, origin);
#endif
    across += complex_product(ratio(node), at_inner);
    return edge + (edge - inner) + across / stiffness.x;
}

fn is_in_tile(local: vec2i) -> bool {
    return all(vec2u(local) < vec2u(TILE));
}

// Two invocations take the ends of each row of the tile, and the next two those of each column.
fn fill_edges(origin: vec2i, thread: i32) {
    let counts = stepping.medium.lattice.counts.xy;
    let line = thread >> 1u;
    let is_row = line < TILE.y;
    let is_high = (thread & 1) == 1;
    let normal = vec2<bool>(is_row, !is_row);
    let node = select(origin + vec2i(line - TILE.y, line), select(vec2i(0), counts - 1, is_high), normal);
    let is_outside = any(is_bounded() & (vec2u(node) >= vec2u(counts)));
    let is_corner = all(inward_neighbour(node) != node);
    if !any(normal & is_bounded()) || is_outside || !is_in_tile(node - origin) || (is_corner && !is_row) {
        return;
    }
    let edge = value_at(node, origin);
    tile[slot(node - origin)] = edge;
#if FOURTH_ORDER
    let inward = vec2i(normal) * select(1, -1, is_high);
    if !is_corner && is_in_tile(node - inward - origin) {
        tile[slot(node - inward - origin)] = beyond(edge, node, inward, origin);
    }
#endif
}
