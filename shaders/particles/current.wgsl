// The particles' current, as maxwell/nodal/step asks for it.

#if COLLECTED
@group(1) @binding(5) var<storage, read> densities: array<vec4f>;

fn current_at(node: vec3i) -> vec3f {
    return densities[index_of(node)].xyz;
}

fn clear_current(index: i32) {}
#else
#import particles/tally

@group(1) @binding(5) var<storage, read> tallies: array<vec2u>;
// The tallies of the step to come.
@group(1) @binding(6) var<storage, read_write> idle_tallies: array<vec2u>;

fn current_at(node: vec3i) -> vec3f {
    return tallied(index_of(node)).xyz;
}

fn clear_current(index: i32) {
    for (var row = 0; row < TALLY_ROWS; row++) {
        idle_tallies[row * node_total() + index] = vec2u(0u);
    }
}
#endif
