// The terms of the meters' sums. Those round a surface or a loop interpolate each component where it lies; those within
// one add up the grid's own divergence or curl, so the two sides of each law are found in different ways.

#import common/math
#import fdtd/steady

@group(2) @binding(9) var<uniform> meter: Quadrature;

const E = 0;
const D = 1;
const H = 2;
const GOLDEN_TURN = 0x9e3779b9u;

fn stored(vector: i32, axis: i32, node: vec3i) -> f32 {
    if vector == H {
        return magnetic_now(axis, node);
    }
    if vector == D {
        return displacement(axis, node);
    }
#if POTENTIAL
    if vector < 0 {
        return potential_at(min(node, mesh.cells.xyz));
    }
#endif
    return electric(axis, node);
}

// `place` is in cells from where the component with index zero lies.
fn interpolated(vector: i32, axis: i32, place: vec3f) -> f32 {
    var sum = 0.0;
    for (var corner = 0; corner < (1 << AXES); corner++) {
        let side = (vec3i(corner) >> vec3u(0u, 1u, 2u)) & vec3i(1);
        let weights = select(1.0 - fract(place), fract(place), side != vec3i(0));
        sum += weights.x * weights.y * weights.z * stored(vector, axis, vec3i(floor(place)) + side);
    }
    return sum;
}

fn staggering(is_magnetic: bool, axis: i32) -> vec3f {
    return 0.5 * vec3f(select(unit(axis), vec3i(1, 1, AXES - 2) - unit(axis), is_magnetic));
}

// Its part along `toward`.
fn along(vector: i32, place: vec3f, toward: vec3f) -> f32 {
    var sum = 0.0;
    for (var axis = 0; axis < 3; axis++) {
        sum += toward[axis] * interpolated(vector, axis, place - staggering(vector == H, axis));
    }
    return sum;
}

fn alone(value: f32) -> vec4f {
    return vec4f(value, 0.0, 0.0, 0.0);
}

fn on_rim(outward: vec3f) -> vec3f {
    return meter.start.xyz + meter.start.w * outward / mesh.spacing.xyz;
}

// Through one of `count` equal parts of a circle, or of a sphere, on which they make Fibonacci's spiral.
fn flux(number: i32) -> vec4f {
    let share = (f32(number) + 0.5) / f32(meter.count);
    let height = select(0.0, 2.0 * share - 1.0, AXES == 3);
    let angle = TAU * (select(share, f32(u32(number) * GOLDEN_TURN) / 4294967296.0, AXES == 3) - 0.5);
    let outward = vec3f(sqrt(1.0 - height * height) * vec2f(cos(angle), sin(angle)), height);
    let area = TAU * meter.start.w * select(1.0, 2.0 * meter.start.w, AXES == 3) / f32(meter.count);
    return alone(area * along(D, on_rim(outward), outward));
}

fn circulation(is_magnetic: bool, number: i32) -> vec4f {
    let angle = TAU * ((f32(number) + 0.5) / f32(meter.count) - 0.5);
    let first = vec3f(vec3i(0, 1, 2) == vec3i((meter.first.w + 1) % 3));
    let second = vec3f(vec3i(0, 1, 2) == vec3i((meter.first.w + 2) % 3));
    let tangent = cos(angle) * second - sin(angle) * first;
    return alone(TAU * meter.start.w / f32(meter.count) * along(select(E, H, is_magnetic), on_rim(cos(angle) * first + sin(angle) * second), tangent));
}

// The share of a cell, at this offset from the centre, that lies within the radius.
fn covered(offset: vec3f) -> f32 {
    let apart = offset * mesh.spacing.xyz;
    let width = length(mesh.spacing.xyz * apart) / max(length(apart), 1e-30);
    return saturate(0.5 + (meter.start.w - length(apart)) / max(width, 1e-30));
}

fn cell_volume() -> f32 {
    return mesh.spacing.x * mesh.spacing.y * mesh.spacing.z;
}

fn charge_within(offset: vec3i) -> vec4f {
    let node = meter.first.xyz + offset;
    return alone(covered(vec3f(node) - meter.start.xyz) * divergences(node).x * cell_volume());
}

// The curl of H lies on the edges of E, and that of E on the faces of H.
fn curl_within(is_magnetic: bool, offset: vec3i) -> vec4f {
    let node = meter.first.xyz + offset;
    let axis = meter.first.w;
    let next = (axis + 1) % 3;
    let last = (axis + 2) % 3;
    let vector = select(E, H, is_magnetic);
    let ahead = i32(!is_magnetic);
    let first = stored(vector, last, node + ahead * unit(next)) - stored(vector, last, node + (ahead - 1) * unit(next));
    let second = stored(vector, next, node + ahead * unit(last)) - stored(vector, next, node + (ahead - 1) * unit(last));
    let apart = vec3f(node) + staggering(!is_magnetic, axis) - meter.start.xyz;
    let in_plane = select(apart, vec3f(0.0), vec3i(0, 1, 2) == vec3i(axis));
    let share = covered(in_plane) * saturate(1.0 - abs(apart[axis]));
    var curl = share * (first * mesh.spacing[last] - second * mesh.spacing[next]);
#if POTENTIAL
    // A static E has none. That on a link which a conductor cuts short would seem to.
    curl *= f32(is_magnetic);
#endif
    return alone(curl);
}

// Of the potential; or in a changing field, −∫E·dl along the straight line between the leads.
fn rise(number: i32) -> vec4f {
#if POTENTIAL
    return alone(interpolated(-1, 0, meter.end.xyz) - interpolated(-1, 0, meter.start.xyz));
#else
    let step = (meter.end.xyz - meter.start.xyz) / f32(meter.count);
    return alone(-along(E, meter.start.xyz + (f32(number) + 0.5) * step, step * mesh.spacing.xyz));
#endif
}

fn field_at_start() -> vec4f {
    let place = meter.start.xyz;
    return vec4f(along(E, place, vec3f(1.0, 0.0, 0.0)), along(E, place, vec3f(0.0, 1.0, 0.0)), along(E, place, vec3f(0.0, 0.0, 1.0)), 0.0);
}
