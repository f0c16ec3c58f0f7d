// A symmetric filter along one axis, over up to three rows of values on each node. Past a wall it repeats the last value.

#import common/dispatch
#import maxwell/nodal/nodes

@group(0) @binding(0) var<uniform> taps: Taps;
@group(1) @binding(0) var<storage, read> rough: array<vec4f>;
@group(1) @binding(1) var<storage, read_write> smoothed: array<vec4f>;

fn grid_cells() -> vec3i {
    return taps.cells.xyz;
}

fn value_at(node: vec3i, row: i32) -> vec4f {
    let middle = select(node, middle_of(node), next_along(taps.axis) > vec3i());
    return select(rough[index_of(node) * taps.rows + row], rough[index_of(middle) * taps.rows + row], taps.staggered[row] != vec4i());
}

@compute @workgroup_size(CELL_GROUP)
fn convolve(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u, @builtin(local_invocation_index) own: u32) {
    let index = flat_group(group, groups) * CELL_GROUP + own;
    if i32(index) >= node_total() {
        return;
    }
    for (var row = 0; row < taps.rows; row++) {
        var sum = vec4f();
        for (var shift = -taps.reach; shift <= taps.reach; shift++) {
            sum += taps.weights[abs(shift)].x * value_at(node_at(index) + shift * next_along(taps.axis), row);
        }
        smoothed[i32(index) * taps.rows + row] = sum;
    }
}
