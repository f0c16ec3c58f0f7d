// Puts a picture that was drawn off screen into its panel, enlarging it smoothly if need be.

#import render/drawing
#import render/stage

@group(1) @binding(0) var<storage, read> stage: array<u32>;

fn stage_size() -> vec2f {
    return 2.0 * drawing.half.xy;
}

struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) texel: vec2f,
}

@vertex
fn vertex_main(@builtin(vertex_index) vertex: u32) -> Fragment {
    let corner = quad_corner(vertex);
    return Fragment(clip_of(pixel_of(corner)), vec2f(corner.x, 1.0 - corner.y) * stage_size() - 0.5);
}

fn texel(place: vec2f) -> vec4f {
    return unpack4x8unorm(stage[stage_index(vec2u(clamp(place, vec2f(0.0), stage_size() - 1.0)), vec2u(stage_size()))]);
}

@fragment
fn fragment_main(in: Fragment) -> @location(0) vec4f {
    let first = floor(in.texel);
    let along = in.texel - first;
    let upper = mix(texel(first), texel(first + vec2f(1.0, 0.0)), along.x);
    let color = mix(upper, mix(texel(first + vec2f(0.0, 1.0)), texel(first + 1.0), along.x), along.y);
    return output(color.rgb / max(color.a, 1e-4), color.a);
}
