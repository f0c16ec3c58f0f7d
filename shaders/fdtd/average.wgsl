// Feeds |E|² at each node through two smoothing filters in a row.

#import common/dispatch
#import maxwell/tiled/read

@group(0) @binding(0) var<uniform> averaging: Averaging;
@group(1) @binding(0) var<storage, read_write> filters: array<vec2f>;

@compute @workgroup_size(256)
fn average_intensity(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) own: u32,
) {
    let counts = node_counts();
    let number = flat_group(group, groups) * 256u + own;
    let node = numbered_node(number, counts);
    if node.z < counts.z {
        let e = electric_at_node(node);
        let before = filters[number];
        let first = mix(before.x, dot(e, e), averaging.rates.x);
        filters[number] = vec2f(first, mix(before.y, first, averaging.rates.y));
    }
}
