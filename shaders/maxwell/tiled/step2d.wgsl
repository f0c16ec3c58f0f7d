// Yee's leapfrog in 2D, with temporal blocking: up to HALO steps of a 64×64 tile in one dispatch.
// Each invocation keeps a 4×4 block in registers, a row to a vector, and passes only its edges on.
// Errors creep in from the rim one cell a step, so only the middle is stored.
//
// Tiles overlap, and neighbours may run different variants of this file. So that they agree to the bit, every term
// is its own fma, and whatever a variant leaves out is an exact multiplication by 1 or addition of 0.

#import maxwell/tiled/stepping

alias Block = mat4x4f;

struct Edges {
    column: vec4f,
    row: vec4f,
}

const SIDE = 16u;
const LANES = vec4i(0, 1, 2, 3);

var<workgroup> e_edges: array<Edges, SIDE * SIDE>;
var<workgroup> h_edges: array<Edges, SIDE * SIDE>;

var<private> cell: vec3i;
// Where this block's coefficients and currents start.
var<private> entry: vec2i;

fn filled(row: vec4f) -> Block {
    return Block(row, row, row, row);
}

fn by_rows(values: vec4f) -> Block {
    return Block(values.xxxx, values.yyyy, values.zzzz, values.wwww);
}

fn times(a: Block, b: Block) -> Block {
    return Block(a[0] * b[0], a[1] * b[1], a[2] * b[2], a[3] * b[3]);
}

fn times_plus(a: Block, b: Block, c: Block) -> Block {
    return Block(fma(a[0], b[0], c[0]), fma(a[1], b[1], c[1]), fma(a[2], b[2], c[2]), fma(a[3], b[3], c[3]));
}

fn forward_x(a: Block, next: vec4f) -> Block {
    return Block(vec4f(a[0].yzw, next.x), vec4f(a[1].yzw, next.y), vec4f(a[2].yzw, next.z), vec4f(a[3].yzw, next.w)) - a;
}

fn forward_y(a: Block, next: vec4f) -> Block {
    return Block(a[1], a[2], a[3], next) - a;
}

fn backward_x(a: Block, last: vec4f) -> Block {
    return a - Block(vec4f(last.x, a[0].xyz), vec4f(last.y, a[1].xyz), vec4f(last.z, a[2].xyz), vec4f(last.w, a[3].xyz));
}

fn backward_y(a: Block, last: vec4f) -> Block {
    return a - Block(last, a[0], a[1], a[2]);
}

// The four quads of a block.
fn rows_from(first: i32, size: vec3i) -> vec4i {
    return first + LANES * (size.x >> 2u);
}

fn field_rows(plane: i32) -> vec4i {
    return rows_from(field_quad(plane, cell), mesh.size.xyz);
}

fn load_e(rows: vec4i) -> Block {
    return Block(old_e[rows.x], old_e[rows.y], old_e[rows.z], old_e[rows.w]);
}

fn load_h(rows: vec4i) -> Block {
    return Block(old_h[rows.x], old_h[rows.y], old_h[rows.z], old_h[rows.w]);
}

fn store_e(rows: vec4i, block: Block) {
    new_e[rows.x] = block[0];
    new_e[rows.y] = block[1];
    new_e[rows.z] = block[2];
    new_e[rows.w] = block[3];
}

fn store_h(rows: vec4i, block: Block) {
    new_h[rows.x] = block[0];
    new_h[rows.y] = block[1];
    new_h[rows.z] = block[2];
    new_h[rows.w] = block[3];
}

fn table_block(first: i32) -> Block {
    return Block(tables[first], tables[first + 1], tables[first + 2], tables[first + 3]);
}

fn coefficient(kind: i32, axis: i32) -> Block {
    return table_block(entry.x + (kind + plane_of(axis)) * BLOCK_QUADS);
}

fn gain(component: i32) -> Block {
#if MATTER
    if component < 3 {
        return coefficient(ELECTRIC_GAIN, component);
    }
#endif
#if MAGNETIC
    return coefficient(MAGNETIC_GAIN, component - 3);
#else
    return filled(vec4f(1.0));
#endif
}

// A conductor may have been moved over the field since the last dispatch.
fn load_electric(axis: i32) -> Block {
    let open = gain(axis);
    return times(load_e(field_rows(plane_of(axis))), Block(sign(open[0]), sign(open[1]), sign(open[2]), sign(open[3])));
}

fn add_sources(field: Block, component: i32, step: u32) -> Block {
    var driven = field;
#if MATTER
    var at = entry.y;
    while at != 0 {
        let header = tables[at];
        if i32(header.y) == component {
            let signal = signal_of(header, step);
            let first = table_block(at + 1) * signal.x;
            let current = times_plus(table_block(at + 1 + BLOCK_QUADS), filled(signal.yyyy), first);
            driven = times_plus(gain(component), current, driven);
        }
        at = select(0, at + SOURCE_QUADS, header.z != 0.0);
    }
#endif
    return driven;
}

fn add_term(field: Block, component: i32, courant: f32, difference: Block) -> Block {
    return times_plus(gain(component) * courant, difference, field);
}

// Ohmic loss, and the Drude current by an auxiliary differential equation: ∂J/∂t = ωp² E − νJ.
fn through_matter(field: Block, axis: i32, plasma: ptr<function, Block>) -> Block {
    var result = field;
#if LOSSY
    result = times(coefficient(KEEP, axis), field);
#endif
#if PLASMA
    *plasma = times_plus(coefficient(PLASMA_DRIVE, axis), field, times(coefficient(PLASMA_KEEP, axis), *plasma));
    result = times_plus(gain(axis) * -1.0, *plasma, result);
#endif
    return result;
}

// The convolutional PML: ψ ← b ψ + a ∂F, and the curl takes ∂F + ψ.
fn stretch(difference: Block, axis: i32, is_magnetic: bool, psi: ptr<function, Block>) -> Block {
#if ABSORBING
    if in_pml(axis, cell) {
        let at = profile_quad(axis, is_magnetic, cell[axis]);
        if axis == 0 {
            *psi = times_plus(filled(tables[at]), *psi, times(filled(tables[at + 1]), difference));
        } else {
            *psi = times_plus(by_rows(tables[at]), *psi, times(by_rows(tables[at + 1]), difference));
        }
        return difference + *psi;
    }
#endif
    return difference;
}

fn psi_rows(axis: i32) -> vec4i {
    return rows_from(psi_quad(axis, 0, cell), psi_size(axis));
}

@compute @workgroup_size(SIDE, SIDE)
fn step_fields(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_id) lane: vec3u,
    @builtin(local_invocation_index) own: u32,
) {
    let tile = flat_group(group, groups);
    if tile >= stepping.count {
        return;
    }
    // A tile may overhang the storage. There it repeats the last block, which is a whole halo from any that is stored.
    cell = vec3i(min(tiles[stepping.first + tile] + 4 * vec2i(lane.xy), mesh.size.xy - 4), 0);
#if MATTER
    entry = blocks[block_of(cell)];
#endif
    let off_x = off_walls(0, cell.x + LANES);
    let off_y = off_walls(1, cell.y + LANES);
    let is_at_wall = any(off_x * off_y == vec4f(0.0));
    let courant = mesh.courant.xy;

#if TE
    var ex = load_electric(0);
    var ey = load_electric(1);
    var hz = load_h(field_rows(0));
#else
    var ez = load_electric(2);
    var hx = load_h(field_rows(0));
    var hy = load_h(field_rows(1));
#endif
    var plasma_0: Block;
    var plasma_1: Block;
#if PLASMA
    plasma_0 = load_e(field_rows(ELECTRIC_PLANES));
#if TE
    plasma_1 = load_e(field_rows(ELECTRIC_PLANES + 1));
#endif
#endif
    var e_psi_x: Block;
    var e_psi_y: Block;
    var h_psi_x: Block;
    var h_psi_y: Block;
#if ABSORBING
    if in_pml(0, cell) {
        e_psi_x = load_e(psi_rows(0));
        h_psi_x = load_h(psi_rows(0));
    }
    if in_pml(1, cell) {
        e_psi_y = load_e(psi_rows(1));
        h_psi_y = load_h(psi_rows(1));
    }
#endif

    // At the rim these wrap round to the wrong neighbour, which is as good as none.
    let around = (own + vec4u(1u, SIDE, SIDE * SIDE - 1u, SIDE * SIDE - SIDE)) % (SIDE * SIDE);
    for (var step = 0u; step < stepping.steps; step++) {
#if TE
        e_edges[own] = Edges(transpose(ey)[0], ex[0]);
        workgroupBarrier();
        hz = add_term(hz, 5, -courant.x, stretch(forward_x(ey, e_edges[around.x].column), 0, true, &h_psi_x));
        hz = add_term(hz, 5, courant.y, stretch(forward_y(ex, e_edges[around.y].row), 1, true, &h_psi_y));
        hz = add_sources(hz, 5, step);

        h_edges[own] = Edges(transpose(hz)[3], hz[3]);
        workgroupBarrier();
        ex = through_matter(ex, 0, &plasma_0);
        ey = through_matter(ey, 1, &plasma_1);
        ey = add_term(ey, 1, -courant.x, stretch(backward_x(hz, h_edges[around.z].column), 0, false, &e_psi_x));
        ex = add_term(ex, 0, courant.y, stretch(backward_y(hz, h_edges[around.w].row), 1, false, &e_psi_y));
        ex = add_sources(ex, 0, step);
        ey = add_sources(ey, 1, step);
        if is_at_wall {
            ex = times(ex, by_rows(off_y));
            ey = times(ey, filled(off_x));
        }
#else
        e_edges[own] = Edges(transpose(ez)[0], ez[0]);
        workgroupBarrier();
        hy = add_term(hy, 4, courant.x, stretch(forward_x(ez, e_edges[around.x].column), 0, true, &h_psi_x));
        hx = add_term(hx, 3, -courant.y, stretch(forward_y(ez, e_edges[around.y].row), 1, true, &h_psi_y));
        hx = add_sources(hx, 3, step);
        hy = add_sources(hy, 4, step);

        h_edges[own] = Edges(transpose(hy)[3], hx[3]);
        workgroupBarrier();
        ez = through_matter(ez, 2, &plasma_0);
        ez = add_term(ez, 2, courant.x, stretch(backward_x(hy, h_edges[around.z].column), 0, false, &e_psi_x));
        ez = add_term(ez, 2, -courant.y, stretch(backward_y(hx, h_edges[around.w].row), 1, false, &e_psi_y));
        ez = add_sources(ez, 2, step);
        if is_at_wall {
            ez = times(times(ez, filled(off_x)), by_rows(off_y));
        }
#endif
    }

    let is_halo = any(lane.xy < vec2u(HALO / 4)) || any(lane.xy >= vec2u(SIDE - HALO / 4));
    if is_halo || any(cell.xy >= mesh.size.xy - mesh.margin.xy) {
        return;
    }
#if TE
    store_e(field_rows(0), ex);
    store_e(field_rows(1), ey);
    store_h(field_rows(0), hz);
#else
    store_e(field_rows(0), ez);
    store_h(field_rows(0), hx);
    store_h(field_rows(1), hy);
#endif
#if PLASMA
    store_e(field_rows(ELECTRIC_PLANES), plasma_0);
#if TE
    store_e(field_rows(ELECTRIC_PLANES + 1), plasma_1);
#endif
#endif
#if ABSORBING
    if in_pml(0, cell) {
        store_e(psi_rows(0), e_psi_x);
        store_h(psi_rows(0), h_psi_x);
    }
    if in_pml(1, cell) {
        store_e(psi_rows(1), e_psi_y);
        store_h(psi_rows(1), h_psi_y);
    }
#endif
}
