// From the tiled layout, where H is half a step behind E.

#import maxwell/tiled/derived

#if PAST
// Counts down through the steps on the tape.
var<private> steps_back: i32;

// B is the mean over its two half steps.
fn felt(is_magnetic: bool, axis: i32, node: vec3i) -> f32 {
    if is_magnetic {
        let after = select(stored_h[float_of(plane_of(axis), node)], taped(ELECTRIC_PLANES + plane_of(axis), node, steps_back - 1), steps_back > 1);
        return 0.5 * (taped(ELECTRIC_PLANES + plane_of(axis), node, steps_back) + after) * permeability(axis, node);
    }
    return taped(plane_of(axis), node, steps_back);
}
#else
// The stored fields are those before the step.
@group(1) @binding(4) var<storage, read> next_h: array<f32>;

fn felt(is_magnetic: bool, axis: i32, node: vec3i) -> f32 {
    if is_magnetic {
        return 0.5 * (magnetic(axis, node) + next_h[float_of(plane_of(axis), node)]) * permeability(axis, node);
    }
    return electric(axis, node);
}
#endif

const CORNERS = 1 << AXES;

fn corner_of(number: i32) -> vec3i {
    return (vec3i(number) >> vec3u(0u, 1u, 2u)) & vec3i(1);
}

fn weights_at(corner: vec3i, fraction: vec3f) -> vec3f {
    return select(1.0 - fraction, fraction, corner != vec3i(0));
}

fn weighted_corner(is_magnetic: bool, axis: i32, first: vec3i, last: vec3i, fraction: vec3f, number: i32) -> f32 {
    let wanted = first + corner_of(number);
    // Within half a cell of a wall, the last value inside stands for the one beyond.
    let node = select(wanted, clamp(wanted, vec3i(0), last), !PERIODIC);
    let weights = weights_at(corner_of(number), fraction);
    return weights.x * weights.y * weights.z * felt(is_magnetic, axis, node);
}

// With no loop, so that the waits for memory overlap.
fn face_share(is_magnetic: bool, axis: i32, first: vec3i, last: vec3i, fraction: vec3f, corner: i32) -> f32 {
    return weighted_corner(is_magnetic, axis, first, last, fraction, corner)
        + weighted_corner(is_magnetic, axis, first, last, fraction, corner + 1)
        + weighted_corner(is_magnetic, axis, first, last, fraction, corner + 2)
        + weighted_corner(is_magnetic, axis, first, last, fraction, corner + 3);
}

// One component, interpolated from its own staggered places.
fn gather(is_magnetic: bool, axis: i32, cell: vec3i, offset: vec3f) -> f32 {
    if !select(has_electric(axis), has_magnetic(axis), is_magnetic) {
        return 0.0;
    }
    let is_staggered = (vec3i(0, 1, 2) == vec3i(axis)) != vec3<bool>(is_magnetic);
    let place = select(offset, offset - 0.5, is_staggered & (USED > vec3i(0)));
    let first = cell + vec3i(floor(place));
    let last = mesh.cells.xyz - vec3i(is_staggered);
    var sum = face_share(is_magnetic, axis, first, last, fract(place), 0);
    if AXES == 3 {
        sum += face_share(is_magnetic, axis, first, last, fract(place), 4);
    }
    return sum;
}

fn gather_vector(is_magnetic: bool, position: vec3u) -> vec3f {
    let cell = cell_of(position);
    let offset = place_in_cell(position);
    return vec3f(gather(is_magnetic, 0, cell, offset), gather(is_magnetic, 1, cell, offset), gather(is_magnetic, 2, cell, offset));
}

fn fields_at(position: vec3u) -> Fields {
    return Fields(gather_vector(false, position), gather_vector(true, position));
}

fn matter_share(position: vec3u, number: i32) -> vec4f {
    let corner = corner_of(number);
    let seen = appearance(cell_of(position) + corner);
    let weights = weights_at(corner, place_in_cell(position));
    let slopes = vec3f(USED * (2 * corner - 1)) * weights.yzx * weights.zxy;
    return max(seen.y, select(seen.x, 1.0, seen.x == 0.0 && seen.z > 0.0)) * vec4f(slopes, weights.x * weights.y * weights.z);
}

// The gradient, in cells, of how much of the space is matter; then that share itself.
fn matter_at(position: vec3u) -> vec4f {
    var sum = vec4f(0.0);
    for (var face = 0; face < CORNERS; face += 4) {
        sum += matter_share(position, face) + matter_share(position, face + 1) + matter_share(position, face + 2) + matter_share(position, face + 3);
    }
    return sum;
}
