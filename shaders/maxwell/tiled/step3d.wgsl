// Yee's leapfrog in 3D, with temporal blocking: up to LEVELS steps while each value crosses the memory bus once.
// A workgroup marches a sheet of quads along z. Each time level works one plane behind the level before it, and keeps
// one plane of E and one of H in registers. Errors creep in from the rim one cell a step, so only the middle is stored.
//
// As in 2D, every term is its own fma, so that all variants of this file agree to the bit.

#import common/math
#import maxwell/tiled/stepping

// The x, y and z components of a quad.
alias Vector = mat3x4f;
// The differences along one axis of the two components that follow it in the cycle x, y, z.
alias Pair = mat2x4f;

// What a lane shows its neighbours: x and z to the next row, and one cell of y and z to the next quad.
var<workgroup> sheet_x: array<vec4f, SHEETS * THREADS>;
var<workgroup> sheet_z: array<vec4f, SHEETS * THREADS>;
var<workgroup> sheet_ends: array<vec2f, SHEETS * THREADS>;

// The state of a quad's matter and absorbing layers: the Drude current, the poles, and ψ of E and of H along each axis.
struct Auxiliary {
    plasma: Vector,
#if DISPERSIVE
    oscillators: array<array<Oscillator, 3>, POLES>,
#endif
    psi: array<Pair, 2 * PML_AXES>,
}

// What a level keeps from one plane to the next: E before its step, and the H and the rest that it made.
struct Level {
    e: Vector,
    h: Vector,
    auxiliary: Auxiliary,
}

// A quad at one level.
struct Site {
    cell: vec3i,
    at: i32,
    level: u32,
    // Whether this is the last level, in a cell that the workgroup owns.
    stores: bool,
    coefficients: i32,
    currents: i32,
}

var<private> own: u32;
var<private> lane: Lane;
var<private> column: vec2i;
var<private> is_beside_wall: bool;
// From a quad to the one in the next row.
var<private> to_next_row: i32;
// The planes that it owns.
var<private> planes: vec2i;

// What each level hands to the next: E of the plane above, and H and the rest of that level's own plane.
var<private> e: Vector;
var<private> h: Vector;
var<private> auxiliary: Auxiliary;

fn times(a: Vector, b: Vector) -> Vector {
    return Vector(a[0] * b[0], a[1] * b[1], a[2] * b[2]);
}

fn times_plus(a: Vector, b: Vector, c: Vector) -> Vector {
    return Vector(fma(a[0], b[0], c[0]), fma(a[1], b[1], c[1]), fma(a[2], b[2], c[2]));
}

fn signs(a: Vector) -> Vector {
    return Vector(sign(a[0]), sign(a[1]), sign(a[2]));
}

// A periodic axis wraps round. Beyond a wall all is zero, so any cell there serves.
fn folded(axis: i32, along: i32) -> i32 {
    let node = along - mesh.margin[axis];
    if u32(node) < u32(mesh.cells[axis]) {
        return along;
    } else if mesh.low_wall[axis] < 0 {
        return mesh.margin[axis] + wrap(node, mesh.cells[axis]);
    }
    return clamp(along, 0, mesh.size[axis] - 1);
}

// The folded plane above the folded plane `z`, which stands for `along`.
fn plane_above(z: i32, along: i32) -> i32 {
    if mesh.low_wall.z < 0 {
        return select(z + 1, mesh.margin.z, z + 1 == mesh.margin.z + mesh.cells.z);
    }
    return clamp(along + 1, 0, mesh.size.z - 1);
}

fn quad_of_plane(z: i32) -> i32 {
    return field_quad(0, vec3i(column, z));
}

fn load_e(at: i32) -> Vector {
    return Vector(old_e[at], old_e[at + mesh.plane_quads], old_e[at + 2 * mesh.plane_quads]);
}

fn load_h(at: i32) -> Vector {
    return Vector(old_h[at], old_h[at + mesh.plane_quads], old_h[at + 2 * mesh.plane_quads]);
}

fn store_e(at: i32, vector: Vector) {
    new_e[at] = vector[0];
    new_e[at + mesh.plane_quads] = vector[1];
    new_e[at + 2 * mesh.plane_quads] = vector[2];
}

fn store_h(at: i32, vector: Vector) {
    new_h[at] = vector[0];
    new_h[at + mesh.plane_quads] = vector[1];
    new_h[at + 2 * mesh.plane_quads] = vector[2];
}

fn write_tape(at: i32, vector: Vector) {
    tape[at] = bitcast<vec4i>(vector[0] * one());
    tape[at + BLOCK_QUADS] = bitcast<vec4i>(vector[1] * one());
    tape[at + 2 * BLOCK_QUADS] = bitcast<vec4i>(vector[2] * one());
}

fn coefficient(site: Site, kind: i32) -> Vector {
    let at = site.coefficients + kind * BLOCK_QUADS;
    return Vector(tables[at], tables[at + BLOCK_QUADS], tables[at + 2 * BLOCK_QUADS]);
}

fn gain_at(site: Site, is_magnetic: bool) -> Vector {
#if MATTER
    if !is_magnetic {
        return coefficient(site, ELECTRIC_GAIN);
    }
#endif
#if MAGNETIC
    return coefficient(site, MAGNETIC_GAIN);
#else
    return Vector(vec4f(1.0), vec4f(1.0), vec4f(1.0));
#endif
}

// `first` is 0 for the sources of E and 3 for those of H.
fn add_sources(field: Vector, gain: Vector, site: Site, first: f32) -> Vector {
    var driven = field;
#if MATTER
    var at = site.currents;
    while at != 0 {
        let header = tables[at];
        let current = current_of(header, at + 1 + quad_in_block(site.cell), site.level);
        let chosen = vec3f(vec3f(header.y - first) == vec3f(0.0, 1.0, 2.0));
        driven = times_plus(gain, Vector(current * chosen.x, current * chosen.y, current * chosen.z), driven);
        at = select(0, at + SOURCE_QUADS, header.z != 0.0);
    }
#endif
    return driven;
}

// The difference of one component drives the other, whose ψ this is.
fn psi_quads(axis: i32, cell: vec3i) -> vec2i {
    return vec2i(psi_quad(axis, 1, cell), psi_quad(axis, 0, cell));
}

fn load_psi(axis: i32, cell: vec3i) {
    if in_pml(axis, cell) {
        let at = psi_quads(axis, cell);
        auxiliary.psi[psi_slot(axis, false)] = Pair(old_e[at.x], old_e[at.y]);
        auxiliary.psi[psi_slot(axis, true)] = Pair(old_h[at.x], old_h[at.y]);
    }
}

// All that the first level takes from memory is asked for at once.
fn load_plane(z: i32, above: i32) {
    e = load_e(quad_of_plane(above));
    h = load_h(quad_of_plane(z));
    auxiliary = Auxiliary();
#if PLASMA
    auxiliary.plasma = load_e(quad_of_plane(z) + 3 * mesh.plane_quads);
#endif
#if DISPERSIVE
    visit_poles(LOAD, Vector(), Site(vec3i(), quad_of_plane(z), 0u, false, 0, 0));
#endif
#if ABSORBING
    load_psi(0, vec3i(column, z));
    load_psi(1, vec3i(column, z));
    load_psi(2, vec3i(column, z));
#endif
}

// The convolutional PML: ψ ← b ψ + a ∂F, and the curl takes ∂F + ψ.
fn stretch(differences: Pair, axis: i32, is_magnetic: bool, site: Site) -> Pair {
#if ABSORBING
    if in_pml(axis, site.cell) {
        let profile = profile_quad(axis, is_magnetic, site.cell[axis]);
        var decay = tables[profile];
        var gain = tables[profile + 1];
        if axis != 0 {
            decay = vec4f(tables[profile][site.cell[axis] & 3]);
            gain = vec4f(tables[profile + 1][site.cell[axis] & 3]);
        }
        let at = psi_quads(axis, site.cell);
        let slot = psi_slot(axis, is_magnetic);
        var psi = auxiliary.psi[slot];
        psi = Pair(fma(decay, psi[0], gain * differences[0]), fma(decay, psi[1], gain * differences[1]));
        auxiliary.psi[slot] = psi;
        if site.stores && is_magnetic {
            new_h[at.x] = psi[0];
            new_h[at.y] = psi[1];
        } else if site.stores {
            new_e[at.x] = psi[0];
            new_e[at.y] = psi[1];
        }
        return differences + psi;
    }
#endif
    return differences;
}

// field + gain dt ∇×F for E, and field − gain dt ∇×F for H.
fn add_curl(field: Vector, gain: Vector, along_x: Pair, along_y: Pair, along_z: Pair, is_magnetic: bool, site: Site) -> Vector {
    let x = stretch(along_x, 0, is_magnetic, site);
    let y = stretch(along_y, 1, is_magnetic, site);
    let z = stretch(along_z, 2, is_magnetic, site);
    let c = select(mesh.courant, -mesh.courant, is_magnetic);
    let half = times_plus(Vector(gain[0] * c.y, gain[1] * c.z, gain[2] * c.x), Vector(y[0], z[0], x[0]), field);
    return times_plus(Vector(gain[0] * -c.z, gain[1] * -c.x, gain[2] * -c.y), Vector(z[1], x[1], y[1]), half);
}

// A neighbouring row's z and x, and a neighbouring quad's nearest y and z.
struct Neighbours {
    row: Pair,
    ends: vec2f,
}

// With two sheets, which take turns, one barrier is enough.
fn exchange(shown: Vector, ends: vec2f, row: u32, quad: u32, turn: u32) -> Neighbours {
    let sheet = turn % SHEETS * THREADS;
    if SHEETS == 1 {
        workgroupBarrier();
    }
    sheet_x[sheet + own] = shown[0];
    sheet_z[sheet + own] = shown[2];
    sheet_ends[sheet + own] = ends;
    workgroupBarrier();
    return Neighbours(Pair(sheet_z[sheet + row], sheet_x[sheet + row]), sheet_ends[sheet + quad]);
}

// The first level's neighbours are still in memory.
// `level` is the site's. It comes apart because a barrier depends on it, and Tint takes all of a site to vary.
fn e_ahead(shown: Vector, site: Site, level: u32, turn: u32) -> Neighbours {
    if level == 0u {
        let row = site.at + to_next_row;
        let quad = min(site.at + 1, mesh.first_plane + mesh.plane_quads - 1) + vec2i(1, 2) * mesh.plane_quads;
        return Neighbours(Pair(old_e[row + 2 * mesh.plane_quads], old_e[row]), vec2f(old_e[quad.x].x, old_e[quad.y].x));
    }
    return exchange(shown * one(), vec2f(shown[1].x, shown[2].x), min(own + lane.row, THREADS - 1u), min(own + 1u, THREADS - 1u), turn);
}

// Faraday's law: μ ∂H/∂t = −∇×E.
fn next_h(here: Vector, ahead: Neighbours, site: Site) -> Vector {
    let along_x = Pair(vec4f(here[1].yzw, ahead.ends.x) - here[1], vec4f(here[2].yzw, ahead.ends.y) - here[2]);
    let along_y = ahead.row - Pair(here[2], here[0]);
    let along_z = Pair(e[0] - here[0], e[1] - here[1]);
    let gain = gain_at(site, true);
    return add_sources(add_curl(h, gain, along_x, along_y, along_z, true, site), gain, site, 3.0);
}

#if DISPERSIVE
// What is done to each pole.
const LOAD = 0;
const STEP = 1;

// It returns `change`, with what a step of this pole adds to the polarisation.
fn visit_pole(action: i32, pole: i32, field: Vector, site: Site, change: Vector) -> Vector {
    let own = &auxiliary.oscillators[pole];
    let at = site.at + vec2i(pole_plane(pole, false), pole_plane(pole, true)) * mesh.plane_quads;
    if action == LOAD {
        let moved = load_e(at.x);
        let speed = load_e(at.y);
        *own = array(Oscillator(moved[0], speed[0]), Oscillator(moved[1], speed[1]), Oscillator(moved[2], speed[2]));
        return change;
    }
#if ABSORBING
    let keep = coefficient(site, POLE_KEEP);
#else
    let keep = Vector(vec4f(1.0), vec4f(1.0), vec4f(1.0));
#endif
    *own = array(oscillated(own[0], pole, field[0], keep[0]), oscillated(own[1], pole, field[1], keep[1]), oscillated(own[2], pole, field[2], keep[2]));
    let weight = coefficient(site, POLE_WEIGHT + 3 * pole);
    let speed = Vector(own[0].speed, own[1].speed, own[2].speed);
    if site.stores {
        // An oscillator that has no weight is left at rest.
        store_e(at.x, times(signs(weight), Vector(own[0].moved, own[1].moved, own[2].moved)));
        store_e(at.y, times(signs(weight), speed));
    }
    return times_plus(weight, speed, change);
}

// A few poles are written out, since compilers keep an array that a loop runs over in memory.
fn visit_poles(action: i32, field: Vector, site: Site) -> Vector {
    var change = Vector();
    if POLES > 3 {
        for (var pole = 0; pole < POLES; pole++) {
            change = visit_pole(action, pole, field, site, change);
        }
        return change;
    }
    change = visit_pole(action, 0, field, site, change);
    if POLES > 1 {
        change = visit_pole(action, 1, field, site, change);
    }
    if POLES > 2 {
        change = visit_pole(action, 2, field, site, change);
    }
    return change;
}
#endif

// Ohmic loss; and by auxiliary differential equations, the Drude current, ∂J/∂t = ωp² E − νJ, and the Lorentz poles.
fn through_matter(field: Vector, gain: Vector, site: Site) -> Vector {
    var result = field;
#if LOSSY
    result = times(coefficient(site, KEEP), field);
#endif
#if MATTER
    // A conductor may have been moved over the field since the last dispatch.
    if site.level == 0u {
        result = times(result, signs(gain));
    }
#endif
#if PLASMA
    auxiliary.plasma = times_plus(coefficient(site, PLASMA_DRIVE), field, times(coefficient(site, PLASMA_KEEP), auxiliary.plasma));
    if site.stores {
        store_e(site.at + 3 * mesh.plane_quads, auxiliary.plasma);
    }
    result = times_plus(gain * -1.0, auxiliary.plasma, result);
#endif
#if DISPERSIVE
    result = times_plus(gain * -1.0, visit_poles(STEP, field, site), result);
#endif
    return result;
}

// Ampère's law: ε ∂E/∂t = ∇×H − σE − J.
fn next_e(here: Vector, made: Vector, below: Vector, site: Site, turn: u32) -> Vector {
    let behind = exchange(made, vec2f(made[1].w, made[2].w), max(own, lane.row) - lane.row, max(own, 1u) - 1u, turn);
    let along_x = Pair(made[1] - vec4f(behind.ends.x, made[1].xyz), made[2] - vec4f(behind.ends.y, made[2].xyz));
    let along_y = Pair(made[2], made[0]) - behind.row;
    let along_z = Pair(made[0] - below[0], made[1] - below[1]);
    let gain = gain_at(site, false);
    let curled = add_curl(through_matter(here, gain, site), gain, along_x, along_y, along_z, false, site);
    let free = add_sources(curled, gain, site, 0.0);
    if is_beside_wall || site.cell.z == mesh.low_wall.z || site.cell.z == mesh.high_wall.z {
        let off_x = off_walls(0, site.cell.x + vec4i(0, 1, 2, 3));
        let off_y = off_walls(1, vec4i(site.cell.y));
        let off_z = off_walls(2, vec4i(site.cell.z));
        return times(free, Vector(off_y * off_z, off_z * off_x, off_x * off_y));
    }
    return free;
}

// Takes one level through one step, in the plane that lies so many behind `front`, and is stored at `folded_z`.
fn step_level(kept: ptr<function, Level>, level: u32, front: i32, folded_z: i32) {
    let z = front - i32(level);
    let cell = vec3i(column, folded_z);
    let owns = lane.is_owner && z >= planes.x && z < planes.y;
    var site = Site(cell, field_quad(0, cell), level, owns && level + 1u == stepping.steps, 0, 0);
#if MATTER
    let entry = blocks[block_of(cell)];
    site.coefficients = entry.x + quad_in_block(cell);
    site.currents = entry.y;
#endif
    let before = *kept;
    if stepping.is_taping != 0u && owns {
        let record = record_of(block_of(cell));
        if record != 0 {
            let at = taped_quad(record, i32(stepping.steps - level), 0) + quad_in_block(cell);
            write_tape(at, before.e);
            write_tape(at + 3 * BLOCK_QUADS, h);
        }
    }
    // A plane has an odd number of exchanges, so its parity sets whose turn comes first.
    let turn = bitcast<u32>(front);
    let made_h = next_h(before.e, e_ahead(before.e, site, level, turn + 1u), site);
    let made_e = next_e(before.e, made_h, before.h, site, turn);
    if site.stores {
        store_e(site.at, made_e);
        store_h(site.at, made_h);
    }
    *kept = Level(e, made_h, auxiliary);
    e = made_e;
    h = before.h;
    auxiliary = before.auxiliary;
}

@compute @workgroup_size(THREADS)
fn step_fields(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) invocation: u32,
) {
    let number = flat_group(group, groups);
    if number >= stepping.count {
        return;
    }
    let tile = tiles[stepping.first + number];
    own = invocation;
    lane = lane_in(tile, own, vec2i(4, 1));
    column = vec2i(min(lane.cell.x, mesh.size.x - 4), folded(1, lane.cell.y));
    to_next_row = (folded(1, column.y + 1) - column.y) * (mesh.size.x >> 2u);
    is_beside_wall = any(off_walls(0, column.x + vec4i(0, 1, 2, 3)) * off_walls(1, column.yyyy) == vec4f(0.0));
    planes = vec2i(tile.first.z, tile.end.z);

    let steps = i32(stepping.steps);
    // Each level's folded plane.
    var zs = vec3i(folded(2, planes.x - steps));
    var first: Level;
    var second: Level;
    var third: Level;
    first.e = load_e(quad_of_plane(zs.x));
    for (var front = tile.first.z - steps; front < tile.end.z + steps - 1; front++) {
        let above = plane_above(zs.x, front);
        load_plane(zs.x, above);
        step_level(&first, 0u, front, zs.x);
        if LEVELS > 1 && steps > 1 {
            step_level(&second, 1u, front, zs.y);
        }
        if LEVELS > 2 && steps > 2 {
            step_level(&third, 2u, front, zs.z);
        }
        zs = vec3i(above, zs.xy);
    }
}
