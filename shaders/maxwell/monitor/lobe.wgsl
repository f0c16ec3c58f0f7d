// The directivity over the distance from the middle, so that on any level surface the radius follows the directivity.

#import common/math

@group(2) @binding(0) var<storage, read> values: array<vec4f>;
@group(2) @binding(1) var<uniform> middle: mat2x4f;

// The default level, at which the lobe just fits the box.
const LEVEL = 0.4;

fn directivity(place: vec2u) -> f32 {
    return values[min(place.y, LOBE.y - 1u) * LOBE.x + place.x % LOBE.x].x;
}

fn field_value(node: vec3i) -> vec4f {
    let offset = (vec3f(node) / (LOBE_POINTS - 1) - middle[0].xyz) * middle[1].xyz + 1e-6;
    let place = vec2f(atan2(offset.y, offset.x) / TAU + 0.5, 2.0 * atan2(length(offset.xy), offset.z) / TAU) * vec2f(LOBE - vec2u(0u, 1u));
    let first = vec2u(place);
    let near = mix(directivity(first), directivity(first + vec2u(1u, 0u)), fract(place.x));
    let far = mix(directivity(first + vec2u(0u, 1u)), directivity(first + 1u), fract(place.x));
    let share = mix(near, far, fract(place.y)) / max(values[LOBE.x * LOBE.y].x, 1e-30);
    return vec4f(min(LEVEL * share / length(offset), 1.0), 0.0, 0.0, 0.0);
}
