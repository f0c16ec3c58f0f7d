// Follows the field both ways from each seed, by the midpoint rule, with shorter steps at sharp turns.
//
// A line meets many gates, and is drawn from only one: from its source, or else from its sink, or else from the
// plane of lowest rank that it crosses. So the lines are as dense as the flux, everywhere.

#import render/lines/store

// How a line comes to an end.
const LEFT_THE_BOX = 0u;
const MET_A_CHARGE = 1u;
const CLOSED = 2u;
const OUTRANKED = 3u;
const WENT_ON = 4u;

// As a share of the range.
const FAINTEST = 1e-6;

// Planes near the focus come first.
fn rank(axis: i32, plane: i32, is_backward: bool) -> i32 {
    return ((2 * abs(2 * plane + 1) + i32(plane < 0)) * 3 + axis) * 2 + i32(is_backward);
}

// The lowest rank among the planes that a step crosses, but for the plane that it sets out from.
fn crossed(seed: Seed, start: vec3f, end: vec3f, way: f32, is_first: bool) -> i32 {
    let before = vec3i(floor((start - tracing.planes.xyz) / tracing.planes.w));
    let after = vec3i(floor((end - tracing.planes.xyz) / tracing.planes.w));
    var lowest = 1 << 30;
    for (var axis = 0; axis < FIELD_AXES; axis++) {
        let plane = max(before[axis], after[axis]);
        if before[axis] != after[axis] && !(is_first && all(seed.gate == vec2i(axis, plane))) {
            lowest = min(lowest, rank(axis, plane, (after[axis] < before[axis]) == (way > 0.0)));
        }
    }
    return lowest;
}

// The gap that a closed line has left, and its steps.
var<private> closure: vec4f;

// The last part of a closed line is eased over to meet its start.
fn mended(place: vec3f, step: u32) -> vec3f {
    let share = smoothstep(0.75, 1.0, f32(step) / max(closure.w, 1.0));
    return clamp(place + share * closure.xyz, tracing.bounds[0].xyz, tracing.bounds[1].xyz);
}

fn draw(start: vec3f, end: vec3f, way: f32, step: u32) {
    let slot = atomicAdd(&store.segment_count, 1u);
    let has_arrow = step % tracing.arrow_steps == tracing.arrow_steps / 5u;
    if slot < MOST_SEGMENTS {
        store.segments[slot] = Segment(vec4f(select(end, start, way > 0.0), 0.0), vec4f(select(start, end, way > 0.0), f32(has_arrow)));
    }
}

fn veers(direction: vec3f, other: vec3f) -> bool {
    return dot(direction, other) < 0.96 * length(other);
}

// A point brought round the periodic axes.
fn wrapped(place: vec3f) -> vec3f {
    let low = tracing.bounds[0].xyz;
    let size = tracing.bounds[1].xyz - low;
    let turns = vec3f(place > low + size) - vec3f(place < low);
    return place - turns * size * vec3f(tracing.lattice.periodic.xyz);
}

// Where the line has got to.
var<private> point: vec3f;

fn follow(seed: Seed, way: f32, is_drawn: bool) -> u32 {
    point = seed.place.xyz;
    var heading = vec3f(0.0);
    let side = vector_at(point).w > 0.5;
    let own_rank = rank(seed.gate.x, seed.gate.y, seed.place.w < 0.0);
    var has_wrapped = false;
    for (var step = 0u; step < MOST_STEPS; step++) {
        let here = vector_at(point);
        let first = way * here.xyz / max(length(here.xyz), 1e-30);
        var stride = tracing.step;
        var midway = way * vector_at(point + 0.5 * stride * first).xyz;
        // A line that veers at a charged surface has arrived, and would only slide along it.
        let depth = abs(here.w - f32(side));
        if depth > 0.5 || (depth > 0.02 && (veers(first, midway) || veers(first, heading))) {
            return MET_A_CHARGE;
        }
        for (var halvings = 0; halvings < 3 && veers(first, midway); halvings++) {
            stride *= 0.5;
            midway = way * vector_at(point + 0.5 * stride * first).xyz;
        }
        if !(length(midway) > FAINTEST) || dot(first, midway) <= 0.0 || dot(first, heading) < 0.0 {
            return MET_A_CHARGE;
        }
        heading = normalize(midway);
        var next = point + stride * heading;
        if is_drawn {
            draw(mended(point, step), mended(next, step + 1u), way, step);
        }
        if !is_within(next) {
            // A charge's line goes on across a periodic edge. Any other looks there only to see whether it is one.
            next = wrapped(next);
            if !is_within(next) || tracing.has_sources == 0u || (is_drawn && seed.gate.x >= 0) {
                return LEFT_THE_BOX;
            }
            has_wrapped = true;
        }
        let met = select(1 << 30, crossed(seed, point, next, way, step == 0u), seed.gate.x >= 0 && !has_wrapped);
        if met < own_rank {
            return OUTRANKED;
        }
        if met == own_rank {
            // It is back if less than half a line's flux lies between.
            let near = select(0.02 * f32(step) * tracing.step, 0.5 * tracing.flux / length(midway), FIELD_AXES == 2);
            let is_back = distance(next, seed.place.xyz) < max(near, 4.0 * tracing.step);
            if is_back && step > 4u {
                closure = vec4f(select(seed.place.xyz - next, vec3f(0.0), is_drawn), f32(step + 1u));
                return CLOSED;
            }
            // In space a line may wind for ever. In a plane, the crossing nearest to the focus has it.
            if !is_back && FIELD_AXES == 3 {
                return WENT_ON;
            }
            if !is_back && distance(next, tracing.planes.xyz) < distance(seed.place.xyz, tracing.planes.xyz) {
                return OUTRANKED;
            }
        }
        point = next;
    }
    return WENT_ON;
}

fn is_owner(seed: Seed, way: f32, ending: u32) -> bool {
    if seed.gate.x < 0 {
        // One that only grazes a gate is another's.
        return select(ending == LEFT_THE_BOX, distance(point, seed.place.xyz) < seed.reach, way * seed.place.w < 0.0);
    }
    return ending != OUTRANKED && !(ending == MET_A_CHARGE && tracing.has_sources != 0u);
}

@compute @workgroup_size(TRACE_GROUP)
fn trace(@builtin(global_invocation_id) id: vec3u) {
    if id.x == 0u {
        store.vertices = 4u;
    }
    if id.x >= atomicLoad(&store.seed_count) {
        return;
    }
    let seed = store.seeds[id.x];
    // Backward and forward to see whose line it is, though a source need not look ahead; then both ways again, drawing.
    let is_source = seed.gate.x < 0 && seed.place.w > 0.0;
    for (var turn = 0u; turn < 4u; turn++) {
        let way = select(-1.0, 1.0, turn % 2u == 1u);
        let ending = follow(seed, way, turn >= 2u);
        if turn < 2u && !is_owner(seed, way, ending) {
            return;
        }
        turn += u32((ending == CLOSED && way < 0.0) || (is_source && turn == 0u));
    }
}
