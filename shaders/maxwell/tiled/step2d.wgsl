// Yee's leapfrog in 2D, with temporal blocking: several steps of a tile in one dispatch.
// Each invocation keeps a 4×4 block in registers, a row to a vector, and passes only its edges on.
// Errors creep in from the rim one cell a step, so only the middle is stored.
//
// Tiles overlap, and neighbours may run different variants of this file. So that they agree to the bit, every term
// is its own fma, and whatever a variant leaves out is an exact multiplication by 1 or addition of 0.

#import maxwell/tiled/stepping

alias Block = mat4x4f;

const LANES = vec4i(0, 1, 2, 3);

// Each block's first column and row of E, and its last of H. Apart, so that neighbours use different memory banks.
var<workgroup> e_columns: array<vec4f, THREADS>;
var<workgroup> e_rows: array<vec4f, THREADS>;
var<workgroup> h_columns: array<vec4f, THREADS>;
var<workgroup> h_rows: array<vec4f, THREADS>;

var<private> cell: vec3i;
// Where this block's coefficients and currents start.
var<private> entry: vec2i;
// Whether the whole tile lies in one plain object, with no source or absorbing layer.
var<private> is_filled: bool;
var<private> psi: array<Block, 2 * PML_AXES>;

// The axes of this polarisation's E.
#if TE
const E_AXES = vec2i(0, 2);
#else
const E_AXES = vec2i(2, 3);
#endif

#if DISPERSIVE
// For each component of E and each pole, the rows of a block.
var<private> oscillators: array<array<array<Oscillator, 4>, POLES>, E_AXES.y - E_AXES.x>;
#endif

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

fn signs(a: Block) -> Block {
    return Block(sign(a[0]), sign(a[1]), sign(a[2]), sign(a[3]));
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
    new_e[rows.x] = block[0] * one();
    new_e[rows.y] = block[1] * one();
    new_e[rows.z] = block[2] * one();
    new_e[rows.w] = block[3] * one();
}

fn store_h(rows: vec4i, block: Block) {
    new_h[rows.x] = block[0] * one();
    new_h[rows.y] = block[1] * one();
    new_h[rows.z] = block[2] * one();
    new_h[rows.w] = block[3] * one();
}

fn table_block(first: i32) -> Block {
    return Block(tables[first], tables[first + 1], tables[first + 2], tables[first + 3]);
}

fn coefficient(kind: i32, axis: i32) -> Block {
    let first = entry.x + (kind + plane_of(axis)) * BLOCK_QUADS;
    if is_filled {
        return filled(tables[first].xxxx);
    }
    return table_block(first);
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
#if DISPERSIVE
    visit_poles(LOAD, axis, Block());
#endif
    return times(load_e(field_rows(plane_of(axis))), signs(gain(axis)));
}

fn store_electric(axis: i32, field: Block, plasma: Block) {
    store_e(field_rows(plane_of(axis)), field);
#if PLASMA
    store_e(field_rows(ELECTRIC_PLANES + plane_of(axis)), plasma);
#endif
#if DISPERSIVE
    visit_poles(STORE, axis, field);
#endif
}

fn add_sources(field: Block, component: i32, step: u32) -> Block {
    var driven = field;
#if MATTER
    var at = select(entry.y, 0, is_filled);
    while at != 0 {
        let header = tables[at];
        if i32(header.y) == component {
            let current = Block(current_of(header, at + 1, step), current_of(header, at + 2, step), current_of(header, at + 3, step), current_of(header, at + 4, step));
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

#if DISPERSIVE
fn pole_weight(pole: i32, axis: i32) -> Block {
    return coefficient(POLE_WEIGHT + pole * ELECTRIC_PLANES, axis);
}

// What is done to each pole of a component.
const LOAD = 0;
const STEP = 1;
const STORE = 2;

// It returns `change`, with what a step of this pole adds to the polarisation.
fn visit_pole(action: i32, pole: i32, axis: i32, field: Block, change: Block) -> Block {
    let own = &oscillators[axis - E_AXES.x][pole];
    let planes = vec2i(pole_plane(pole, false), pole_plane(pole, true)) + plane_of(axis);
    if action == LOAD {
        let moved = load_e(field_rows(planes.x));
        let speed = load_e(field_rows(planes.y));
        *own = array(Oscillator(moved[0], speed[0]), Oscillator(moved[1], speed[1]), Oscillator(moved[2], speed[2]), Oscillator(moved[3], speed[3]));
    } else if action == STEP {
        var keep = filled(vec4f(1.0));
#if ABSORBING
        if !is_filled {
            keep = coefficient(POLE_KEEP, axis);
        }
#endif
        *own = array(oscillated(own[0], pole, field[0], keep[0]), oscillated(own[1], pole, field[1], keep[1]), oscillated(own[2], pole, field[2], keep[2]), oscillated(own[3], pole, field[3], keep[3]));
        return times_plus(pole_weight(pole, axis), Block(own[0].speed, own[1].speed, own[2].speed, own[3].speed), change);
    } else {
        // An oscillator that has no weight is left at rest.
        let present = signs(pole_weight(pole, axis));
        store_e(field_rows(planes.x), times(present, Block(own[0].moved, own[1].moved, own[2].moved, own[3].moved)));
        store_e(field_rows(planes.y), times(present, Block(own[0].speed, own[1].speed, own[2].speed, own[3].speed)));
    }
    return change;
}

// A few poles are written out, since compilers keep an array that a loop runs over in memory.
fn visit_poles(action: i32, axis: i32, field: Block) -> Block {
    var change = Block();
    if POLES > 3 {
        for (var pole = 0; pole < POLES; pole++) {
            change = visit_pole(action, pole, axis, field, change);
        }
        return change;
    }
    change = visit_pole(action, 0, axis, field, change);
    if POLES > 1 {
        change = visit_pole(action, 1, axis, field, change);
    }
    if POLES > 2 {
        change = visit_pole(action, 2, axis, field, change);
    }
    return change;
}
#endif

// Ohmic loss; and by auxiliary differential equations, the Drude current, ∂J/∂t = ωp² E − νJ, and the Lorentz poles.
fn through_matter(field: Block, axis: i32, plasma: ptr<function, Block>) -> Block {
    var result = field;
#if LOSSY
    result = times(coefficient(KEEP, axis), field);
#endif
#if PLASMA
    *plasma = times_plus(coefficient(PLASMA_DRIVE, axis), field, times(coefficient(PLASMA_KEEP, axis), *plasma));
    result = times_plus(gain(axis) * -1.0, *plasma, result);
#endif
#if DISPERSIVE
    result = times_plus(gain(axis) * -1.0, visit_poles(STEP, axis, field), result);
#endif
    return result;
}

// The convolutional PML: ψ ← b ψ + a ∂F, and the curl takes ∂F + ψ.
fn stretch(difference: Block, axis: i32, is_magnetic: bool) -> Block {
#if ABSORBING
    if !is_filled && in_pml(axis, cell) {
        let at = profile_quad(axis, is_magnetic, cell[axis]);
        let slot = psi_slot(axis, is_magnetic);
        if axis == 0 {
            psi[slot] = times_plus(filled(tables[at]), psi[slot], times(filled(tables[at + 1]), difference));
        } else {
            psi[slot] = times_plus(by_rows(tables[at]), psi[slot], times(by_rows(tables[at + 1]), difference));
        }
        return difference + psi[slot];
    }
#endif
    return difference;
}

// With both polarisations, each layer keeps two arrays a field, of which this one has one.
fn psi_rows(axis: i32, is_magnetic: bool) -> vec4i {
    let is_second = ((axis == 0) == is_magnetic) == (E_AXES.x == 0);
    return rows_from(psi_quad(axis, i32(FULL && is_second), cell), psi_size(axis));
}

fn load_psi(axis: i32) {
    if !is_filled && in_pml(axis, cell) {
        psi[psi_slot(axis, false)] = load_e(psi_rows(axis, false));
        psi[psi_slot(axis, true)] = load_h(psi_rows(axis, true));
    }
}

fn store_psi(axis: i32) {
    if !is_filled && in_pml(axis, cell) {
        store_e(psi_rows(axis, false), psi[psi_slot(axis, false)]);
        store_h(psi_rows(axis, true), psi[psi_slot(axis, true)]);
    }
}

fn write_tape(step: u32, component: i32, block: Block) {
    let plane = plane_of(component % 3) + component / 3 * ELECTRIC_PLANES;
    let number = block_of(cell);
    let at = taped_quad(tape[number >> 2u][number & 3], i32(stepping.steps - step), plane);
    tape[at] = bitcast<vec4i>(block[0] * one());
    tape[at + 1] = bitcast<vec4i>(block[1] * one());
    tape[at + 2] = bitcast<vec4i>(block[2] * one());
    tape[at + 3] = bitcast<vec4i>(block[3] * one());
}

fn step_tile(tile: Tile, own: u32) {
    let lane = lane_in(tile, own, vec2i(4));
    // A tile may overhang the storage. There it repeats a block that is beyond a wall, or a whole halo from any that it owns.
    cell = vec3i(clamp(lane.cell, vec2i(0), mesh.size.xy - 4), 0);
    let is_taped = stepping.is_taping != 0u && lane.is_owner && record_of(block_of(cell)) != 0;
#if MATTER
    entry = blocks[block_of(cell)];
#endif
    // Where in the block its walls lie.
    let walls = vec4i(mesh.low_wall.xy, mesh.high_wall.xy) - cell.xyxy;
    let is_at_wall = any(vec4u(walls) < vec4u(4u));
    let courant = mesh.courant.xy;

#if TE
    var ex = load_electric(0);
    var ey = load_electric(1);
    var hz = load_h(field_rows(plane_of(2)));
#else
    var ez = load_electric(2);
    var hx = load_h(field_rows(0));
    var hy = load_h(field_rows(1));
#endif
    var plasma_0: Block;
    var plasma_1: Block;
#if PLASMA
    plasma_0 = load_e(field_rows(ELECTRIC_PLANES + plane_of(E_AXES.x)));
#if TE
    plasma_1 = load_e(field_rows(ELECTRIC_PLANES + 1));
#endif
#endif
#if ABSORBING
    load_psi(0);
    load_psi(1);
#endif

    // At the rim these are the wrong neighbours, which are as good as none.
    let around = min(vec4u(own + 1u, own + lane.row, own - 1u, own - lane.row), vec4u(THREADS - 1u));
    for (var step = 0u; step < stepping.steps; step++) {
#if TE
        if is_taped {
            write_tape(step, 0, ex);
            write_tape(step, 1, ey);
            write_tape(step, 5, hz);
        }
        e_columns[own] = transpose(ey)[0];
        e_rows[own] = ex[0] * one();
        workgroupBarrier();
        hz = add_term(hz, 5, -courant.x, stretch(forward_x(ey, e_columns[around.x]), 0, true));
        hz = add_term(hz, 5, courant.y, stretch(forward_y(ex, e_rows[around.y]), 1, true));
        hz = add_sources(hz, 5, step);

        h_columns[own] = transpose(hz)[3];
        h_rows[own] = hz[3];
        workgroupBarrier();
        ex = through_matter(ex, 0, &plasma_0);
        ey = through_matter(ey, 1, &plasma_1);
        ey = add_term(ey, 1, -courant.x, stretch(backward_x(hz, h_columns[around.z]), 0, false));
        ex = add_term(ex, 0, courant.y, stretch(backward_y(hz, h_rows[around.w]), 1, false));
        ex = add_sources(ex, 0, step);
        ey = add_sources(ey, 1, step);
        if is_at_wall {
            ex = times(ex, by_rows(off_walls(1, cell.y + LANES)));
            ey = times(ey, filled(off_walls(0, cell.x + LANES)));
        }
#else
        if is_taped {
            write_tape(step, 2, ez);
            write_tape(step, 3, hx);
            write_tape(step, 4, hy);
        }
        e_columns[own] = transpose(ez)[0];
        e_rows[own] = ez[0] * one();
        workgroupBarrier();
        hy = add_term(hy, 4, courant.x, stretch(forward_x(ez, e_columns[around.x]), 0, true));
        hx = add_term(hx, 3, -courant.y, stretch(forward_y(ez, e_rows[around.y]), 1, true));
        hx = add_sources(hx, 3, step);
        hy = add_sources(hy, 4, step);

        h_columns[own] = transpose(hy)[3];
        h_rows[own] = hx[3];
        workgroupBarrier();
        ez = through_matter(ez, 2, &plasma_0);
        ez = add_term(ez, 2, courant.x, stretch(backward_x(hy, h_columns[around.z]), 0, false));
        ez = add_term(ez, 2, -courant.y, stretch(backward_y(hx, h_rows[around.w]), 1, false));
        ez = add_sources(ez, 2, step);
        if is_at_wall {
            ez = times(times(ez, filled(off_walls(0, cell.x + LANES))), by_rows(off_walls(1, cell.y + LANES)));
        }
#endif
    }

    if !lane.is_owner {
        return;
    }
    // So that the addresses are worked out again, and take no registers during the steps.
    cell.y *= i32(one());
#if TE
    store_electric(0, ex, plasma_0);
    store_electric(1, ey, plasma_1);
    store_h(field_rows(plane_of(2)), hz);
#else
    store_electric(2, ez, plasma_0);
    store_h(field_rows(0), hx);
    store_h(field_rows(1), hy);
#endif
#if ABSORBING
    store_psi(0);
    store_psi(1);
#endif
}

@compute @workgroup_size(THREADS)
fn step_fields(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) own: u32,
) {
    let number = flat_group(group, groups);
    if number >= stepping.count {
        return;
    }
    let tile = tiles[stepping.first + number];
#if FILLED_TILES
    // This compiles a second, lighter copy. In one dispatch, such tiles fill the time that the few slow ones take.
    if tile.first.w != 0 {
        is_filled = true;
        step_tile(tile, own);
        return;
    }
#endif
    step_tile(tile, own);
}
