// The eigensolver's passes over a block of vectors, which is stored row after row. One flag chooses which.
// A row is a node of one component. Rows on edges stay zero.

#import common/random
#import nlse/gauge

@group(0) @binding(0) var<uniform> sweep: Sweep;
#if !SEED
@group(1) @binding(0) var<storage, read> vectors: array<vec2f>;
#endif
#if !MULTIPLY
@group(1) @binding(1) var<storage, read_write> result: array<vec2f>;
#endif

fn node_of_row(row: u32) -> vec3i {
    return node_of(select(row, row - u32(node_count()), row >= u32(node_count())), equation.lattice.counts.xyz);
}

#if SWEEP
@group(1) @binding(2) var<storage, read_write> change: array<vec2f>;
@group(1) @binding(3) var<storage, read> shifts: array<vec2f>;
// The potential of each row, and then the coupling of each node.
@group(2) @binding(1) var<storage, read> terms: array<f32>;

fn neighbours(index: u32, node: vec3i, axis: i32) -> mat4x2f {
    let place = node[axis];
    let stride = node_index(unit_step(axis)) * i32(sweep.columns);
    let places = vec4i(brought_in(place - 2, axis), brought_in(place - 1, axis), brought_in(place + 1, axis), brought_in(place + 2, axis));
    let at = vec4u(i32(index) + (places - place) * stride);
    return transported(mat4x2f(vectors[at.x], vectors[at.y], vectors[at.z], vectors[at.w]), node, axis);
}

// H less the shift. In its place, the difference whose square is the leading error of the kinetic energy.
fn applied(index: u32, row: u32, node: vec3i, value: vec2f) -> vec2f {
    let is_second = row >= u32(node_count());
    let stiffness = equation.stiffness.xyz * select(sweep.dispersions.x, sweep.dispersions.y, is_second);
    let speeds = frame_velocity(position_of(node)) / equation.spacing.xyz;
    var sum = (terms[row] - shifts[index - row * sweep.columns]) * value;
    for (var axis = 0; axis < AXES; axis++) {
        var around = neighbours(index, node, axis);
        let carried = speeds[axis] * first_difference(around);
        // Beyond a wall the state is its own mirror image, with the other sign.
        let walls = vec2f(vec2i(node[axis]) == vec2i(1, equation.lattice.counts[axis] - 2)) * f32(rim()[axis]);
        around = mat4x2f(around[0] - walls.x * value, around[1], around[2], around[3] - walls.y * value);
        let differences = second_differences(value, around);
        if axis == sweep.defect_axis {
            let third = (around[3] - around[1]) - 3.0 * (around[2] - value);
            return select(sqrt(stiffness[axis] / 12.0) * differences.xy, sqrt(stiffness[axis] / 90.0) * third, equation.correction > 0.0);
        }
        sum -= stiffness[axis] * (differences.xy - equation.correction * (differences.zw - 4.0 * differences.xy));
        sum += vec2f(-carried.y, carried.x);
    }
#if SPINOR
    let across = u32(node_count()) * sweep.columns;
    sum += 0.5 * terms[2 * node_count() + node_index(node)] * vectors[select(index + across, index - across, is_second)];
#endif
    return sum;
}

fn work(index: u32, row: u32) {
    let node = node_of_row(row);
    let value = vectors[index];
    var own = vec2f();
    if !any(is_on_edge(node)) {
        own = sweep.factor * applied(index, row, node, value) + select(vec2f(), change[index], sweep.keep > 0.0);
    }
    change[index] = own;
    result[index] = value + own;
}
#endif

#if SEED
fn work(index: u32, row: u32) {
    if index - row * sweep.columns >= sweep.first {
        let noise = vec2f(uniform_random(sweep.second, index, 0u), uniform_random(sweep.second, index, 1u)) - 0.5;
        result[index] = select(noise * inverseSqrt(f32(sweep.rows)), vec2f(), any(is_on_edge(node_of_row(row))));
    }
}
#endif

#if ROTATE
@group(1) @binding(2) var<storage, read> rotation: array<vec4f>;

fn work(index: u32, row: u32) {
    let first = row * sweep.columns;
    var sum = vec2f();
    for (var column = 0u; column < sweep.columns; column++) {
        let value = vectors[first + column];
        let entry = rotation[column * sweep.columns + index - first];
        sum += value.x * entry.xy + value.y * entry.zw;
    }
    result[index] = sum;
}
#endif

#if MULTIPLY
@group(1) @binding(1) var<storage, read> change: array<vec2f>;
@group(1) @binding(2) var<storage, read> pairs: array<vec2u>;
@group(1) @binding(3) var<storage, read_write> partials: array<mat2x4f>;

// Sums are taken in runs of this many rows, which keeps their rounding down.
const RUN = 64u;

// One pair of columns over one stretch of rows.
fn multiply(index: u32) {
    let first = index / sweep.first * sweep.second;
    let end = min(first + sweep.second, sweep.rows);
    let pair = pairs[index % sweep.first];
    var sums = mat2x4f();
    for (var start = first; start < end; start += RUN) {
        var run = mat2x4f();
        for (var row = start; row < min(start + RUN, end); row++) {
            let at = row * sweep.columns + pair;
            let left = vectors[at.x].xxyy;
            run += mat2x4f(left * vectors[at.y].xyxy, left * change[at.y].xyxy);
        }
        sums += run;
    }
    if first < end {
        partials[index] = sums;
    }
}
#endif

@compute @workgroup_size(NODE_GROUP)
fn main(invocation: NodeInvocation, @builtin(num_workgroups) groups: vec3u) {
    let index = own_index(invocation, groups);
#if MULTIPLY
    multiply(index);
#else
    if index / sweep.columns < sweep.rows {
        work(index, index / sweep.columns);
    }
#endif
}
