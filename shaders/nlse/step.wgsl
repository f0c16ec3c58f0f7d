// Advances a tile by whole RK4 steps: the fast path for a line or a plane with no loss, frame or moving potential.
// Every stage spoils the tile's rim a little further in, so tiles overlap by HALO and keep only their core.

#import common/dispatch
#import nlse/edges
#import nlse/stencil

@group(0) @binding(0) var<uniform> stepping: Stepping;
@group(1) @binding(0) var<storage, read> psi: array<vec2f>;
@group(1) @binding(1) var<storage, read_write> next_psi: array<vec2f>;
@group(1) @binding(2) var<storage, read> potential: array<f32>;
@group(1) @binding(3) var<storage, read> ratios: array<vec2f>;

const CORE = TILE - 2 * HALO;

fn quad_indices(first: vec2i) -> vec4i {
    let row = fold_in(first.y, 1) * stepping.equation.lattice.counts.x;
    if first.x >= 0 && first.x + 3 < stepping.equation.lattice.counts.x {
        return row + first.x + vec4i(0, 1, 2, 3);
    }
    return row + vec4i(fold_in(first.x, 0), fold_in(first.x + 1, 0), fold_in(first.x + 2, 0), fold_in(first.x + 3, 0));
}

fn load_psi(at: vec4i) -> Quad {
    return Quad(psi[at.x], psi[at.y], psi[at.z], psi[at.w]);
}

fn load_potential(at: vec4i) -> vec4f {
    return vec4f(potential[at.x], potential[at.y], potential[at.z], potential[at.w]) * stepping.per_unit;
}

// Goes through workgroup memory so that neighbouring invocations write neighbouring nodes.
fn store_core(origin: vec2i, thread: i32) {
    // Whoever has an edge node's inward neighbour has the edge node too.
    let first = first_inner() - origin;
    let end = last_inner() + 1 - origin;
    let rim = 1 - stepping.equation.lattice.periodic.xy;
    let low = HALO - select(vec2i(0), rim, first == HALO);
    let high = select(HALO + CORE, end + rim, end <= HALO + CORE);
    for (var n = low.y * TILE.x + thread; n < high.y * TILE.x; n += THREADS) {
        let local = vec2i(vec2u(u32(n) % u32(TILE.x), u32(n) / u32(TILE.x)));
        if local.x >= low.x && local.x < high.x {
            let node = origin + local;
            next_psi[node.y * stepping.equation.lattice.counts.x + node.x] = read_tile(local);
        }
    }
}

// Shows a block to the whole workgroup, and returns it with any edge nodes filled in.
fn share(block: Block, origin: vec2i, thread: i32) -> Block {
    publish(block, thread);
    workgroupBarrier();
#if BOUNDED
    if meets_edge(origin) {
        fill_edges(origin, thread);
        return published(thread);
    }
#endif
    return block;
}

// The Gross–Pitaevskii equation: ψ_t = −iHψ.
fn slope(block: Block, own_potential: mat2x4f, origin: vec2i, thread: i32) -> Block {
    let drive = minus_hamiltonian(share(block, origin, thread), own_potential, thread);
    workgroupBarrier();
    return Block(times_i(drive.first), times_i(drive.second));
}

// Classical Runge–Kutta: ψ + dt (k1 + 2 k2 + 2 k3 + k4)/6.
fn runge_kutta_step(start: Block, own_potential: mat2x4f, origin: vec2i, thread: i32) -> Block {
    let dt = stepping.time_step;
    let k1 = slope(start, own_potential, origin, thread);
    let k2 = slope(add_blocks(start, 0.5 * dt, k1), own_potential, origin, thread);
    var sum = add_blocks(k1, 2.0, k2);
    let k3 = slope(add_blocks(start, 0.5 * dt, k2), own_potential, origin, thread);
    sum = add_blocks(sum, 2.0, k3);
    let k4 = slope(add_blocks(start, dt, k3), own_potential, origin, thread);
    return add_blocks(start, dt / 6.0, add_blocks(sum, 1.0, k4));
}

@compute @workgroup_size(THREADS)
fn advance(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) invocation: u32,
) {
    let number = flat_group(group, groups);
    let place = vec2u(number % stepping.tiles.x, number / stepping.tiles.x);
    if place.y >= stepping.tiles.y {
        return;
    }
    let origin = first_inner() + vec2i(place) * CORE - HALO;
    let thread = i32(invocation);
    let corner = origin + vec2i(vec2u(invocation % COLUMNS, invocation / COLUMNS)) * BLOCK;
    let first = quad_indices(corner);
    let second = quad_indices(corner + SECOND_QUAD);
    let own_potential = mat2x4f(load_potential(first), load_potential(second));

    var block = Block(load_psi(first), load_psi(second));
#if PLANE
    block = runge_kutta_step(block, own_potential, origin, thread);
#else
    for (var n = 0u; n < stepping.steps; n++) {
        block = runge_kutta_step(block, own_potential, origin, thread);
    }
#endif
    share(block, origin, thread);
    store_core(origin, thread);
}
