// Follows a vector field from each seed. A line ends at the edge of its bounds, or where the field vanishes or turns back.

#import common/lattice

@group(0) @binding(0) var<uniform> tracing: Tracing;
@group(1) @binding(0) var<storage, read> seeds: array<vec4f>;
@group(1) @binding(1) var<storage, read_write> traced: array<vec4f>;

// The field is too faint to follow below this share of what it is at the seed.
const FAINTEST = 1e-3;

fn vector_at(node: vec3f) -> vec3f {
    return interpolate(tracing.lattice, vec3i(0), node).xyz * vec3f(vec3i(0, 1, 2) < vec3i(FIELD_AXES));
}

fn confined(node: vec3f) -> vec3f {
    return clamp(node, tracing.bounds[0].xyz, tracing.bounds[1].xyz);
}

// One step along a vector, in nodes.
fn step_along(vector: vec3f) -> vec3f {
    return vector / max(length(vector), 1e-30) * tracing.spacing.w / tracing.spacing.xyz;
}

@compute @workgroup_size(8)
fn trace(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= tracing.lines {
        return;
    }
    var node = seeds[id.x].xyz;
    var is_alive = all(node == confined(node));
    let faintest = FAINTEST * length(vector_at(confined(node)));
    // FXC would spend minutes unrolling a loop with a constant bound.
    for (var point = 0u; point < min(LINE_POINTS, arrayLength(&traced)); point++) {
        traced[id.x * LINE_POINTS + point] = vec4f(tracing.origin.xyz + node * tracing.spacing.xyz, select(-1.0, 1.0, is_alive));
        for (var step = 0u; step < tracing.steps && is_alive; step++) {
            let here = vector_at(node);
            let midway = vector_at(node + 0.5 * step_along(here));
            node += step_along(midway);
            is_alive = length(midway) > faintest && dot(here, midway) > 0.0 && all(node == confined(node));
        }
    }
}
