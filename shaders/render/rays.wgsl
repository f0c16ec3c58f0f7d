// Marches a ray through the box for each pixel: through fog, to a surface, or through the glassy shells of objects.

#import common/lattice
#import render/drawing
#import render/framebuffer

@group(1) @binding(0) var<storage, read_write> framebuffer: array<u32>;

const MOST_STEPS = 400.0;

fn unproject(clip: vec2f, depth: f32) -> vec3f {
    let point = drawing.from_clip * vec4f(clip, depth, 1.0);
    return point.xyz / point.w;
}

fn value_at(node: vec3f) -> vec4f {
    return interpolate(drawing.lattice, vec3i(0), node);
}

// A value's size, from 0 to 1.
fn strength(value: vec4f) -> f32 {
#if MATTER
    return max(value.x, value.y);
#endif
#if PHASE
    return 1.0;
#endif
#if COMPLEX
    return along_range(value.z);
#endif
#if REAL
    return abs(bent(value.x));
#endif
}

fn color_of(value: vec4f) -> vec3f {
#if MATTER
    return mix(drawing.color.rgb, metal_color(), step(0.25, value.y));
#else
#if REAL
    return value_color(value.x);
#else
    return phase_color(value.xy);
#endif
#endif
}

fn slope_at(node: vec3f) -> vec3f {
    var slope = vec3f(0.0);
    for (var side = 0; side < 6; side++) {
        let offset = select(vec3f(0.0), vec3f(f32(side & 1) * 2.0 - 1.0), vec3i(side >> 1u) == vec3i(0, 1, 2));
        slope += offset * strength(value_at(node + offset));
    }
    return slope / drawing.spacing.xyz * drawing.spacing.x;
}

// The colour of a surface at a node, lit from the camera and from above, and premultiplied.
fn shade(node: vec3f, gradient: vec3f, ray: vec3f) -> vec4f {
    let normal = faceForward(gradient, gradient, ray) / max(length(gradient), 1e-12);
    let facing = saturate(-dot(normal, ray));
    let value = value_at(node);
    let light = normalize(vec3f(0.0, 0.0, 0.9) - ray);
    let shine = pow(saturate(dot(normal, normalize(light - ray))), 40.0);
    let lit = color_of(value) * (0.35 + 0.35 * facing + 0.45 * saturate(dot(normal, light))) + 0.3 * shine;
#if MATTER
    // Even metal lets some of the field behind it show. Glass shows mostly at its rim and in its gleam.
    return output(saturate(lit), saturate(mix(0.15, 0.5, step(0.25, value.y)) + 0.45 * pow(1.0 - facing, 3.0) + 0.4 * shine));
#else
    return output(lit, 1.0);
#endif
}

// How dark a shadow the surface casts straight down on the floor, which tells how far back it is.
fn shadow_at(node: vec3f, level: f32) -> f32 {
    let is_outside_high = strength(value_at(node)) > level;
    var deepest = -1.0;
    for (var height = 1.0; height < f32(drawing.lattice.counts.z); height += 1.5) {
        let excess = strength(value_at(vec3f(node.xy, height))) - level;
        deepest = max(deepest, select(excess, -excess, is_outside_high));
    }
    return 0.45 * smoothstep(-0.25, 0.1, deepest);
}

// The premultiplied colour of all that lies before `depth`, which a solid surface brings forward.
fn along_ray(pixel: vec2f, depth: ptr<function, f32>) -> vec4f {
    let near = unproject(clip_of(pixel).xy, 0.0);
    let span = unproject(clip_of(pixel).xy, *depth) - near;
    let safe_span = select(span, vec3f(1e-9 * length(span)), span == vec3f(0.0));
    let low = (-drawing.half.xyz - near) / safe_span;
    let high = (drawing.half.xyz - near) / safe_span;
    let entry = max(max(min(low.x, high.x), min(low.y, high.y)), max(min(low.z, high.z), 0.0));
    let exit = min(min(max(low.x, high.x), max(low.y, high.y)), min(max(low.z, high.z), 1.0));
    if exit <= entry {
        return vec4f(0.0);
    }
    let first = in_nodes(near + entry * span);
    let chord = (exit - entry) * span / drawing.spacing.xyz;
#if FOG
    let steps = clamp(ceil(length(chord)), 1.0, MOST_STEPS);
#else
    // Twice a cell, or thin shells would fray.
    let steps = clamp(ceil(2.0 * length(chord)), 1.0, MOST_STEPS);
#endif
    let stride = chord / steps;
    var sum = vec4f(0.0);
#if FOG
    // The thickness of one step, at the level's strength. Samples are staggered between pixels, which hides the steps.
    let thickness = 3.0 * (exit - entry) * length(span) / steps / min(drawing.half.x, min(drawing.half.y, drawing.half.z));
    let stagger = fract(dot(pixel, vec2f(0.7548777, 0.5698403)));
    for (var step = 0.0; step < steps && sum.a < 0.98; step += 1.0) {
        let value = value_at(first + (step + stagger) * stride);
        let relative = min(strength(value) / drawing.slices.w, 2.0);
        sum += (1.0 - sum.a) * output(color_of(value), 1.0 - exp(-thickness * relative * relative * relative));
    }
#else
#if MATTER
    let level = 0.4;
#else
    let level = drawing.slices.w;
#endif
    var before = strength(value_at(first)) - level;
#if MATTER
    if before > 0.0 || value_at(first).z > level {
        // The box's face cuts through an object.
        sum = shade(first, vec3f(min(low, high) == vec3f(entry)), normalize(span));
    }
#endif
    var step = 0.0;
    while step < steps && sum.a < 0.98 {
#if MATTER
        let leap = 1.0;
#else
        // Far from the level, a whole cell is safe.
        let leap = min(select(1.0, 2.0, abs(before) > 0.25), steps - step);
#endif
        step += leap;
        let excess = strength(value_at(first + step * stride)) - level;
        if (excess > 0.0) != (before > 0.0) {
            let crossing = step - leap * excess / (excess - before);
            let node = first + crossing * stride;
            sum += (1.0 - sum.a) * shade(node, slope_at(node), normalize(span));
#if MATTER
#else
            let hit = project(near + mix(entry, exit, crossing / steps) * span);
            *depth = hit.z / hit.w;
#endif
        }
        before = excess;
    }
#if MATTER
#else
    if sum.a == 0.0 && span.z < 0.0 && exit == low.z {
        sum.a = shadow_at(first + chord, level);
    }
#endif
#endif
    return sum;
}

@compute @workgroup_size(RAY_GROUP, RAY_GROUP)
fn march(@builtin(global_invocation_id) id: vec3u) {
    let size = vec2u(drawing.screen);
    if any(id.xy >= size) {
        return;
    }
    let at = framebuffer_index(id.xy, size);
    let depth_at = framebuffer_index(id.xy + vec2u(0u, size.y), size);
    var depth = bitcast<f32>(framebuffer[depth_at]);
    let front = along_ray(vec2f(id.xy) + 0.5, &depth);
    framebuffer[depth_at] = bitcast<u32>(depth);
    framebuffer[at] = pack4x8unorm(front + (1.0 - front.a) * unpack4x8unorm(framebuffer[at]));
}
