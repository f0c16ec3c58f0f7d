// The bundle as fields, for pictures and probes.

#import fracture/shared

@group(2) @binding(0) var<uniform> bundle: Bundle;
@group(2) @binding(1) var<storage, read> control: Control;
@group(2) @binding(2) var<storage, read> vectors: array<f32>;
@group(2) @binding(3) var<storage, read> sites: array<Site>;
// The heights start at 1.
@group(2) @binding(4) var<storage, read> crack: array<u32>;
@group(2) @binding(5) var<storage, read> scene_thresholds: array<vec2f>;

const LOG_TEN = 2.302585093;

fn fibre_at(node: vec3i) -> u32 {
    return u32(node.y) * bundle.cells.x + u32(node.x);
}

// The steps completed; 0 in mid-step, 1 between steps, 2 once the run is over, or 3 if a solve did not converge;
// then the cycles that did work and the iterations, both modulo 2²⁴.
fn progress() -> vec4f {
    let status = select(0u, 1u + control.is_finished, control.phase == READY);
    return vec4f(vec4u(control.solved, status, control.all_cycles, control.all_iterations) & vec4u(0xffffffu));
}

fn latest() -> vec4f {
    return vec4f(control.record.stress, control.record.displacement, control.record.peak_stress, f32(control.record.iterations));
}

fn force(node: vec3i) -> f32 {
    return vectors[at(FORCE, fibre_at(node))];
}

fn relative_force(node: vec3i) -> f32 {
    return force(node) / max(control.record.mean_force, 1e-30);
}

fn surface(node: vec3i) -> f32 {
    return vectors[at(SURFACE, fibre_at(node))];
}

// The gap between the plate and the block, which is the stretch of a whole fibre.
fn opening(node: vec3i) -> f32 {
    return max(1.0 - surface(node), 0.0) * control.record.displacement;
}

fn block_top(node: vec3i) -> vec4f {
    return vec4f(opening(node), 2.0 * scene_thresholds[fibre_at(node)].y, 0.0, 0.0);
}

fn strand(node: vec3i) -> vec4f {
    return vec4f(relative_force(node), opening(node), wholeness(fibre_at(node)), 0.0);
}

// 0 while whole; then from a quarter for the first to break up to 1 for the latest.
fn damage(node: vec3i) -> f32 {
    let order = sites[fibre_at(node)].order;
    return select(0.0, 0.25 + 0.75 * (f32(order) - 1.0) / f32(max(control.record.breaks, 1u)), order != 0u);
}

fn height(column: u32) -> f32 {
    return f32(crack[1u + column]);
}

// Squares are taken about the first column, so that they keep their precision.
fn height_moments(node: vec3i) -> vec4f {
    let relative = height(u32(node.x)) - height(0u);
    return vec4f(height(u32(node.x)), relative, relative * relative, 0.0);
}

// On a lattice that is `sharpness` times finer. The first number crosses ½ at the front, which only a notch's crack has.
fn front_and_toughness(fine_node: vec3i, sharpness: i32) -> vec4f {
    let node = fine_node / sharpness;
    let place = (vec2f(fine_node.xy) + 0.5) / f32(sharpness);
    let along = clamp(place.x - 0.5, 0.0, f32(bundle.cells.x) - 1.001);
    let front = mix(height(u32(along)), height(u32(along) + 1u), fract(along));
    let side = f32(bundle.ends_when_spanned) * saturate(0.5 + (front - place.y) / 32.0);
    return vec4f(side, 0.0, 2.0 * scene_thresholds[fibre_at(node)].y * wholeness(fibre_at(node)), 0.0);
}

fn break_point(node: vec3i) -> vec4f {
    let site = sites[fibre_at(node)];
    return vec4f(site.displacement, site.stress, 0.0, select(-1.0, 0.0, site.order > 1u));
}

// On log axes, with its weight in a fit as w. Single breaks and the sparse tail do not follow the power law.
fn avalanche_point(node: vec3i) -> vec4f {
    let count = f32(control.record.avalanches[node.x]);
    let smallest = f32(1u << u32(node.x));
    let size = select(sqrt((smallest - 0.5) * (2.0 * smallest - 0.5)), 1.0, node.x == 0);
    let weight = select(0.0, count, node.x > 0 && count >= 4.0);
    return vec4f(log(vec2f(size, max(count, 1.0) / smallest)) / LOG_TEN, 0.0, select(-1.0, weight, count > 0.0));
}

// Likewise, the r.m.s. difference between heights that are 2^x columns apart.
fn correlation_point(node: vec3i) -> vec4f {
    let lag = 1u << u32(node.x);
    let pairs = bundle.cells.x - select(lag, 0u, bundle.padding.x == 1u);
    var sum = 0.0;
    for (var column = 0u; column < pairs; column++) {
        let difference = height((column + lag) % bundle.cells.x) - height(column);
        sum += difference * difference;
    }
    return vec4f(log(vec2f(f32(lag), sqrt(max(sum, 1.0) / f32(pairs)))) / LOG_TEN, 0.0, select(-1.0, 1.0, sum > 0.0));
}

fn first_moments(point: vec4f) -> vec4f {
    return max(point.w, 0.0) * vec4f(1.0, point.xy, 0.0);
}

fn second_moments(point: vec4f) -> vec4f {
    return max(point.w, 0.0) * point.x * vec4f(point.xy, 0.0, 0.0);
}

fn love_corner(corner: vec2f) -> f32 {
    return dot(abs(corner), asinh(abs(corner.yx / corner))) * sign(corner.x * corner.y);
}

// The Green's function. Far away the exact form cancels, and its expansion is as good.
fn love_kernel(offset: vec2f) -> f32 {
    let squared = dot(offset, offset);
    if squared > 64.0 {
        return inverseSqrt(squared) * (1.0 + 1.0 / (24.0 * squared));
    }
    let across = vec2f(0.5, -0.5);
    return love_corner(offset + 0.5) + love_corner(offset - 0.5) - love_corner(offset + across) - love_corner(offset - across);
}

// The force; how far a whole fibre is from f + u = 1; and a term of the direct sum for u at the first fibre, less the FFT's.
fn balance(node: vec3i) -> vec4f {
    let place = vec2u(node.xy);
    let offset = select(place, min(place, bundle.cells - place), bundle.padding == vec2u(1u));
    let direct = bundle.softness * love_kernel(vec2f(offset)) * force(node) - select(0.0, surface(node), all(node == vec3i(0)));
    return vec4f(force(node), wholeness(fibre_at(node)) * (force(node) + surface(node) - 1.0), direct, 0.0);
}
