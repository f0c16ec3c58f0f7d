// Draws nodes of a field with a chance in proportion to its x: first a column, then a row of that, then a node.

#import common/dispatch
#import common/math
#import common/random
#import nlse/tally

@group(0) @binding(0) var<uniform> drawing: Drawing;
@group(1) @binding(0) var<storage, read_write> tally: Tally;
// For each x, the sum over y and z; then for each z and x, the sum over y.
@group(1) @binding(1) var<storage, read_write> sums: array<f32>;

const DRAWERS = 64u;

fn weight_at(node: vec3i) -> f32 {
    return max(field_value(node).x, 0.0);
}

@compute @workgroup_size(256)
fn sum_rows(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u, @builtin(local_invocation_index) own: u32) {
    let index = i32(flat_group(group, groups) * 256u + own);
    let z = index / drawing.counts.x;
    if z < drawing.counts.z {
        var sum = 0.0;
        for (var y = 0; y < drawing.counts.y; y++) {
            sum += weight_at(vec3i(index - z * drawing.counts.x, y, z));
        }
        sums[drawing.counts.x + index] = sum;
    }
}

// The weight of an item on the way to a node: of a column, a row or the node itself.
fn weight_along(axis: i32, node: vec3i) -> f32 {
    if axis == 1 {
        return weight_at(node);
    }
    return sums[select(0, (node.z + 1) * drawing.counts.x, axis == 2) + node.x];
}

// Inverts the running sum along x, z and y in turn. Rounding never lands it on a node with no weight.
fn drawn(number: u32, total: f32) -> vec4f {
    var node = vec3i();
    var whole = total;
    for (var turn = 0u; turn < 3u; turn++) {
        let axis = i32(turn * 2u % 3u);
        let along = vec3i(vec3i(axis) == vec3i(0, 1, 2));
        var left = whole * uniform_random(drawing.seed, number, turn);
        var chosen = 0;
        for (var place = 0; place < drawing.counts[axis] && left > 0.0; place++) {
            let weight = weight_along(axis, node + place * along);
            chosen = select(chosen, place, weight > 0.0);
            whole = select(whole, weight, weight > 0.0);
            left -= weight;
        }
        node += chosen * along;
    }
    return vec4f(vec3f(node), whole);
}

// Three normal deviates, by the Box–Muller transform.
fn noise(number: u32) -> vec3f {
    let seed = drawing.seed;
    let radii = sqrt(max(-2.0 * log(vec2f(uniform_random(seed, number, 3u), uniform_random(seed, number, 4u))), vec2f()));
    let angles = TAU * (vec2f(uniform_random(seed, number, 5u), uniform_random(seed, number, 6u)) - 0.5);
    return radii.xxy * vec3f(cos(angles.x), sin(angles.x), cos(angles.y));
}

fn folded(place: vec3f) -> vec3f {
    let span = drawing.span.xyz;
    let period = max(max(span, -2.0 * span), vec3f(1.0));
    let wrapped = period * fract((place - drawing.start.xyz) / period);
    let within = select(min(wrapped, period - wrapped), wrapped, span > vec3f());
    return select(drawing.start.xyz + within, place, span == vec3f());
}

// The normal distribution's share below each, to 2 × 10⁻⁴.
fn share_below(deviates: vec2f) -> vec2f {
    let x = clamp(deviates, vec2f(-6.0), vec2f(6.0));
    return 1.0 / (1.0 + exp(-x * (1.5976 + 0.070566 * x * x)));
}

@compute @workgroup_size(DRAWERS)
fn draw(@builtin(local_invocation_index) own: u32) {
    let first = tally.count;
    let carry = tally.carry;
    for (var x = i32(own); x < drawing.counts.x; x += i32(DRAWERS)) {
        var sum = 0.0;
        for (var z = 0; z < drawing.counts.z; z++) {
            sum += weight_along(2, vec3i(x, 0, z));
        }
        sums[x] = sum;
    }
    storageBarrier();

    var total = 0.0;
    for (var x = 0; x < drawing.counts.x; x++) {
        total += sums[x];
    }
    let due = select(0.0, drawing.draws + drawing.draws_a_weight * total, total > 1e-30);
    let count = u32(carry + due);
    for (var number = first + own; number < first + count; number += DRAWERS) {
        let node = drawn(number, total);
        let place = folded(node.xyz + drawing.blur.xyz * noise(number));
        let outcome = drawing.origin + mat3x4f(drawing.strides[0], drawing.strides[1], drawing.strides[2]) * place;
        let bin = drawing.first_bin + place.x * drawing.bin_stride;
        if bin >= 0.0 && bin < f32(drawing.bins) {
            atomicAdd(&tally.found[u32(bin)], 1u);
        }
        if first + count - number <= MOST_DOTS {
            tally.dots[number % MOST_DOTS] = vec4f(outcome.xyz, node.w * uniform_random(drawing.seed, number, 7u));
        }
        if number + 1u == first + count {
            tally.outcome = outcome;
        }
    }

    let deviation = max(drawing.blur.x, 1e-3);
    let span = drawing.span.x;
    let bounds = drawing.start.x + vec2f(0.0, abs(span));
    let images = select(1 + i32(4.0 * deviation / max(abs(span), 1.0)), 0, span == 0.0);
    for (var bin = own; bin < drawing.bins && due > 0.0; bin += DRAWERS) {
        var sum = 0.0;
        let edges = (f32(bin) + vec2f(0.0, 1.0) - drawing.first_bin) / drawing.bin_stride;
        let ordered = vec2f(min(edges.x, edges.y), max(edges.x, edges.y));
        let kept = select(clamp(ordered, bounds.xx, bounds.yy), ordered, span == 0.0);
        for (var image = -images; image <= images; image++) {
            let is_mirrored = span < 0.0 && image != 0;
            let seen = select(kept, bounds.x + bounds.y - kept.yx, is_mirrored) + f32(image) * abs(span);
            for (var x = 0; x < drawing.counts.x; x++) {
                let ends = (seen - f32(x)) / deviation;
                if ends.x < 6.0 && ends.y > -6.0 {
                    let shares = share_below(ends);
                    sum += sums[x] * (shares.y - shares.x);
                }
            }
        }
        tally.expected[bin] += due * (sum / total);
    }
    if own == 0u {
        tally.count = first + count;
        tally.carry = carry + due - f32(count);
        tally.due += due;
    }
}
