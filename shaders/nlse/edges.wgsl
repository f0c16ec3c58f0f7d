// Edges that are not periodic. An edge node is a fixed ratio times its inward neighbour; a zero edge has ratio 0.
// One more node outside it is set so that the five-point stencil gives what 2SHOC's boundary condition would.

#import common/math
#import nlse/complex
#import nlse/tile

// The corners of the nodes that evolve by the equation.
fn first_inner() -> vec2i {
    return 1 - stepping.equation.lattice.periodic.xy;
}

fn last_inner() -> vec2i {
    return stepping.equation.lattice.counts.xy - 1 - first_inner();
}

fn is_bounded() -> vec2<bool> {
    return stepping.equation.lattice.periodic.xy == vec2i(0);
}

// A coordinate brought into the box. Wrapping serves bounded axes too, since nothing outside them is used.
fn fold_in(coordinate: i32, axis: i32) -> i32 {
    let count = stepping.equation.lattice.counts[axis];
    if u32(coordinate) < u32(count) {
        return coordinate;
    }
    return wrap(coordinate, count);
}

// The same for four in a row.
fn folded_four(first: i32, axis: i32) -> vec4i {
    var four = vec4i(fold_in(first, axis));
    let last = stepping.equation.lattice.counts[axis] - 1;
    four.y = select(four.x + 1, 0, four.x == last);
    four.z = select(four.y + 1, 0, four.y == last);
    four.w = select(four.z + 1, 0, four.z == last);
    return four;
}

fn inward_neighbour(node: vec2i) -> vec2i {
    return select(node, clamp(node, first_inner(), last_inner()), is_bounded());
}

// The ratios run over the low and high face of x, then those of y.
fn ratio(node: vec2i) -> vec2f {
    let counts = stepping.equation.lattice.counts;
    if inward_neighbour(node).x != node.x {
        return ratios[i32(node.x > 0) * counts.y + fold_in(node.y, 1)];
    }
    return ratios[2 * counts.y + i32(node.y > 0) * counts.x + fold_in(node.x, 0)];
}

fn second_difference(local: vec2i, direction: vec2i) -> vec2f {
    let centre = read_tile(local);
    return (read_tile(local - direction) - centre) + (read_tile(local + direction) - centre);
}

fn local_rate(value: vec2f, node: vec2i) -> f32 {
    let index = fold_in(node.y, 1) * stepping.equation.lattice.counts.x + fold_in(node.x, 0);
    return stepping.equation.s * dot(value, value) - potential_at(index);
}

// The value beyond an edge node b that gives it the Laplacian Db = C Dn + (Nn − Nb) ψb / a.
fn beyond(node: vec2i, inward: vec2i, edge_ratio: vec2f, first: vec2i) -> vec2f {
    let stiffness = select(stepping.equation.stiffness.yx, stepping.equation.stiffness.xy, inward.x != 0);
    let local = node - first;
    let edge = read_tile(local);
    let inner = read_tile(local + inward);
    var at_inner = stiffness.x * second_difference(local + inward, inward);
    var across = (local_rate(inner, node + inward) - local_rate(edge, node)) * edge;
#if PLANE
    at_inner += stiffness.y * second_difference(local + inward, inward.yx);
    across -= stiffness.y * second_difference(local, inward.yx);
#endif
    across += complex_product(edge_ratio, at_inner);
    return edge + (edge - inner) + across / stiffness.x;
}

// Two invocations take the ends of each row of the tile, and two those of each column. All must call it.
fn fill_edges(first: vec2i, invocation: i32) {
    let counts = stepping.equation.lattice.counts.xy;
    let line = invocation >> 1u;
    let is_row = line < TILE.y;
    let is_high = (invocation & 1) == 1;
    let normal = vec2<bool>(is_row, !is_row);
    let node = select(first + vec2i(line - TILE.y, line), select(vec2i(0), counts - 1, is_high), normal);
    let is_outside = any(is_bounded() & (vec2u(node) >= vec2u(counts)));
    let is_edge = any(normal & is_bounded()) && !is_outside && all(vec2u(node - first) < vec2u(TILE));
    let is_corner = all(inward_neighbour(node) != node);
    var edge_ratio = vec2f();
    if is_edge && (is_row || !is_corner) {
        edge_ratio = ratio(node);
        write_tile(node - first, complex_product(edge_ratio, read_tile(inward_neighbour(node) - first)));
    }
    workgroupBarrier();
#if FOURTH_ORDER
    if is_edge && !is_corner {
        let inward = vec2i(normal) * select(1, -1, is_high);
        write_tile(node - inward - first, beyond(node, inward, edge_ratio, first));
    }
    workgroupBarrier();
#endif
}
