// Puts the present E into each node's ring of samples.

#import common/dispatch
#import maxwell/tiled/read

@group(0) @binding(0) var<uniform> ring: Ring;
@group(1) @binding(0) var<storage, read_write> samples: array<f32>;
@group(1) @binding(1) var<storage, read_write> latest: Ring;

@compute @workgroup_size(64)
fn record(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) own: u32,
) {
    let number = flat_group(group, groups) * 64u + own;
    if number == 0u {
        latest = ring;
    }
    if i32(number) < ring.counts.w {
        let e = electric_at_node(numbered_node(number, ring.counts.xyz) * ring.strides.xyz);
        for (var axis = 0; axis < 3; axis++) {
            if has_electric(axis) {
                samples[(ring.newest * ELECTRIC_PLANES + plane_of(axis)) * ring.counts.w + i32(number)] = e[axis];
            }
        }
    }
}
