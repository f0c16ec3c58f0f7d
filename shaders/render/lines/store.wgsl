// What the two passes of tracing share. The buffer starts with the arguments of the call that draws it.

#import common/lattice

struct Store {
    vertices: u32,
    segment_count: atomic<u32>,
    first_vertex: u32,
    first_instance: u32,
    seed_count: atomic<u32>,
    seeds: array<Seed, MOST_SEEDS>,
    // FXC refuses a fixed size as large as MOST_SEGMENTS.
    segments: array<Segment>,
}

@group(0) @binding(0) var<uniform> tracing: Tracing;
@group(1) @binding(0) var<storage, read_write> store: Store;

fn is_within(point: vec3f) -> bool {
    return all(point >= tracing.bounds[0].xyz) && all(point <= tracing.bounds[1].xyz);
}

// The vector, in units of its range; and which side of a surface on which lines end the point is on.
fn vector_at(point: vec3f) -> vec4f {
    let node = (clamp(point, tracing.bounds[0].xyz, tracing.bounds[1].xyz) - tracing.origin.xyz) / tracing.spacing.xyz;
    let value = interpolate(tracing.lattice, vec3i(0), node);
    return vec4f(value.xyz * vec3f(vec3i(0, 1, 2) < vec3i(FIELD_AXES)) / tracing.range, value.w);
}
