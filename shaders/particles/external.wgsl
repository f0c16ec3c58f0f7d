// The applied fields that the scene gives as formulas.

#import common/formula

// How far a moving window has gone, and then the formulas' constants.
#if READS
@group(2) @binding(11) var<uniform> constants: array<vec4f, EXTERNAL_CONSTANTS>;
#else
@group(1) @binding(11) var<uniform> constants: array<vec4f, EXTERNAL_CONSTANTS>;
#endif

fn formula_constant(number: i32) -> vec2f {
    return constants[number + 1].xy;
}

// E and B.
fn external_at(point: vec3f) -> mat2x3f {
    let parts = formula_values(point + constants[0].xyz);
    return mat2x3f(parts[0].x, parts[1].x, parts[2].x, parts[3].x, parts[4].x, parts[5].x);
}

// The same for pictures and sums, which take a singular point for one with no field.
fn finite_external_at(point: vec3f) -> mat2x3f {
    let fields = external_at(point);
    let largest = vec3u(0x7f000000u);
    let sizes = max(bitcast<vec3u>(fields[0]) & vec3u(0x7fffffffu), bitcast<vec3u>(fields[1]) & vec3u(0x7fffffffu));
    if any(sizes > largest) {
        return mat2x3f();
    }
    return fields;
}
