// What every layer of a panel shares: where it is on the screen, and its colours.

#import common/math

@group(0) @binding(0) var<uniform> drawing: Drawing;

// A panel's own coordinates run from (0, 0) at the bottom left to (1, 1).
fn pixel_of(panel: vec2f) -> vec2f {
    return drawing.rect.xy + vec2f(panel.x, 1.0 - panel.y) * drawing.rect.zw;
}

fn clip_of(pixel: vec2f) -> vec4f {
    return vec4f((2.0 * pixel / drawing.screen - 1.0) * vec2f(1.0, -1.0), 0.0, 1.0);
}

// The corners of a quad drawn as a strip of four vertices.
fn quad_corner(vertex: u32) -> vec2f {
    return vec2f(f32(vertex & 1u), f32(vertex >> 1u));
}

fn along_range(value: f32) -> f32 {
    return (value - drawing.range.x) / (drawing.range.y - drawing.range.x);
}

fn map_color(along: f32) -> vec3f {
    let place = saturate(along) * f32(MAP_COLORS - 1);
    let below = min(u32(place), MAP_COLORS - 2u);
    return mix(drawing.map[below].rgb, drawing.map[below + 1u].rgb, place - f32(below));
}

// The colour of a real value, bent as ColorMap::bend describes.
fn value_color(value: f32) -> vec3f {
    let zero = drawing.bend.z;
    let from_zero = (saturate(along_range(value)) - zero) / (1.0 - zero);
    return map_color(zero + (1.0 - zero) * sign(from_zero) * asinh(drawing.bend.x * abs(from_zero)) / drawing.bend.y);
}

fn phase_of(value: vec2f) -> f32 {
    return select(atan2(value.y, value.x), 0.0, all(value == vec2f(0.0)));
}

fn phase_color(value: vec2f) -> vec3f {
    return map_color(phase_of(value) / TAU + 0.5);
}

// Colours are worked out in sRGB, as egui's are, and blended premultiplied.
fn output(color: vec3f, alpha: f32) -> vec4f {
#if LINEAR_TARGET
    return vec4f(select(pow((color + 0.055) / 1.055, vec3f(2.4)), color / 12.92, color < vec3f(0.04045)), 1.0) * alpha;
#else
    return vec4f(color, 1.0) * alpha;
#endif
}
