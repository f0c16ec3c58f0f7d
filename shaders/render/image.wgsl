// A field in colour, or matter drawn over one: on a flat panel, or on a solid's three slices.

#import common/lattice
#import render/drawing

const CONTOURS_A_SIDE = 16.0;

struct Fragment {
    @builtin(position) @invariant clip: vec4f,
    // In nodes, from drawing.node.
    @location(0) offset: vec3f,
    @location(1) lift: f32,
}

@vertex
fn vertex_main(@builtin(vertex_index) vertex: u32, @builtin(instance_index) axis: u32) -> Fragment {
    let corner = quad_corner(vertex);
#if SOLID
    let across = 2.0 * corner - 1.0;
    let is_shown = abs(drawing.slices[axis]) <= drawing.half[axis];
    let on_face = drawing.half.xyz * vec3f(across.x, select(across.y, across.x, axis == 0u), across.y) * f32(is_shown);
    let point = select(on_face, drawing.slices.xyz, vec3u(axis) == vec3u(0u, 1u, 2u));
    return Fragment(project(point), in_nodes(point), 0.05 + 0.035 * f32(axis));
#else
    return Fragment(clip_of(pixel_of(corner)), vec3f(drawing.window.xy + corner * drawing.window.zw, 0.0), 0.0);
#endif
}

// How much of this pixel lies inside a shape that fills `fill` of the cell, on its outline, and on that line's casing.
fn inside_and_outline(fill: f32) -> vec3f {
    let pixels = (fill - 0.5) / max(length(vec2f(dpdx(fill), dpdy(fill))), 1e-4);
    let on_edge = f32(fill > 0.01 && fill < 0.99);
    return saturate(vec3f(pixels + 0.5, on_edge * (vec2f(0.5, 1.1) * drawing.size + 0.5 - abs(pixels))));
}

// Linear light of this hue and brightness, in sRGB. Pure colours lie outside its gamut, and are paled a little to fit.
fn seen_color(linear: vec3f, brightness: f32) -> vec3f {
    let paled = max(linear - 0.3 * min(min(linear.r, linear.g), min(linear.b, 0.0)), vec3f(0.0));
    return pow(max(brightness * paled / max(max(paled.r, paled.g), max(paled.b, 1e-30)), vec3f(1e-9)), vec3f(1.0 / 2.2));
}

@fragment
fn fragment_main(in: Fragment) -> @location(0) vec4f {
    let value = interpolate(drawing.lattice, drawing.node.xyz, in.offset);
#if MATTER
    let clear = inside_and_outline(value.x);
    let opaque = inside_and_outline(value.y).x;
    // The outline is cased in black or white, so that it shows across the brightest wave.
    let casing = output(vec3f(step(drawing.color.g, 0.5)), 1.0);
    let tinted = mix(output(drawing.color.rgb, 0.27 * drawing.color.a * value.z), casing, 0.55 * clear.z);
    let glass = mix(tinted, output(drawing.color.rgb, 1.0), 0.9 * clear.y);
    return mix(glass, output(metal_color(), 1.0), opaque);
#endif
#if CRESTS
    // They fade out with the light, since the phase of next to nothing is noise.
    let pixels = abs(value.y) / max(length(vec2f(dpdx(value.y), dpdy(value.y))), 1e-30);
    return output(drawing.color.rgb, 0.85 * coverage(pixels) * smoothstep(0.02, 0.1, along_range(value.x)));
#endif
#if CONTOURS
    // They fade where they would run together, and where the field is level.
    let level = CONTOURS_A_SIDE * value.x / drawing.range.y;
    let slope = length(vec2f(dpdx(level), dpdy(level)));
    let spaced = smoothstep(2e-5, 2e-4, slope) * (1.0 - smoothstep(0.1, 0.3, slope * drawing.size / 1.3));
    return output(drawing.color.rgb, 0.6 * coverage(abs(level - round(level)) / max(slope, 1e-30)) * spaced);
#endif
#if CHARGE
    let share = value.x / drawing.range.y;
    return output(select(vec3f(0.16, 0.55, 1.0), vec3f(1.0, 0.2, 0.16), share > 0.0), smoothstep(0.02, 0.6, abs(share)));
#endif
#if COLOR
    return output(mix(seen_color(value.yzw, 0.85 * bent(value.x)), vec3f(0.5, 0.55, 0.65), in.lift), 1.0);
#endif
#if PHASE
    return output(phase_color(value.xy), 1.0);
#endif
#if COMPLEX
    return output(phase_color(value.xy) * pow(saturate(along_range(value.z)), BRIGHTNESS_POWER), 1.0);
#endif
#if REAL
    // A slice is lifted toward grey, each by its own amount, so that it shows as a plane even where the field is zero.
    return output(mix(value_color(value.x), vec3f(0.5, 0.55, 0.65), in.lift), 1.0);
#endif
}
