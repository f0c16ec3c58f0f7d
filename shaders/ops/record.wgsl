// Copies a 1D field into one row of a ring. A column is the mean of the nodes that it covers.

@group(0) @binding(0) var<uniform> entry: Entry;
@group(1) @binding(0) var<storage, read_write> ring: array<f32>;
@group(1) @binding(1) var<storage, read_write> latest: Entry;

@compute @workgroup_size(64)
fn record(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= entry.columns {
        return;
    }
    let first = id.x * entry.nodes_each;
    let end = min(first + entry.nodes_each, entry.nodes);
    var sum = vec4f(0.0);
    for (var node = first; node < end; node++) {
        sum += field_value(vec3i(i32(node), 0, 0));
    }
    for (var part = 0u; part < entry.parts; part++) {
        ring[(entry.row * entry.columns + id.x) * entry.parts + part] = sum[part] / f32(end - first);
    }
    if id.x == 0u {
        latest = entry;
    }
}
