// Turns the fields that a scene gives for t = 0 into those that the scheme keeps.

#import common/dispatch
#import maxwell/tiled/derived

@group(1) @binding(0) var<storage, read_write> started: array<f32>;

fn start_component(axis: i32, node: vec3i) {
    let at = float_of(plane_of(axis), node);
#if ELECTRIC
    // E is zero in a perfect conductor.
    if has_electric(axis) {
        started[at] = select(0.0, electric(axis, node), permittivity(axis, node) != 0.0);
    }
#else
    // H is kept half a step behind.
    if has_magnetic(axis) {
        started[at] = magnetic(axis, node) - 0.5 * magnetic_change(axis, node);
    }
#endif
}

@compute @workgroup_size(256)
fn start(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) own: u32,
) {
    let node = numbered_node(flat_group(group, groups) * 256u + own, mesh.cells.xyz);
    if node.z < mesh.cells.z {
        start_component(0, node);
        start_component(1, node);
        start_component(2, node);
    }
}
