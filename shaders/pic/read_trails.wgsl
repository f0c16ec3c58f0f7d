// The trails of test particles, from oldest to newest, or those of their guiding centres.

@group(2) @binding(0) var<storage, read> trails: array<mat2x4f>;
// Half of the box's sides, and the place of the newest point; then how many points are shown.
@group(2) @binding(1) var<uniform> state: mat2x4f;

fn trail_at(node: vec3i, kind: i32) -> vec4f {
    let ring = state[0];
    let point = trails[node.y * TRAIL_POINTS + (i32(ring.w) + 1 + node.x) % TRAIL_POINTS][kind];
    let before = trails[node.y * TRAIL_POINTS + (i32(ring.w) + node.x) % TRAIL_POINTS][kind];
    // A hidden point breaks the line where it would cross the box from one periodic edge to the other.
    let has_jumped = node.x > 0 && before.w > 0.0 && any(abs(point.xyz - before.xyz) > ring.xyz);
    let age = f32(TRAIL_POINTS - node.x) / max(state[1].x, 1.0);
    let opacity = 1.0 - 0.75 * age;
    return vec4f(point.xyz, select(opacity, -1.0, has_jumped || point.w == 0.0 || age > 1.0));
}
