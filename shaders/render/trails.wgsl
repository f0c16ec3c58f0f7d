// Tracks that fade toward their oldest end, or plain lines. Each instance is one segment.

#import render/drawing

struct Fragment {
    @builtin(position) clip: vec4f,
    // The segment's two ends, in pixels.
    @location(0) @interpolate(flat, either) ends: vec4f,
    @location(1) @interpolate(flat, either) color: vec4f,
}

@vertex
fn vertex_main(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Fragment {
    let segments = u32(drawing.lattice.counts.x) - 1u;
    let node = vec3i(vec3u(instance % segments, instance / segments, 0u));
    let older = field_value(node);
    let newer = field_value(node + vec3i(1, 0, 0));
    let clip = project(newer.xyz);
    let start = pixel_of_clip(project(older.xyz));
    let end = pixel_of_clip(clip);
    let pixel = select(end, around_segment(start, end, 0.5 * drawing.size + 1.0, quad_corner(vertex)), min(older.w, newer.w) >= 0.0);
#if PLAIN
    let color = vec4f(drawing.color.rgb, newer.w);
#else
    let color = vec4f(map_color(along_range(newer.w)), sqrt(f32(node.x + 1) / f32(segments)));
#endif
    return Fragment(clip_at_depth(pixel, clip), vec4f(start, end), color);
}

@fragment
fn fragment_main(in: Fragment) -> @location(0) vec4f {
    let alpha = in.color.a * coverage(distance_to_segment(in.clip.xy, in.ends.xy, in.ends.zw));
    if alpha < 0.1 {
        discard;
    }
    return output(in.color.rgb, alpha);
}
