// What sources and moving charges add to the coming step.

#import common/dispatch
#import maxwell/nodal/nodes

@group(1) @binding(0) var<storage, read_write> impressed: array<array<vec4f, 3>>;

#if CHARGE
#import maxwell/cloud

const WALL_NODES = vec3i(!PERIODIC);

@group(0) @binding(0) var<uniform> moved: Move;
@group(1) @binding(1) var<storage, read_write> grid: array<Cell>;

fn grid_cells() -> vec3i {
    return moved.cells.xyz;
}

// The charge's own density is part of the fixed one.
@compute @workgroup_size(CELL_GROUP)
fn drive(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u, @builtin(local_invocation_index) own: u32) {
    let counts = min(moved.extent.xyz, node_counts());
    let offset = numbered_node(flat_group(group, groups) * CELL_GROUP + own, counts);
    if offset.z >= counts.z {
        return;
    }
    let index = index_of(moved.first.xyz + offset);
    let x = shares(0, offset.x);
    let y = shares(1, offset.y);
    let z = shares(2, offset.z);
    let crossings = vec3f(crossing(x, y, z), crossing(y, z, x), crossing(z, x, y));
    impressed[index][0] -= vec4f(moved.density.xyz * crossings, 0.0);
    grid[index].j.w += moved.density.w * (x.y * y.y * z.y - x.x * y.x * z.x);
}
#else
@group(0) @binding(0) var<uniform> count: u32;
// In order of node.
@group(1) @binding(1) var<storage, read> drives: array<NodeDrive>;
// For each source, its quadratures at the step's middle, start and end.
@group(1) @binding(2) var<storage, read> signals: array<array<vec2f, 3>>;

fn grid_cells() -> vec3i {
    return vec3i(1);
}

// The first drive of each node adds up the others.
@compute @workgroup_size(CELL_GROUP)
fn drive(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u, @builtin(local_invocation_index) own: u32) {
    let first = flat_group(group, groups) * CELL_GROUP + own;
    if first >= count || (first > 0u && drives[first - 1u].node == drives[first].node) {
        return;
    }
    let node = drives[first].node;
    var sums = impressed[node];
    for (var number = first; number < count && drives[number].node == node; number++) {
        let each = drives[number];
        let signal = each.source_and_component / 8u;
        let component = i32(each.source_and_component % 8u);
        let along = vec4f(vec3f(next_along(component % 3)), 0.0);
        sums[0] += along * f32(component < 3) * dot(each.weights, signals[signal][0]);
        sums[1] += along * f32(component >= 3) * dot(each.weights, signals[signal][1]);
        sums[2] += along * f32(component >= 3) * dot(each.weights, signals[signal][2]);
    }
    impressed[node] = sums;
}
#endif
