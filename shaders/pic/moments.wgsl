// The sums behind the pictures of density, flow, temperature and potential. One invocation takes one node.

#import common/dispatch
#import maxwell/nodal/nodes
#import particles/boris

@group(0) @binding(0) var<uniform> summing: Summing;
#if PARTICLES
@group(1) @binding(0) var<storage, read> particles: array<vec4u>;
@group(1) @binding(1) var<storage, read> ranked: array<u32>;
@group(1) @binding(2) var<storage, read> bin_ends: array<u32>;
#endif
#if FIELD
@group(1) @binding(3) var<storage, read> grid: array<Cell>;
#endif
// For a species, n v and n, then n u and n u·v. For the field, E.
@group(1) @binding(4) var<storage, read_write> means: array<vec4f>;
#if FLUX
@group(1) @binding(5) var<storage, read_write> sources: array<f32>;
#endif

fn grid_cells() -> vec3i {
    return summing.cells.xyz;
}

fn own_index(id: vec3u, groups: vec3u) -> u32 {
    return id.y * groups.x * CELL_GROUP + id.x;
}

fn blend(place: u32, value: vec4f) {
    means[place] = select(mix(means[place], value, summing.share), value, summing.share == 1.0);
}

#if PARTICLES
@compute @workgroup_size(CELL_GROUP)
fn take(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let index = own_index(id, groups);
    if i32(index) >= node_total() {
        return;
    }
    var sums = mat2x4f();
    let start = select(0u, bin_ends[max(index * summing.groups, 1u) - 1u], index > 0u);
    for (var place = start; place < bin_ends[(index + 1u) * summing.groups - 1u]; place++) {
        let u = bitcast<vec3f>(particles[ranked[place]].yzw);
        sums += mat2x4f(vec4f(velocity_of(u), 1.0), vec4f(u, dot(u, velocity_of(u))));
    }
    let shares = node_shares(node_at(index));
    sums *= summing.weight / (shares.x * shares.y * shares.z);
    blend(2u * index, sums[0]);
    blend(2u * index + 1u, sums[1]);
}
#endif

#if FIELD
@compute @workgroup_size(CELL_GROUP)
fn take(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let index = own_index(id, groups);
    if i32(index) < node_total() {
        blend(index, vec4f(grid[index].e.xyz, 0.0));
    }
}
#endif

#if FLUX
// The flux of E out of each node's cell, none of which crosses a wall. Its potential is the one that fits E best.
@compute @workgroup_size(CELL_GROUP)
fn take(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let index = own_index(id, groups);
    if i32(index) < node_total() {
        let node = node_at(index);
        let behind = vec3f(means[index_of(node - NEXT_X)].x, means[index_of(node - NEXT_Y)].y, means[index_of(node - NEXT_Z)].z);
        let outward = middle_shares(node) * means[index].xyz - select(behind, vec3f(), on_low_wall(node));
        sources[index] = dot(outward, summing.areas.xyz);
    }
}
#endif
