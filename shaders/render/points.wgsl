// Particles as soft dots, one an instance.

#import render/drawing

struct Fragment {
    @builtin(position) clip: vec4f,
    // In pixels from the dot's centre.
    @location(0) offset: vec2f,
}

@vertex
fn vertex_main(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Fragment {
    let point = field_value(vec3i(i32(instance * drawing.stride), 0, 0));
    let offset = (quad_corner(vertex) - 0.5) * (drawing.size + 1.0) * step(0.0, point.w);
    return Fragment(clip_of(pixel_of((point.xy - drawing.window.xy) / drawing.window.zw) + offset), offset);
}

@fragment
fn fragment_main(in: Fragment) -> @location(0) vec4f {
    return output(drawing.color.rgb, drawing.color.a * saturate(0.5 * drawing.size + 0.5 - length(in.offset)));
}
