// Advances a tile by whole RK4 steps: the fast path for a line or a plane. Flags add the equation's optional terms.
// Every stage spoils the tile's rim a little further in, so tiles overlap by HALO and keep only their core.

#import common/dispatch
#import nlse/absorption
#import nlse/stencil

@group(0) @binding(0) var<uniform> stepping: Stepping;
@group(1) @binding(0) var<storage, read> psi: array<vec2f>;
@group(1) @binding(1) var<storage, read_write> next_psi: array<vec2f>;
@group(1) @binding(2) var<storage, read> ratios: array<vec2f>;
// The potential at the step's start, middle and end.
@group(1) @binding(3) var<storage, read> potential: array<f32>;
@group(1) @binding(4) var<storage, read> middle_potential: array<f32>;
@group(1) @binding(5) var<storage, read> end_potential: array<f32>;

const CORE = TILE - 2 * HALO;

// The half steps that the stage in hand lies past the start.
var<private> moment: i32;
var<private> own_potential: mat2x4f;
// The first node of the tile.
var<private> origin: vec2i;
var<private> thread: i32;
// Its nodes, brought into the box: each quad's columns and row.
var<private> columns: array<vec4i, 2>;
var<private> rows: vec2i;

fn potential_at(index: i32) -> f32 {
#if MOVING
    return select(select(potential[index], middle_potential[index], moment == 1), end_potential[index], moment == 2);
#else
    return potential[index];
#endif
}

fn quad_indices(number: i32) -> vec4i {
    return rows[number] * stepping.equation.lattice.counts.x + columns[number];
}

fn load_psi(number: i32) -> Quad {
    let at = quad_indices(number);
    return Quad(psi[at.x], psi[at.y], psi[at.z], psi[at.w]);
}

fn potential_of_quad(number: i32) -> vec4f {
    let at = quad_indices(number) & vec4i(stepping.equation.potential_mask);
#if MOVING
    if moment == 1 {
        return vec4f(middle_potential[at.x], middle_potential[at.y], middle_potential[at.z], middle_potential[at.w]);
    } else if moment == 2 {
        return vec4f(end_potential[at.x], end_potential[at.y], end_potential[at.z], end_potential[at.w]);
    }
#endif
    return vec4f(potential[at.x], potential[at.y], potential[at.z], potential[at.w]);
}

fn load_potential() {
    own_potential = mat2x4f(potential_of_quad(0), potential_of_quad(1)) * stepping.per_unit;
}

// Goes on to the potential half a step later. It differs only in the rows where it moves.
fn move_potential() {
    moment++;
    if any((rows >= stepping.moving_rows.xx) & (rows < stepping.moving_rows.yy)) {
        load_potential();
    }
}

// Goes through workgroup memory so that neighbouring invocations write neighbouring nodes.
fn store_core() {
    // Whoever has an edge node's inward neighbour has the edge node too.
    let first = first_inner() - origin;
    let end = last_inner() + 1 - origin;
    let rim = 1 - stepping.equation.lattice.periodic.xy;
    let low = HALO - select(vec2i(0), rim, first == HALO);
    let high = select(HALO + CORE, end + rim, end <= HALO + CORE);
#if PLANE
    const STRIDE = vec2i(0, ROWS / 4);
    let start = vec2i(0, low.y) + vec2i(vec2u(u32(thread) % u32(TILE.x), u32(thread) / u32(TILE.x)));
    let takes_part = start.x >= low.x && thread < TILE.x * STRIDE.y;
#else
    const STRIDE = vec2i(THREADS, 0);
    let start = vec2i(low.x + thread, 0);
    let takes_part = true;
#endif
    for (var local = start; takes_part && all(local < high); local += STRIDE) {
        let node = origin + local;
        let at = slot(local);
        next_psi[node.y * stepping.equation.lattice.counts.x + node.x] = tile[at.x][at.y][at.z];
    }
}

// Shows a block to the whole workgroup, and returns it with any edge nodes filled in.
fn share(block: Block, meets_edge: bool) -> Block {
    publish(block, thread);
    workgroupBarrier();
#if BOUNDED
    if meets_edge {
        fill_edges(origin, thread);
        return published(thread);
    }
#endif
    return block;
}

fn stage(trial: Block, number: u32, meets_edge: bool) -> Block {
    let change = block_slope(share(trial, meets_edge), own_potential, thread);
    workgroupBarrier();
#if MOVING
    if stepping.moving_rows.y > 0 && (number & 1u) == 0u {
        move_potential();
    }
#endif
    return change;
}

// Classical Runge–Kutta: ψ + dt (k1 + 2 k2 + 2 k3 + k4)/6.
fn runge_kutta_step(start: Block, meets_edge: bool) -> Block {
    let dt = stepping.time_step;
    let k1 = stage(start, 0u, meets_edge);
    let k2 = stage(add_blocks(start, 0.5 * dt, k1), 1u, meets_edge);
    var sum = add_blocks(k1, 2.0, k2);
    let k3 = stage(add_blocks(start, 0.5 * dt, k2), 2u, meets_edge);
    sum = add_blocks(sum, 2.0, k3);
    let k4 = stage(add_blocks(start, dt, k3), 3u, meets_edge);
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
    let first = first_inner() + vec2i(place) * CORE - HALO;
    let meets_edge = any(is_bounded() & ((first < first_inner()) | (first + TILE - 1 > last_inner())));
    origin = first;
    thread = i32(invocation);
    let corner = origin + vec2i(vec2u(invocation % COLUMNS, invocation / COLUMNS)) * BLOCK;
    columns[0] = folded_four(corner.x, 0);
#if PLANE
    columns[1] = columns[0];
    rows = folded_four(corner.y, 1).xy;
#else
    columns[1] = folded_four(corner.x + 4, 0);
#endif
    load_potential();

    var block = Block(load_psi(0), load_psi(1));
#if PLANE
    block = runge_kutta_step(block, meets_edge);
#else
    for (var n = 0u; n < stepping.steps; n++) {
        // Times a 1 that no compiler can tell. NVIDIA's keeps two copies of a vector that a loop carries and stores.
        block = runge_kutta_step(add_blocks(Block(), f32(stepping.steps > 0u), block), meets_edge);
    }
#endif
    share(block, meets_edge);
    store_core();
}
