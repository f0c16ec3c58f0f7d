// Has the tape keep every block that a test particle could feel during the coming steps.

#import common/dispatch
#import common/math
#import maxwell/tiled/storage
#import particles/particle

@group(0) @binding(0) var<uniform> claims: Claims;
@group(1) @binding(0) var<uniform> mesh: Mesh;
@group(1) @binding(1) var<uniform> population: Population;
@group(1) @binding(2) var<storage, read> particles: array<vec4u>;
@group(1) @binding(3) var<storage, read> transverse: array<u32>;
@group(1) @binding(4) var<storage, read_write> tape: array<atomic<i32>>;

// The block that lies so many on from a node's own, going round a periodic axis.
fn block_along(axis: i32, node: i32, further: i32) -> i32 {
    let first = mesh.margin[axis] >> 2u;
    let count = ((mesh.margin[axis] + mesh.cells[axis] - 1) >> 2u) - first + 1;
    let inside = select(max(node, 0), wrap(node, mesh.cells[axis]), PERIODIC[axis]);
    return first + wrap(((inside + mesh.margin[axis]) >> 2u) - first + further, count);
}

// One invocation for each block of each particle's window. Any of those that claim one block may win.
@compute @workgroup_size(PARTICLE_GROUP)
fn claim(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) invocation: u32,
) {
    let number = flat_group(group, groups) * PARTICLE_GROUP + invocation;
    let window = claims.window.xyz;
    let rows = number / window.x;
    let slot = rows / window.y / window.z;
    if slot >= population.count {
        return;
    }
    let further = vec3i(vec3u(number, rows, rows / window.y) % window);
    let low = cell_of(particle_at(slot).position) - claims.reach.xyz;
    let block = block_of(4 * vec3i(block_along(0, low.x, further.x), block_along(1, low.y, further.y), block_along(2, low.z, further.z)));
    let held = atomicLoad(&tape[block]);
    // The probes' records come first, and are theirs for good.
    if held == 0 || held >= claims.first_free {
        let record = claims.first + i32(number) * claims.record_quads;
        atomicStore(&tape[4 * record], block);
        atomicStore(&tape[block], record);
    }
}
