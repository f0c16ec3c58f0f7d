// An elastic block with a sunken top, one face to an instance; or with FIBRES, the threads that hold it up.

#import render/drawing

// In halves of the box's height: where the block's top lies at rest, and how far it can sink.
const REST = 0.45;
const DEEPEST = 1.05;
// A fibre's width and a broken one's stump, as shares of the distance between fibres and of their length at rest.
const WIDTH = 0.5;
const STUMP = 0.12;

struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) color: vec3f,
    // From 0 to 1 across a face, or across and up a fibre.
    @location(1) across: vec2f,
}

fn value_at(node: vec2i) -> vec4f {
    return field_value(vec3i(clamp(node, vec2i(0), drawing.lattice.counts.xy - 1), 0));
}

fn place_of(node: vec2f, depth: f32) -> vec3f {
    return vec3f(drawing.origin.xy + node * drawing.spacing.xy, drawing.half.z * (REST - DEEPEST * saturate(depth / drawing.half.w)));
}

fn cell_of(instance: u32) -> vec2i {
    return vec2i(vec2u(instance % drawing.arrow_counts.x, instance / drawing.arrow_counts.x));
}

#if FIBRES
@vertex
fn vertex_main(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Fragment {
    let corner = quad_corner(vertex);
    let node = cell_of(instance) * i32(drawing.stride);
    let value = value_at(node);
    let foot = place_of(vec2f(node), value.y);
    let top = mix(foot.z + STUMP * (1.0 - REST) * drawing.half.z, drawing.half.z, value.z);
    // The first row of the matrix points to the right of the screen, so the strip faces the camera.
    let right = normalize(vec2f(drawing.to_clip[0].x, drawing.to_clip[1].x));
    let side = (corner.x - 0.5) * WIDTH * f32(drawing.stride) * drawing.spacing.x * right;
    let color = mix(vec3f(0.3, 0.32, 0.37), mix(value_color(value.x), vec3f(1.0), 0.12), value.z);
    return Fragment(project(vec3f(foot.xy + side, mix(foot.z, top, corner.y))), color, corner);
}

@fragment
fn fragment_main(in: Fragment) -> @location(0) vec4f {
    // Round, and shaded toward the foot by its neighbours.
    let roundness = 1.0 - 0.45 * pow(abs(2.0 * in.across.x - 0.85), 2.0);
    return output(in.color * roundness * mix(0.75, 1.25, in.across.y), 1.0);
}
#else
// The mean of the four fibres round a corner of their cells.
fn at_corner(corner: vec2i) -> vec4f {
    return 0.25 * (value_at(corner) + value_at(corner - vec2i(1, 0)) + value_at(corner - vec2i(0, 1)) + value_at(corner - 1));
}

fn top_at(corner: vec2i) -> vec3f {
    return place_of(vec2f(corner) - 0.5, at_corner(corner).x);
}

@vertex
fn vertex_main(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Fragment {
    let across = quad_corner(vertex);
    let stride = i32(drawing.stride);
    let counts = drawing.lattice.counts.xy;
    let first = (cell_of(instance) - 1) * stride;
    let wanted = first + vec2i(across) * stride;
    // The outermost ring of faces folds down to make the sides.
    let corner = clamp(wanted, vec2i(0), counts);
    let outward = vec2f(first >= counts) - vec2f(first < vec2i(0));
    var point = top_at(corner);
    point.z = select(point.z, -drawing.half.z, any(wanted < vec2i(0)) || any((first >= counts) & (across > vec2f(0.5))));
    let along_x = top_at(corner + vec2i(stride, 0)) - top_at(corner - vec2i(stride, 0));
    let along_y = top_at(corner + vec2i(0, stride)) - top_at(corner - vec2i(0, stride));
    let is_side = any(outward != vec2f(0.0));
    let normal = normalize(select(cross(along_x, along_y), vec3f(outward, 0.0), is_side));
    let light = 0.5 + 0.55 * max(dot(normal, normalize(vec3f(-0.45, -0.35, 0.82))), -0.2);
    let color = mix(vec3f(0.56, 0.66, 0.78), vec3f(0.35, 0.85, 0.65), saturate(at_corner(corner).y) * f32(!is_side));
    return Fragment(project(point), color * light, across);
}

@fragment
fn fragment_main(in: Fragment) -> @location(0) vec4f {
    return output(in.color, 1.0);
}
#endif
