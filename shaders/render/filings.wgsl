// Iron filings: short slivers that lie along a vector field, scattered over a flat panel or a solid's slices.

#import common/lattice
#import render/scatter

struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat, either) ends: vec4f,
    @location(1) @interpolate(flat, either) opacity: f32,
}

// Three numbers from 0 to 1, by the PCG hash of a place on the grid.
fn chance(place: vec3f) -> vec3f {
    var bits = bitcast<vec3u>(vec3i(round(place / drawing.arrow_grid.w))) * 1664525u + 1013904223u;
    for (var turn = 0; turn < 2; turn++) {
        bits += bits.yzx * bits.zxy;
        bits ^= bits >> vec3u(16u);
    }
    return vec3f(bits >> vec3u(8u)) / 16777216.0;
}

@vertex
fn vertex_main(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Fragment {
    let site = grid_place(instance);
    let random = chance(site.xyz);
    let place = site.xyz + 1.6 * (random - 0.5) * drawing.arrow_grid.w * vec3f(site.xyz != drawing.slices.xyz) * vec3f(1.0, 1.0, f32(FIELD_AXES == 3));
    let vector = interpolate(drawing.lattice, vec3i(0), clamp(in_nodes(place), vec3f(0.0), vec3f(drawing.lattice.counts.xyz - 1))).xyz / drawing.range.y;
    let strength = saturate(1.0 + log2(length(vector) + 1e-9) / 7.0);
    let half = vector / max(length(vector), 1e-20) * (0.5 + strength) * (0.6 + random.z) * drawing.arrow_grid.w;
    let tail = pixel_of_clip(project(place - half));
    let tip = pixel_of_clip(project(place + half));
    let pixel = select(tip, around_segment(tail, tip, drawing.size + 1.0, quad_corner(vertex)), site.w > 0.0 && strength > 0.0);
    let clip = clip_at_depth(pixel, project(place)) * vec4f(1.0, 1.0, 0.96, 1.0);
    return Fragment(clip, vec4f(tail, tip), sqrt(strength) * (0.35 + 0.6 * fract(97.0 * random.x)));
}

@fragment
fn fragment_main(in: Fragment) -> @location(0) vec4f {
    let alpha = in.opacity * coverage(distance_to_segment(in.clip.xy, in.ends.xy, in.ends.zw));
    if alpha < 0.05 {
        discard;
    }
    return output(drawing.color.rgb, alpha);
}
