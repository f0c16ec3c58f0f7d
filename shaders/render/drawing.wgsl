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

fn project(point: vec3f) -> vec4f {
    return drawing.to_clip * vec4f(point, 1.0);
}

fn pixel_of_clip(clip: vec4f) -> vec2f {
    return (clip.xy / clip.w * vec2f(0.5, -0.5) + 0.5) * drawing.screen;
}

// A pixel, at the depth of a projected point.
fn clip_at_depth(pixel: vec2f, clip: vec4f) -> vec4f {
    return vec4f(clip_of(pixel).xy, clip.z / clip.w, 1.0);
}

// A point of the panel, in the field's nodes.
fn in_nodes(point: vec3f) -> vec3f {
    return (point - drawing.origin.xyz) / drawing.spacing.xyz;
}

// One corner of a quad that covers a line's segment, `reach` pixels to every side.
fn around_segment(start: vec2f, end: vec2f, reach: f32, corner: vec2f) -> vec2f {
    let along = normalize(end - start + vec2f(1e-3, 0.0)) * reach;
    return mix(start - along, end + along, corner.x) + vec2f(-along.y, along.x) * (2.0 * corner.y - 1.0);
}

fn distance_to_segment(pixel: vec2f, start: vec2f, end: vec2f) -> f32 {
    let segment = end - start;
    return distance(pixel, start + segment * saturate(dot(pixel - start, segment) / max(dot(segment, segment), 1e-6)));
}

// How much of a pixel a stroke or dot covers, this far from its middle.
fn coverage(away: f32) -> f32 {
    return saturate(0.5 * drawing.size + 0.5 - away);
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

// A real value from −1 or 0 to 1, bent as ColorMap::bend describes.
fn bent(value: f32) -> f32 {
    let from_zero = (saturate(along_range(value)) - drawing.bend.z) / (1.0 - drawing.bend.z);
    return sign(from_zero) * asinh(drawing.bend.x * abs(from_zero)) / drawing.bend.y;
}

fn value_color(value: f32) -> vec3f {
    return map_color(mix(drawing.bend.z, 1.0, bent(value)));
}

// Paler where the picture is dark, as the colour of glass is.
fn metal_color() -> vec3f {
    return mix(vec3f(0.02, 0.05, 0.12), vec3f(0.68, 0.71, 0.77), drawing.color.g);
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
