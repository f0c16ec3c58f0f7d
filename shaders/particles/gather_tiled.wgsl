// From the tiled layout, where H is half a step behind E.

#import maxwell/tiled/derived

@group(1) @binding(4) var<storage, read> next_h: array<f32>;

const CORNERS = 1 << AXES;

fn corner_of(number: i32) -> vec3i {
    return (vec3i(number) >> vec3u(0u, 1u, 2u)) & vec3i(1);
}

fn weights_at(corner: vec3i, fraction: vec3f) -> vec3f {
    return select(1.0 - fraction, fraction, corner != vec3i(0));
}

// One component, interpolated from its own staggered places. B is the mean over its two half steps.
fn gather(is_magnetic: bool, axis: i32, cell: vec3i, offset: vec3f) -> f32 {
    if !select(has_electric(axis), has_magnetic(axis), is_magnetic) {
        return 0.0;
    }
    let is_staggered = (vec3i(0, 1, 2) == vec3i(axis)) != vec3<bool>(is_magnetic);
    let place = select(offset, offset - 0.5, is_staggered & (USED > vec3i(0)));
    var sum = 0.0;
    for (var number = 0; number < CORNERS; number++) {
        // Within half a cell of a wall, the last value inside stands for the one beyond.
        let wanted = cell + vec3i(floor(place)) + corner_of(number);
        let node = select(wanted, clamp(wanted, vec3i(0), mesh.cells.xyz - vec3i(is_staggered)), !PERIODIC);
        let at = float_of(plane_of(axis), node);
        var value: f32;
        if is_magnetic {
            value = 0.5 * (stored_h[at] + next_h[at]) * permeability(axis, node);
        } else {
            value = stored_e[at];
        }
        let weights = weights_at(corner_of(number), fract(place));
        sum += weights.x * weights.y * weights.z * value;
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

// The gradient, in cells, of how much of the space is matter; then that share itself.
fn matter_at(position: vec3u) -> vec4f {
    var sum = vec4f(0.0);
    for (var number = 0; number < CORNERS; number++) {
        let corner = corner_of(number);
        let seen = appearance(cell_of(position) + corner);
        let weights = weights_at(corner, place_in_cell(position));
        let slopes = vec3f(USED * (2 * corner - 1)) * weights.yzx * weights.zxy;
        sum += max(seen.y, select(seen.x, 1.0, seen.x == 0.0 && seen.z > 0.0)) * vec4f(slopes, weights.x * weights.y * weights.z);
    }
    return sum;
}
