// Multiplies each component of E by the carrier, and feeds that through two smoothing filters in a row.

#import common/dispatch
#import maxwell/tiled/read

@group(0) @binding(0) var<uniform> demodulation: Demodulation;
@group(1) @binding(0) var<storage, read_write> phasors: array<vec4f>;

@compute @workgroup_size(256)
fn demodulate(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) own: u32,
) {
    let counts = node_counts();
    let number = flat_group(group, groups) * 256u + own;
    let node = numbered_node(number, counts);
    for (var axis = 0; axis < 3; axis++) {
        if node.z < counts.z && has_electric(axis) {
            let at = plane_of(axis) * counts.x * counts.y * counts.z + i32(number);
            let first = mix(phasors[at].xy, electric(axis, node) * demodulation.carrier, demodulation.rates.x);
            phasors[at] = vec4f(first, mix(phasors[at].zw, first, demodulation.rates.y));
        }
    }
}
