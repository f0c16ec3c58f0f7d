// A vector field as arrows on a regular grid: over a flat panel, or on a solid's slices.

#import common/lattice
#import render/drawing

struct Fragment {
    @builtin(position) clip: vec4f,
    // The tail and the tip, in pixels.
    @location(0) @interpolate(flat, either) ends: vec4f,
}

// An arrow's place on the grid; w is 0 if there is none to draw.
fn arrow_place(instance: u32) -> vec4f {
    let counts = drawing.arrow_counts.xyz;
#if SOLID
    let side = max(counts.x, max(counts.y, counts.z));
    let axis = instance / (side * side);
    let across = vec2u(instance % side, instance / side % side);
    let is_axis = vec3u(axis) == vec3u(0u, 1u, 2u);
    let index = select(vec3u(across.x, select(across.y, across.x, axis == 0u), across.y), vec3u(0u), is_axis);
    let is_shown = all(index < counts) && abs(drawing.slices[axis]) <= drawing.half[axis];
    return vec4f(select(drawing.arrow_grid.xyz + vec3f(index) * drawing.arrow_grid.w, drawing.slices.xyz, is_axis), f32(is_shown));
#else
    let place = drawing.arrow_grid.xy + vec2f(vec2u(instance % counts.x, instance / counts.x)) * drawing.arrow_grid.w;
    let node = in_nodes(vec3f(place, 0.0)).xy;
    return vec4f(place, 0.0, f32(all(node >= vec2f(0.0)) && all(node <= vec2f(drawing.lattice.counts.xy))));
#endif
}

@vertex
fn vertex_main(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Fragment {
    let place = arrow_place(instance);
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
