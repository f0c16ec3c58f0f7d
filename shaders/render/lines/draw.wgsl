// Traced lines with their arrowheads, which in a solid are lit tubes. Each instance is one segment.

#import render/drawing

struct Store {
    arguments: array<u32, 5>,
    seeds: array<Seed, MOST_SEEDS>,
    // FXC refuses a fixed size as large as MOST_SEGMENTS.
    segments: array<Segment>,
}

@group(1) @binding(0) var<storage, read> store: Store;

struct Fragment {
    @builtin(position) clip: vec4f,
    // The segment's two ends, in pixels.
    @location(0) @interpolate(flat, either) ends: vec4f,
    // The length of its arrowhead, and how far from the eye it is, from 0 to 1.
    @location(1) @interpolate(flat, either) look: vec2f,
}

@vertex
fn vertex_main(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Fragment {
    let segment = store.segments[min(instance, MOST_SEGMENTS - 1u)];
    let corner = quad_corner(vertex);
    let start = pixel_of_clip(project(segment.start.xyz));
    let end = pixel_of_clip(project(segment.end.xyz));
    let head = segment.end.w * drawing.fill.x;
    let pixel = around_segment(start, end, max(0.5 * drawing.size, 0.7 * head) + 1.0 + drawing.fill.y, corner);
    let clip = project(mix(segment.start.xyz, segment.end.xyz, corner.x));
    let depth = 0.5 + 0.5 * (clip.w - project(vec3f(0.0)).w) / max(length(drawing.half.xyz), 1e-30);
    return Fragment(clip_at_depth(pixel, clip), vec4f(start, end), vec2f(head, depth));
}

@fragment
fn fragment_main(in: Fragment) -> @location(0) vec4f {
    let along = normalize(in.ends.zw - in.ends.xy + vec2f(1e-4, 0.0));
    let offset = in.clip.xy - in.ends.zw;
    let own = vec2f(dot(offset, along), dot(offset, vec2f(-along.y, along.x)));
    // The distances outside the line, and outside a triangle whose tip lies half its length past the end.
    let width = 0.38 * (0.5 * in.look.x - own.x);
    let off_head = select(1e9, max(0.93 * (abs(own.y) - width), -own.x - 0.5 * in.look.x), in.look.x > 0.0);
    let off_line = distance_to_segment(in.clip.xy, in.ends.xy, in.ends.zw) - 0.5 * drawing.size;
    let alpha = saturate(0.5 + drawing.fill.y - min(off_line, off_head));
#if SOLID
    if alpha < 0.35 {
        discard;
    }
    let across = clamp(own.y / max(0.5 * drawing.size, width * f32(off_head < 0.5)), -1.0, 1.0);
    let normal = vec3f(across * vec2f(-along.y, along.x), sqrt(1.0 - across * across));
    let lit = max(dot(normal, vec3f(-0.35, -0.5, 0.79)), 0.0);
    let color = drawing.color.rgb * (0.3 + 0.75 * lit) + 0.45 * pow(lit, 14.0);
    return output(saturate(color * mix(1.15, 0.45, saturate(in.look.y))), 1.0);
#else
    return output(drawing.color.rgb, drawing.color.a * alpha);
#endif
}
