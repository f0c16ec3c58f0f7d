// Adds M/μ to H, or takes it away. B = μH + M must not jump when a magnet is moved, so H makes up the difference.

#import common/dispatch
#import maxwell/tiled/tables

@group(0) @binding(0) var<uniform> factor: f32;
@group(1) @binding(0) var<storage, read_write> h: array<f32>;

@compute @workgroup_size(256)
fn shift(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) own: u32,
) {
    let node = numbered_node(flat_group(group, groups) * 256u + own, mesh.cells.xyz);
    for (var axis = 0; axis < 3 && node.z < mesh.cells.z; axis++) {
        if has_magnetic(axis) {
            h[float_of(plane_of(axis), node)] += factor * magnetization(axis, node) * coefficient(MAGNETIC_GAIN + plane_of(axis), node);
        }
    }
}
