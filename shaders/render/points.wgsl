// Particles as soft dots, or a few points as ringed markers. Each is one instance.

#import render/drawing

struct Fragment {
    @builtin(position) clip: vec4f,
    // In pixels from the dot's centre.
    @location(0) offset: vec2f,
    @location(1) @interpolate(flat, either) color: vec3f,
}

@vertex
fn vertex_main(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Fragment {
    let number = instance * drawing.stride;
    let counts = vec3u(drawing.lattice.counts.xyz);
    let point = field_value(vec3i(vec3u(number % counts.x, number / counts.x % counts.y, number / counts.x / counts.y)));
    let offset = (quad_corner(vertex) - 0.5) * (drawing.size + 1.0) * step(0.0, point.w);
#if SOLID
    let centre = project(point.xyz);
#else
    let centre = project(vec3f(point.xy, 0.0));
#endif
#if COLORED
    let color = map_color(along_range(point.w));
#else
    let color = drawing.color.rgb;
#endif
    return Fragment(clip_at_depth(pixel_of_clip(centre) + offset, centre), offset, color);
}

@fragment
fn fragment_main(in: Fragment) -> @location(0) vec4f {
    let away = length(in.offset);
#if MARKERS
    return output(mix(vec3f(1.0), in.color, coverage(away + 0.14 * drawing.size)), coverage(away));
#else
#if SOLID
    // A dot hides what is behind it, so it must be all or nothing.
    if coverage(away) < 0.5 {
        discard;
    }
    return output(in.color, 1.0);
#else
#if COLORED
    return output(in.color, max(drawing.color.a, 0.5) * coverage(away));
#else
    return output(in.color, drawing.color.a * coverage(away));
#endif
#endif
#endif
}
