// The right-hand side. 2SHOC's two passes add up to five points an axis, so its first pass is never stored.
// Rates are in units of the weight that the x differences carry, which saves multiplying by it.

#import nlse/edges
#if STRETCHED
#import nlse/stretch

@group(1) @binding(6) var<storage, read> links: array<vec2f>;
#endif

// A quad's neighbours along one axis, two and one nodes behind it and one and two ahead.
struct Around {
    far_behind: Quad,
    behind: Quad,
    ahead: Quad,
    far_ahead: Quad,
}

// 12h² times the second derivative, or for CD2, h² times.
fn second_difference_of(centre: Quad, around: Around) -> Quad {
    let near = around.behind + around.ahead;
#if FOURTH_ORDER
    return add(add((around.far_behind + around.far_ahead) * -1.0, 16.0, near), -30.0, centre);
#else
    return add(near, -2.0, centre);
#endif
}

// The second difference along an axis, and the rate at which a stretched layer takes ψ away.
struct Dispersion {
    difference: Quad,
    loss: Quad,
}

#if STRETCHED
fn rows_of(nodes: vec4i, axis: i32) -> vec4i {
    let medium = stepping.equation;
    return vec4i(row_of(medium, nodes.x, axis), row_of(medium, nodes.y, axis), row_of(medium, nodes.z, axis), row_of(medium, nodes.w, axis));
}

fn weighed_node(row: i32, centre: Quad, around: Around, n: i32) -> vec4f {
#if FOURTH_ORDER
    const UNIT = 12.0;
#else
    const UNIT = 1.0;
#endif
    return UNIT * weighed(weights_in(row), centre[n], mat4x2f(around.far_behind[n], around.behind[n], around.ahead[n], around.far_ahead[n]));
}
#endif

fn dispersion_of(centre: Quad, around: Around, nodes: vec4i, axis: i32) -> Dispersion {
#if STRETCHED
    if any((nodes < vec4i(stepping.equation.first_plain[axis])) | (nodes > vec4i(stepping.equation.last_plain[axis]))) {
        let at = rows_of(nodes, axis);
        let a = weighed_node(at.x, centre, around, 0);
        let b = weighed_node(at.y, centre, around, 1);
        let c = weighed_node(at.z, centre, around, 2);
        let d = weighed_node(at.w, centre, around, 3);
        return Dispersion(Quad(a.xy, b.xy, c.xy, d.xy), Quad(a.zw, b.zw, c.zw, d.zw));
    }
#endif
    return Dispersion(second_difference_of(centre, around), Quad());
}

#if FRAME
// A speed crosses fewer of a stretched layer's cells.
fn in_cells(speed: vec4f, nodes: vec4i, axis: i32) -> vec4f {
#if STRETCHED
    let at = rows_of(nodes, axis);
    return speed * stepping.carrying[axis] * vec4f(shortening_in(at.x), shortening_in(at.y), shortening_in(at.z), shortening_in(at.w));
#else
    return speed * stepping.carrying[axis];
#endif
}

fn choose(a: Quad, b: Quad, which: vec4<bool>) -> Quad {
    return Quad(select(a[0], b[0], which.x), select(a[1], b[1], which.y), select(a[2], b[2], which.z), select(a[3], b[3], which.w));
}

// 12h times the first derivative, or for CD2, 2h times. Beside an edge, the edge node stands for the one beyond it.
fn first_difference_of(around: Around, axis: i32, nodes: vec4i) -> Quad {
#if FOURTH_ORDER
    var far = around.far_behind - around.far_ahead;
#if BOUNDED
    let is_first = nodes == vec4i(1);
    let is_last = nodes == vec4i(last_inner()[axis]);
    if is_bounded()[axis] && any(is_first | is_last) {
        far = choose(around.far_behind, around.behind, is_first) - choose(around.far_ahead, around.ahead, is_last);
    }
#endif
    return add(far, 8.0, around.ahead - around.behind);
#else
    return around.ahead - around.behind;
#endif
}

// drive − i u·∇ψ, for the frame's velocity u.
fn in_frame(drive: Quad, along_x: Around, along_y: Around, number: i32) -> Quad {
    let frame = stepping.equation.frame;
    let speed_x = in_cells(vec4f(fma(-frame.w, y_of(number), frame.x)), columns[number], 0);
    let carried = add_each(drive, -speed_x, times_i(first_difference_of(along_x, 0, columns[number])));
#if PLANE
    let speed_y = in_cells(fma(frame.wwww, xs_of(number), frame.yyyy), vec4i(rows[number]), 1);
    return add_each(carried, -speed_y, times_i(first_difference_of(along_y, 1, vec4i(rows[number]))));
#else
    return carried;
#endif
}
#endif

fn xs_of(number: i32) -> vec4f {
    return (vec4f(columns[number]) - stepping.equation.middle.x) * stepping.equation.spacing.x;
}

fn y_of(number: i32) -> f32 {
    return (f32(rows[number]) - stepping.equation.middle.y) * stepping.equation.spacing.y;
}

// change − Wψ, for the absorbing potential W.
fn absorbed(change: Quad, q: Quad, density: vec4f, number: i32) -> Quad {
    let low = stepping.equation.interior_low;
    let high = stepping.equation.interior_high;
    let outside_x = max(max(low.x - xs_of(number), xs_of(number) - high.x), vec4f());
    let outside_y = max(max(low.y - y_of(number), y_of(number) - high.y), 0.0);
    if all(outside_x + outside_y == vec4f()) {
        return change;
    }
    let outside = sqrt(fma(outside_x, outside_x, vec4f(outside_y * outside_y)));
    return add_each(change, absorption(stepping.equation, outside, density) * -stepping.per_unit, q);
}

// The Gross–Pitaevskii equation, ψ_t = (γ + i)(a∇²ψ + (s|ψ|² − potential) ψ), for one of a block's quads.
// Only the nearer two nodes of `left` and `right` are used, and so only they are fetched.
fn quad_slope(left: Quad, q: Quad, right: Quad, along_y: Around, own_potential: vec4f, number: i32) -> Quad {
    let along_x = Around(
        Quad(left[2], left[3], q[0], q[1]),
        Quad(left[3], q[0], q[1], q[2]),
        Quad(q[1], q[2], q[3], right[0]),
        Quad(q[2], q[3], right[0], right[1]),
    );
    let parts = transpose(q);
    let density = fma(parts[0], parts[0], parts[1] * parts[1]);
    let across = dispersion_of(q, along_x, columns[number], 0);
    var loss = across.loss;
    var drive = add_each(across.difference, fma(vec4f(stepping.s), density, -own_potential), q);
#if PLANE
    let upward = dispersion_of(q, along_y, vec4i(rows[number]), 1);
    drive = add(drive, stepping.y_weight, upward.difference);
    loss = add(loss, stepping.y_weight, upward.loss);
#endif
#if FRAME
    drive = in_frame(drive, along_x, along_y, number);
#endif
    var change = times_i(drive);
#if DAMPED
    change = add(change, stepping.damping, drive);
#endif
#if STRETCHED
    change -= loss;
#endif
#if LAYER
    change = absorbed(change, q, density, number);
#endif
    return change;
}

// Blocks on the tile's rim read the wrong neighbours, which only the halo sees.
fn block_slope(own: Block, potentials: mat2x4f, invocation: i32) -> Block {
    let left = published(max(invocation - 1, 0));
    let right = published(min(invocation + 1, THREADS - 1));
#if PLANE
    let below = published(max(invocation - COLUMNS, 0));
    let above = published(min(invocation + COLUMNS, THREADS - 1));
    return Block(
        quad_slope(left.first, own.first, right.first, Around(below.first, below.second, own.second, above.first), potentials[0], 0),
        quad_slope(left.second, own.second, right.second, Around(below.second, own.first, above.first, above.second), potentials[1], 1),
    );
#else
    return Block(
        quad_slope(left.second, own.first, own.second, Around(), potentials[0], 0),
        quad_slope(own.first, own.second, right.first, Around(), potentials[1], 1),
    );
#endif
}
