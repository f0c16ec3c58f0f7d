// Turns tallies into densities, and clears them.

#import particles/tally

@group(1) @binding(1) var<storage, read_write> tallies: array<vec2u>;
@group(1) @binding(2) var<storage, read_write> densities: array<vec4f>;

@compute @workgroup_size(CELL_GROUP)
fn collect(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let index = i32(own_index(id, groups));
    if index < node_total() {
        densities[index] = tallied(index);
        for (var row = 0; row < TALLY_ROWS; row++) {
            tallies[row * node_total() + index] = vec2u(0u);
        }
    }
}
