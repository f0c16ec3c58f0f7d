// The right-hand side. 2SHOC's two passes add up to five points an axis, so its first pass is never stored.

#import nlse/tile

// (s|ψ|² − potential) ψ
fn local_term(q: Quad, own_potential: vec4f) -> Quad {
    let parts = transpose(q);
    let rate = fma(vec4f(stepping.medium.s), fma(parts[0], parts[0], parts[1] * parts[1]), -own_potential);
    return Quad(rate.x * q[0], rate.y * q[1], rate.z * q[2], rate.w * q[3]);
}

// Adds one axis of a∇²ψ, given the sums of the neighbours one and two nodes away. Differences come first, for f32.
fn add_axis(sum: Quad, centre: Quad, near: Quad, far: Quad, stiffness: f32) -> Quad {
#if FOURTH_ORDER
    let with_near = add(sum, stiffness * (4.0 / 3.0), add(near, -2.0, centre));
    return add(with_near, stiffness * (-1.0 / 12.0), add(far, -2.0, centre));
#else
    return add(sum, stiffness, add(near, -2.0, centre));
#endif
}

// Only the last two nodes of `left` and the first two of `right` are used, and so only they are fetched.
fn along_x(left: Quad, q: Quad, right: Quad, own_potential: vec4f) -> Quad {
    let near = Quad(left[3], q[0], q[1], q[2]) + Quad(q[1], q[2], q[3], right[0]);
    let far = Quad(left[2], left[3], q[0], q[1]) + Quad(q[2], q[3], right[0], right[1]);
    return add_axis(local_term(q, own_potential), q, near, far, stepping.medium.stiffness.x);
}

// a∇²ψ + (s|ψ|² − potential) ψ. Blocks on the tile's rim read the wrong neighbours, which only the halo sees.
fn minus_hamiltonian(own: Block, own_potential: mat2x4f, thread: i32) -> Block {
    let left = published(max(thread - 1, 0));
    let right = published(min(thread + 1, THREADS - 1));
#if PLANE
    let below = published(max(thread - COLUMNS, 0));
    let above = published(min(thread + COLUMNS, THREADS - 1));
    let first = along_x(left.first, own.first, right.first, own_potential[0]);
    let second = along_x(left.second, own.second, right.second, own_potential[1]);
    let stiffness = stepping.medium.stiffness.y;
    return Block(
        add_axis(first, own.first, below.second + own.second, below.first + above.first, stiffness),
        add_axis(second, own.second, own.first + above.first, below.second + above.second, stiffness),
    );
#else
    return Block(
        along_x(left.second, own.first, own.second, own_potential[0]),
        along_x(own.first, own.second, right.first, own_potential[1]),
    );
#endif
}
