// Puts a picture that was drawn off screen into its panel, enlarging it smoothly if need be.

#import render/drawing

@group(1) @binding(0) var picture: texture_2d<f32>;

struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) texel: vec2f,
}

@vertex
fn vertex_main(@builtin(vertex_index) vertex: u32) -> Fragment {
    let corner = quad_corner(vertex);
    return Fragment(clip_of(pixel_of(corner)), vec2f(corner.x, 1.0 - corner.y) * vec2f(textureDimensions(picture)) - 0.5);
}

fn texel(place: vec2f) -> vec4f {
    return textureLoad(picture, clamp(vec2i(place), vec2i(0), vec2i(textureDimensions(picture)) - 1), 0);
}

@fragment
fn fragment_main(in: Fragment) -> @location(0) vec4f {
    let first = floor(in.texel);
    let along = in.texel - first;
    let upper = mix(texel(first), texel(first + vec2f(1.0, 0.0)), along.x);
    let color = mix(upper, mix(texel(first + vec2f(0.0, 1.0)), texel(first + 1.0), along.x), along.y);
    return output(color.rgb / max(color.a, 1e-4), color.a);
}
