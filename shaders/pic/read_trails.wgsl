// The trails of test particles, from oldest to newest, or those of their guiding centres.

@group(2) @binding(0) var<storage, read> trails: array<mat2x4f>;
// Half of the box's sides, and the place of the newest point.
@group(2) @binding(1) var<uniform> ring: vec4f;

fn trail_at(node: vec3i, kind: i32) -> vec4f {
    let point = trails[node.y * TRAIL_POINTS + (i32(ring.w) + 1 + node.x) % TRAIL_POINTS][kind];
    let before = trails[node.y * TRAIL_POINTS + (i32(ring.w) + node.x) % TRAIL_POINTS][kind];
    // A hidden point breaks the line where it would cross the box from one periodic edge to the other.
    let has_jumped = node.x > 0 && before.w > 0.0 && any(abs(point.xyz - before.xyz) > ring.xyz);
    let opacity = 0.25 + 0.75 * f32(node.x) / TRAIL_POINTS;
    return vec4f(point.xyz, select(opacity, -1.0, has_jumped || point.w == 0.0));
}
