// Puts a picture that was drawn off screen into its panel, enlarging it smoothly if need be.

#import render/drawing
#import render/framebuffer

@group(1) @binding(0) var<storage, read> framebuffer: array<u32>;

fn framebuffer_size() -> vec2f {
    return 2.0 * drawing.half.xy;
}

struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) texel: vec2f,
}

@vertex
fn vertex_main(@builtin(vertex_index) vertex: u32) -> Fragment {
    let corner = quad_corner(vertex);
    return Fragment(clip_of(pixel_of(corner)), vec2f(corner.x, 1.0 - corner.y) * framebuffer_size() - 0.5);
}

fn texel(place: vec2f) -> vec4f {
    return unpack4x8unorm(framebuffer[framebuffer_index(vec2u(clamp(place, vec2f(0.0), framebuffer_size() - 1.0)), vec2u(framebuffer_size()))]);
}

@fragment
fn fragment_main(in: Fragment) -> @location(0) vec4f {
    let first = floor(in.texel);
    let along = in.texel - first;
    let upper = mix(texel(first), texel(first + vec2f(1.0, 0.0)), along.x);
    let color = mix(upper, mix(texel(first + vec2f(0.0, 1.0)), texel(first + 1.0), along.x), along.y);
    return output(color.rgb / max(color.a, 1e-4), color.a);
}
