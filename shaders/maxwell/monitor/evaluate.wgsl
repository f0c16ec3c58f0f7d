// Turns a monitor's Fourier sums into its values, a workgroup to each. A result is a number and its divisor.

#import common/math

@group(0) @binding(0) var<uniform> evaluation: Evaluation;
@group(1) @binding(0) var<storage, read> elements: array<Element>;
@group(1) @binding(1) var<storage, read> sums: array<vec4f>;
@group(1) @binding(2) var<storage, read> reference_sums: array<vec4f>;
@group(1) @binding(3) var<storage, read> bins: array<vec2u>;
@group(1) @binding(4) var<storage, read> omegas: array<f32>;
@group(1) @binding(5) var<storage, read_write> results: array<vec4f>;

const GROUP = 64u;

var<workgroup> shares: array<mat2x4f, GROUP>;

// The sum over the workgroup.
fn total(own: u32, share: mat2x4f) -> mat2x4f {
    workgroupBarrier();
    shares[own] = share;
    for (var half = GROUP / 2u; half > 0u; half /= 2u) {
        workgroupBarrier();
        if own < half {
            shares[own] += shares[own + half];
        }
    }
    workgroupBarrier();
    return shares[0];
}

fn row(frequency: u32) -> u32 {
    return ((frequency + 1u) * evaluation.stages - 1u) * evaluation.parts;
}

fn summed(frequency: u32, part: u32, element: u32) -> vec4f {
    return sums[(row(frequency) + part) * evaluation.elements + element];
}

fn incident(frequency: u32, element: u32) -> vec4f {
    return select(vec4f(0.0), reference_sums[row(frequency) * evaluation.reference_elements + element], evaluation.reference_elements > 0u);
}

// Unit vectors along an element's face, its E and its H.
fn axes_of(element: u32) -> mat3x3f {
    let code = elements[element].node.w;
    let face = vec3f(vec3i(code & 3) == vec3i(0, 1, 2));
    let along = vec3f(vec3i((code >> 2u) & 3) == vec3i(0, 1, 2));
    return mat3x3f(face, along, 1.0 - face - along);
}

// Re(E × H*)·n dA.
fn flux(element: u32, pair: vec4f) -> f32 {
    return determinant(axes_of(element)) * elements[element].place.w * dot(pair.xy, pair.zw);
}

// The part of Maxwell's stress, T·n dA, that an element stands for.
fn stress(frequency: u32, element: u32) -> f32 {
    let scale = sqrt(vec2f(evaluation.epsilon, evaluation.mu)).xxyy;
    let pair = scale * summed(frequency, 0u, element);
    let normal = scale * summed(frequency, 1u, element);
    let pressure = 0.5 * (evaluation.share * dot(normal, normal) - dot(pair, pair));
    let force = axes_of(element) * vec3f(pressure, dot(pair.xy, normal.xy), dot(pair.zw, normal.zw));
    return elements[element].place.w * dot(force, evaluation.direction.xyz);
}

@compute @workgroup_size(GROUP)
fn spectrum(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) own: u32) {
    // The run's flux, the scattered light's, the reference run's and the force; then the gauge's three parts.
    var share = mat2x4f();
    for (var frequency = bins[group.x].x; frequency < bins[group.x].y; frequency++) {
        for (var element = own; element < max(evaluation.elements, evaluation.reference_elements); element += GROUP) {
            let empty = incident(frequency, element);
            if element >= evaluation.elements {
                share[1] += flux(element, empty) * vec4f(vec4i(elements[element].node.w >> 4u) == vec4i(0, 1, 2, 3));
            } else if evaluation.kind == FORCE {
                share[0].w += stress(frequency, element);
            } else {
                let pair = summed(frequency, 0u, element);
                share[0] += vec4f(flux(element, pair), flux(element, pair - empty), flux(element, empty), 0.0);
            }
        }
    }
    let sum = total(own, share);
    let is_gauged = evaluation.reference_elements > evaluation.elements;
    var value = abs(sum[0].y);
    if evaluation.kind == FLUX || evaluation.kind == FORCE {
        value = sum[0].x + sum[0].w;
    } else if evaluation.kind == TRANSMISSION {
        value = sum[0].x * sign(select(sum[0].z, sum[0].x, is_gauged));
    }
    // Scaled first, as the squares of large powers would overflow.
    let most = max(max(abs(sum[1].x), abs(sum[1].y)), max(abs(sum[1].z), 1e-37));
    if own == 0u {
        results[group.x] = vec4f(value, select(abs(sum[0].z), most * length(sum[1] / most), is_gauged), 0.0, 0.0);
    }
}

fn direction_of(output: u32) -> vec3f {
    if evaluation.is_lobe == 0u {
        let angle = TAU * (f32(output) / ANGLES - 0.5);
        return -cos(angle) * vec3f(1.0, 0.0, 0.0) - sin(angle) * evaluation.direction.xyz;
    }
    let azimuth = TAU * (f32(output % LOBE.x) / f32(LOBE.x) - 0.5);
    let polar = 0.5 * TAU * f32(output / LOBE.x) / f32(LOBE.y - 1u);
    return vec3f(sin(polar) * vec2f(cos(azimuth), sin(azimuth)), cos(polar));
}

fn times(a: vec2f, b: vec2f) -> vec2f {
    return vec2f(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

// The equivalence principle: the currents J = n × H and M = −n × E radiate E ∝ ∮ (Z J⊥ − r̂ × M) exp(−ik r̂·r) dA.
@compute @workgroup_size(GROUP)
fn far_field(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) own: u32) {
    let toward = direction_of(group.x);
    let impedance = sqrt(evaluation.mu / evaluation.epsilon);
    var result = vec2f(0.0);
    for (var frequency = 0u; frequency < evaluation.frequencies; frequency++) {
        let omega = omegas[frequency];
        let k = omega * sqrt(evaluation.epsilon * evaluation.mu);
        // The wavenumber that the grid gives this direction, to leading order.
        let lengths = k * toward * toward * evaluation.cell.xyz;
        let on_grid = k * (1.0 + (dot(lengths, lengths) - omega * omega * evaluation.cell.w * evaluation.cell.w) / 24.0);
        // The real part of the far field, with the flux; and its imaginary part.
        var share = mat2x4f();
        for (var element = own; element < evaluation.elements; element += GROUP) {
            let pair = summed(frequency, 0u, element) - incident(frequency, element);
            let place = elements[element].place;
            let turns = on_grid * dot(toward, place.xyz) / TAU;
            let delay = -TAU * (turns - round(turns));
            let phase = place.w * vec2f(cos(delay), sin(delay));
            let axes = axes_of(element);
            let current = cross(axes[0], axes[2]);
            let of_h = impedance * (current - toward * dot(toward, current));
            let of_e = cross(toward, cross(axes[0], axes[1]));
            let e = times(pair.xy, phase);
            let h = times(pair.zw, phase);
            share += mat2x4f(vec4f(of_e * e.x + of_h * h.x, flux(element, pair)), vec4f(of_e * e.y + of_h * h.y, 0.0));
        }
        let sum = total(own, share);
        let spreading = select(k / 4.0, k * k / (2.0 * TAU), AXES == 3) / impedance;
        result += vec2f(spreading * (dot(sum[0].xyz, sum[0].xyz) + dot(sum[1], sum[1])), sum[0].w);
    }
    if own == 0u {
        results[group.x] = vec4f(result, 0.0, 0.0);
    }
}

// Puts the largest of a lobe's values after them.
@compute @workgroup_size(1)
fn lobe_peak() {
    var most = 0.0;
    for (var output = 0u; output < LOBE.x * LOBE.y; output++) {
        most = max(most, results[output].x);
    }
    results[LOBE.x * LOBE.y] = vec4f(most);
}
