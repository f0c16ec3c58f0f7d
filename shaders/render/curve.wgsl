// A 1D field as a line. Each instance is one segment: first the fill beneath them all, if any, then the strokes.

#import common/lattice
#import render/drawing

struct Fragment {
    @builtin(position) clip: vec4f,
    // A stroke's two ends, in pixels.
    @location(0) @interpolate(flat, either) ends: vec4f,
    @location(1) value: vec2f,
    @location(2) @interpolate(flat, either) is_fill: u32,
}

fn height_of(value: vec4f) -> f32 {
#if PHASE
    return phase_of(value.xy);
#endif
#if COMPLEX
    return value.z;
#endif
#if REAL
    return value.x;
#endif
}

fn pixel_at(offset: u32, height: f32) -> vec2f {
    // Far outside the panel, pixels would lose their precision.
    return pixel_of(vec2f((f32(offset) - drawing.window.x) / drawing.window.z, clamp(along_range(height), -50.0, 50.0)));
}

fn value_after(offset: u32) -> vec4f {
    return field_value(nearest_node(drawing.lattice, vec3i(drawing.node.x + i32(offset), 0, 0)));
}

@vertex
fn vertex_main(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Fragment {
    let corner = quad_corner(vertex);
    let first = instance % drawing.count * drawing.stride;
    let left = value_after(first);
    let right = value_after(first + drawing.stride);
    let start = pixel_at(first, height_of(left));
    var end = pixel_at(first + drawing.stride, height_of(right));
    let own = mix(left.xy, right.xy, corner.x);
    if instance < drawing.fills {
        let top = mix(start, end, corner.x);
        return Fragment(clip_of(vec2f(top.x, mix(pixel_at(0u, drawing.fill.x).y, top.y, corner.y))), vec4f(0.0), own, 1u);
    }
#if PHASE
    // A jump of a whole turn is no jump at all.
    end = select(end, start, abs(height_of(right) - height_of(left)) > 0.5 * TAU);
#endif
    let pixel = around_segment(start, end, 0.5 * drawing.size + 1.0, corner);
    return Fragment(clip_of(pixel), vec4f(start, end), own, 0u);
}

@fragment
fn fragment_main(in: Fragment) -> @location(0) vec4f {
    if in.is_fill == 1u {
#if COMPLEX
        return output(phase_color(in.value), 0.9);
#else
        return output(drawing.color.rgb, drawing.fill.y);
#endif
    }
    return output(drawing.color.rgb, coverage(distance_to_segment(in.clip.xy, in.ends.xy, in.ends.zw)));
}
