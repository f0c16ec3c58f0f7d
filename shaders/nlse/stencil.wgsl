// The right-hand side. 2SHOC's two passes add up to five points an axis, so its first pass is never stored.
// Rates are in units of the weight that the x differences carry, which saves multiplying by it.

#import nlse/tile

// From the sums of the neighbours one and two nodes away: 12h² times the second derivative, or for CD2, h² times.
fn difference(centre: Quad, near: Quad, far: Quad) -> Quad {
#if FOURTH_ORDER
    return add(add(far * -1.0, 16.0, near), -30.0, centre);
#else
    return add(near, -2.0, centre);
#endif
}

// All but the y derivative. Only the nearer two nodes of `left` and `right` are used, and so only they are fetched.
fn along_x(left: Quad, q: Quad, right: Quad, own_potential: vec4f) -> Quad {
    let near = Quad(left[3], q[0], q[1], q[2]) + Quad(q[1], q[2], q[3], right[0]);
    let far = Quad(left[2], left[3], q[0], q[1]) + Quad(q[2], q[3], right[0], right[1]);
    let parts = transpose(q);
    let density = fma(parts[0], parts[0], parts[1] * parts[1]);
    return add_each(difference(q, near, far), fma(vec4f(stepping.s), density, -own_potential), q);
}

// a∇²ψ + (s|ψ|² − potential) ψ. Blocks on the tile's rim read the wrong neighbours, which only the halo sees.
fn minus_hamiltonian(own: Block, own_potential: mat2x4f, thread: i32) -> Block {
    let left = published(max(thread - 1, 0));
    let right = published(min(thread + 1, THREADS - 1));
#if PLANE
    let below = published(max(thread - COLUMNS, 0));
    let above = published(min(thread + COLUMNS, THREADS - 1));
    let along_rows = Block(
        along_x(left.first, own.first, right.first, own_potential[0]),
        along_x(left.second, own.second, right.second, own_potential[1]),
    );
    let along_columns = Block(
        difference(own.first, below.second + own.second, below.first + above.first),
        difference(own.second, own.first + above.first, below.second + above.second),
    );
    return add_blocks(along_rows, stepping.y_weight, along_columns);
#else
    return Block(
        along_x(left.second, own.first, own.second, own_potential[0]),
        along_x(own.first, own.second, right.first, own_potential[1]),
    );
#endif
}
