// A Stockham transform of radix 8. An invocation keeps eight elements of a line in registers, an eighth of the line
// apart, and exchanges them through workgroup memory between passes.

#import ops/roots

// Four complex numbers: their real parts, then their imaginary parts.
alias Quad = mat2x4f;
// Two quads, for the lower and the upper half of a line.
alias Eight = mat4x4f;

const GROUP = (1u << TILE_BITS) / 8u;
const COUNTING = vec4u(0u, 1u, 2u, 3u);

var<workgroup> tile: array<vec2f, 1 << TILE_BITS>;

// An invocation's place on lines of 2^bits elements.
struct Lane {
    bits: u32,
    // Among all the lines, and where that line starts in the tile.
    line: u32,
    start: u32,
    // Its elements in the lower and the upper half of the line.
    low: vec4u,
    high: vec4u,
}

fn lane_at(group: u32, invocation: u32, bits: u32) -> Lane {
    let line = invocation >> (bits - 3u);
    let low = invocation - (line << (bits - 3u)) + COUNTING * (1u << (bits - 3u));
    return Lane(bits, (group << (TILE_BITS - bits)) + line, line << bits, low, low + (1u << (bits - 1u)));
}

fn quad(a: vec2f, b: vec2f, c: vec2f, d: vec2f) -> Quad {
    return Quad(vec4f(a.x, b.x, c.x, d.x), vec4f(a.y, b.y, c.y, d.y));
}

fn eight(low: Quad, high: Quad) -> Eight {
    return Eight(low[0], low[1], high[0], high[1]);
}

fn lower(values: Eight) -> Quad {
    return Quad(values[0], values[1]);
}

fn upper(values: Eight) -> Quad {
    return Quad(values[2], values[3]);
}

fn conjugate(values: Eight) -> Eight {
    return Eight(values[0], -values[1], values[2], -values[3]);
}

fn times_each(a: Quad, b: Quad) -> Quad {
    return Quad(a[0] * b[0] - a[1] * b[1], a[0] * b[1] + a[1] * b[0]);
}

fn transform_four(values: Quad) -> Quad {
    let z = transpose(values);
    let turned = (z[1] - z[3]).yx * vec2f(1.0, -1.0);
    return quad((z[0] + z[2]) + (z[1] + z[3]), (z[0] - z[2]) + turned, (z[0] + z[2]) - (z[1] + z[3]), (z[0] - z[2]) - turned);
}

// Shuffled within rows of sixteen, so that strided writes fall in different memory banks.
fn slots(lane: Lane, elements: vec4u) -> vec4u {
    let plain = lane.start + elements;
    return plain ^ ((plain >> vec4u(4u)) & vec4u(15u));
}

fn put(slot: vec4u, values: Quad) {
    let z = transpose(values);
    tile[slot.x] = z[0];
    tile[slot.y] = z[1];
    tile[slot.z] = z[2];
    tile[slot.w] = z[3];
}

fn fetch(slot: vec4u) -> Quad {
    return quad(tile[slot.x], tile[slot.y], tile[slot.z], tile[slot.w]);
}

// Puts two quads at these elements, and takes the invocation's own.
fn exchange(lane: Lane, values: Eight, first: vec4u, second: vec4u) -> Eight {
    workgroupBarrier();
    put(slots(lane, first), lower(values));
    put(slots(lane, second), upper(values));
    workgroupBarrier();
    return eight(fetch(slots(lane, lane.low)), fetch(slots(lane, lane.high)));
}

// A pass of radix 2 or 4, which leaves a power of eight to do.
fn first_pass(lane: Lane, v: Eight) -> Eight {
    var values = eight(lower(v) + upper(v), lower(v) - upper(v));
    var first = 2u * lane.low;
    var second = first + 1u;
    if lane.bits % 3u == 2u {
        let even = Quad(vec4f(v[0].xz, v[2].xz), vec4f(v[1].xz, v[3].xz));
        let odd = Quad(vec4f(v[0].yw, v[2].yw), vec4f(v[1].yw, v[3].yw));
        values = eight(transform_four(even), transform_four(odd));
        first = 4u * lane.low.x + COUNTING;
        second = 4u * lane.low.y + COUNTING;
    }
    return exchange(lane, values, first, second);
}

// Turns element k by the kth power of the root at `index`, and gives the even outputs and then the odd ones.
fn transform_eight(values: Eight, index: u32) -> Eight {
    const HALF = 0.70710678;
    const EIGHTHS = Quad(vec4f(1.0, HALF, 0.0, -HALF), vec4f(0.0, -HALF, -1.0, -HALF));
    let once = roots[index];
    let twice = roots[2u * index];
    let four_times = roots[4u * index];
    let turns = quad(vec2f(1.0, 0.0), once, twice, times(once, twice));
    let far = times_each(upper(values), Quad(four_times.xxxx, four_times.yyyy));
    let even = times_each(lower(values) + far, turns);
    let odd = times_each(times_each(lower(values) - far, turns), EIGHTHS);
    return eight(transform_four(even), transform_four(odd));
}

// The forward transform; the inverse is this between two conjugations. Every invocation must call it.
// `bits` is the lane's. It comes apart because barriers depend on it, and Tint takes all of a lane to vary.
fn transform(lane: Lane, input: Eight, bits: u32, root_bits: u32) -> Eight {
    var values = input;
    var done = bits % 3u;
    if done != 0u {
        values = first_pass(lane, values);
    }
    loop {
        let turn = lane.low.x & ((1u << done) - 1u);
        values = transform_eight(values, turn << (root_bits - done - 3u));
        if done + 3u >= bits {
            break;
        }
        let evens = 8u * (lane.low.x - turn) + turn + COUNTING * (2u << done);
        values = exchange(lane, values, evens, evens + (1u << done));
        done += 3u;
    }
    // The last pass's outputs are the invocation's own elements.
    let real = mat2x4f(vec4f(values[0].xy, values[2].xy).xzyw, vec4f(values[0].zw, values[2].zw).xzyw);
    let imaginary = mat2x4f(vec4f(values[1].xy, values[3].xy).xzyw, vec4f(values[1].zw, values[3].zw).xzyw);
    return Eight(real[0], imaginary[0], real[1], imaginary[1]);
}
