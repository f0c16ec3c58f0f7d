// A vector field as arrows on a regular grid: over a flat panel, or on a solid's slices.

#import common/lattice
#import render/scatter

struct Fragment {
    @builtin(position) clip: vec4f,
    // The tail and the tip, in pixels.
    @location(0) @interpolate(flat, either) ends: vec4f,
}

@vertex
fn vertex_main(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Fragment {
    let place = grid_place(instance);
    let vector = interpolate(drawing.lattice, vec3i(0), in_nodes(place.xyz) * place.w).xyz / drawing.range.y;
    let size = length(vector);
    // The square root keeps weak arrows long enough to show their direction.
    let half = vector / max(size, 1e-20) * sqrt(min(size, 1.0)) * 0.45 * drawing.arrow_grid.w;
    let tail = pixel_of_clip(project(place.xyz - half));
    let tip = pixel_of_clip(project(place.xyz + half));
    let is_shown = place.w > 0.0 && distance(tail, tip) > 2.5 * drawing.size;
    let pixel = select(tip, around_segment(tail, tip, 5.0 * drawing.size, quad_corner(vertex)), is_shown);
    // A little toward the camera, clear of the slice.
    let clip = project(place.xyz);
    return Fragment(clip_at_depth(pixel, clip) * vec4f(1.0, 1.0, 0.96, 1.0), vec4f(tail, tip));
}

@fragment
fn fragment_main(in: Fragment) -> @location(0) vec4f {
    let shaft = in.ends.xy - in.ends.zw;
    let back = normalize(shaft) * min(0.4 * length(shaft), 4.0 * drawing.size);
    let barb = 0.55 * vec2f(-back.y, back.x);
    let tip = in.ends.zw;
    let head = min(distance_to_segment(in.clip.xy, tip, tip + back + barb), distance_to_segment(in.clip.xy, tip, tip + back - barb));
    let alpha = coverage(min(head, distance_to_segment(in.clip.xy, in.ends.xy, tip)));
    if alpha < 0.05 {
        discard;
    }
    return output(drawing.color.rgb, 0.9 * alpha);
}
