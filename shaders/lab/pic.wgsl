// A plasma on a periodic line, a kernel for each of KEMPO1's stages.
//
// A position is a u32 that spans the box, so it wraps by itself: the cell is in its high bits. Ey, Ez, Jy and Jz sit
// on nodes, and Ex, Jx, By and Bz half a cell past them.

#import particles/boris
#import lab/grid

@group(0) @binding(0) var<uniform> line: Line;
// Four planes: positions, then the bits of each component of u = γv.
@group(1) @binding(0) var<storage, read_write> particles: array<u32>;
// Ex, Ey, Ez, By and Bz, a plane each.
@group(1) @binding(1) var<storage, read_write> fields: array<f32>;
// Three planes of sums, in units of 1 / SCALE. They are zero between steps.
@group(1) @binding(2) var<storage, read_write> currents: array<atomic<i32>>;

const EX = 0u;
const EY = 1u;
const EZ = 2u;
const BY = 3u;
const BZ = 4u;

fn at(plane: u32, cell: u32) -> u32 {
    return plane * line.cells + (cell & (line.cells - 1u));
}

fn cell_of(position: u32) -> u32 {
    return position >> line.offset_bits;
}

fn in_cells(distance: i32) -> f32 {
    return f32(distance) * line.cells_per_unit;
}

fn offset_of(position: u32) -> f32 {
    return in_cells(i32(position & ((1u << line.offset_bits) - 1u)));
}

fn momentum(n: u32) -> vec3f {
    return bitcast<vec3f>(vec3u(particles[line.count + n], particles[2u * line.count + n], particles[3u * line.count + n]));
}

fn velocity(n: u32) -> vec3f {
    let u = momentum(n);
    return u * inverseSqrt(1.0 + dot(u, u));
}

fn travel(v: vec3f) -> i32 {
    return i32(round(v.x * line.light_travel));
}

fn gather(plane: u32, position: u32) -> f32 {
    let left = fields[at(plane, cell_of(position))];
    return left + offset_of(position) * (fields[at(plane, cell_of(position) + 1u)] - left);
}

@compute @workgroup_size(GROUP)
fn velcty(place: Place, @builtin(num_workgroups) groups: vec3u) {
    let n = invocation(place, groups);
    if n < line.count {
        let x = particles[n];
        let staggered = x - (1u << (line.offset_bits - 1u));
        let e = vec3f(gather(EX, staggered), gather(EY, x), gather(EZ, x));
        let b = vec3f(GUIDE_FIELD, gather(BY, staggered), gather(BZ, staggered));
        let u = bitcast<vec3u>(boris_push(momentum(n), KICK * e, KICK * b));
        particles[line.count + n] = u.x;
        particles[2u * line.count + n] = u.y;
        particles[3u * line.count + n] = u.z;
    }
}

@compute @workgroup_size(GROUP)
fn positn(place: Place, @builtin(num_workgroups) groups: vec3u) {
    let n = invocation(place, groups);
    if n < line.count {
        particles[n] += u32(travel(velocity(n)));
    }
}

#if TILES
var<workgroup> window: array<atomic<i32>, 3 * GROUP>;
// The cell in the window's first slot.
var<private> origin: u32;
#endif

fn add(plane: u32, cell: u32, amount: f32) {
    let whole = i32(round(amount * SCALE));
#if TILES
    let slot = (cell - origin) & (line.cells - 1u);
    if slot < GROUP {
        atomicAdd(&window[plane * GROUP + slot], whole);
        return;
    }
#endif
    atomicAdd(&currents[at(plane, cell)], whole);
}

// The charge that crossed each cell's middle, and Jy and Jz at the midpoint of the move just made.
fn deposit(n: u32) {
    let v = velocity(n);
    let start = particles[n] - u32(travel(v));
    let offset = offset_of(start);
    let distance = in_cells(travel(v));
    let within = clamp(distance, -offset, 1.0 - offset);
    add(0u, cell_of(start), within);
    if distance != within {
        add(0u, cell_of(start) + select(1u, 0xffffffffu, distance < 0.0), distance - within);
    }
    let midpoint = start + u32(travel(v) >> 1u);
    let right = v.yz * offset_of(midpoint);
    add(1u, cell_of(midpoint), v.y - right.x);
    add(1u, cell_of(midpoint) + 1u, right.x);
    add(2u, cell_of(midpoint), v.z - right.y);
    add(2u, cell_of(midpoint) + 1u, right.y);
}

@compute @workgroup_size(GROUP)
fn currnt(place: Place, @builtin(num_workgroups) groups: vec3u) {
#if TILES
    // A workgroup takes a run of particles, which regrouping keeps within a subdomain or two.
    let first = flat_group(place.group, groups) * line.run;
    origin = cell_of(particles[min(first, line.count - 1u)]) - (GROUP - 2u * SUBDOMAIN) / 2u;
    for (var plane = 0u; plane < 3u; plane++) {
        atomicStore(&window[plane * GROUP + place.local], 0);
    }
    workgroupBarrier();
    for (var n = first + place.local; n < min(first + line.run, line.count); n += GROUP) {
        deposit(n);
    }
    workgroupBarrier();
    for (var plane = 0u; plane < 3u; plane++) {
        let sum = atomicLoad(&window[plane * GROUP + place.local]);
        if sum != 0 {
            atomicAdd(&currents[at(plane, origin + place.local)], sum);
        }
    }
#else
    if invocation(place, groups) < line.count {
        deposit(invocation(place, groups));
    }
#endif
}

// Half a step.
@compute @workgroup_size(GROUP)
fn bfield(place: Place, @builtin(num_workgroups) groups: vec3u) {
    let n = invocation(place, groups);
    if n < line.cells {
        fields[at(BY, n)] += 0.5 * COURANT * (fields[at(EZ, n + 1u)] - fields[at(EZ, n)]);
        fields[at(BZ, n)] -= 0.5 * COURANT * (fields[at(EY, n + 1u)] - fields[at(EY, n)]);
    }
}

fn take_current(plane: u32, cell: u32) -> f32 {
    return f32(atomicExchange(&currents[at(plane, cell)], 0)) / SCALE * line.weight;
}

@compute @workgroup_size(GROUP)
fn efield(place: Place, @builtin(num_workgroups) groups: vec3u) {
    let n = invocation(place, groups);
    if n < line.cells {
        fields[at(EX, n)] -= TIME_STEP / COURANT * take_current(0u, n);
        fields[at(EY, n)] -= COURANT * (fields[at(BZ, n)] - fields[at(BZ, n - 1u)]) + TIME_STEP * take_current(1u, n);
        fields[at(EZ, n)] += COURANT * (fields[at(BY, n)] - fields[at(BY, n - 1u)]) - TIME_STEP * take_current(2u, n);
    }
}
