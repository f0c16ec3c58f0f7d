// Adds one sample to a monitor's Fourier sums. Each holds E and H at one element, as two complex numbers.

#import common/dispatch
#if NODAL
#import maxwell/nodal/read
#else
#import maxwell/tiled/read
#endif

@group(0) @binding(0) var<uniform> taken: Sample;
@group(1) @binding(0) var<storage, read> elements: array<Element>;
@group(1) @binding(1) var<storage, read_write> sums: array<vec4f>;

// E along an axis, or H, half way between a node and the one behind it along `step`.
fn between(is_magnetic: bool, axis: i32, node: vec3i, step: vec3i) -> f32 {
    var values: array<f32, 4>;
    for (var which = 0; which < 4; which++) {
        let at = clamp(node + (which - 2) * step, vec3i(-2), mesh.cells.xyz + 1);
        values[which] = select(electric(axis, at), magnetic(axis, at), is_magnetic);
    }
    let inner = 0.5 * (values[1] + values[2]);
    return inner + f32(taken.is_fourth_order) * (inner - 0.5 * (values[0] + values[3])) / 8.0;
}

fn add(at: u32, value: vec4f) {
    var sum = taken.keep * sums[at] + taken.gain * value;
    sums[at] = sum;
    for (var stage = 1u; stage < taken.stages; stage++) {
        let later = at + stage * taken.parts * taken.elements;
        sum = mix(sums[later], sum, taken.rates[stage - 1u]);
        sums[later] = sum;
    }
}

@compute @workgroup_size(64)
fn add_sample(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) own: u32,
) {
    let number = flat_group(group, groups) * 64u + own;
    let element = number % taken.elements;
    let first = number / taken.elements * PHASES_EACH;
    let node = elements[element].node.xyz;
    let face = elements[element].node.w & 3;
    let along = (elements[element].node.w >> 2u) & 3;
    let across = 3 - face - along;
    let tangential = vec2f(electric(along, node), between(true, across, node, unit(face)));
    var normal = vec2f(0.0);
    if taken.parts == 2u {
        normal.x = 0.5 * (between(false, face, node, unit(face)) + between(false, face, node + unit(along), unit(face)));
        normal.y = between(true, face, node, unit(across));
    }
    for (var frequency = first; frequency < min(first + PHASES_EACH, taken.count); frequency++) {
        let at = (taken.first + frequency) * taken.parts * taken.stages * taken.elements + element;
        add(at, tangential.xxyy * taken.phases[frequency]);
        if taken.parts == 2u {
            add(at + taken.elements, normal.xxyy * taken.phases[frequency]);
        }
    }
}
