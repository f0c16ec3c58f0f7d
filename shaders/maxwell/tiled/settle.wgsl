// Where matter has just appeared in a field, polarises the poles that follow the light. At rest, they would ring.

#import common/dispatch
#import maxwell/tiled/tables

@group(1) @binding(0) var<storage, read_write> e: array<f32>;

@compute @workgroup_size(256)
fn settle(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) own: u32,
) {
    let node = numbered_node(flat_group(group, groups) * 256u + own, mesh.cells.xyz);
    if node.z >= mesh.cells.z {
        return;
    }
    for (var pole = 0; pole < POLES; pole++) {
        for (var plane = 0; plane < ELECTRIC_PLANES; plane++) {
            let at = float_of(pole_plane(pole, false) + plane, node);
            let is_at_rest = e[at] == 0.0 && e[float_of(pole_plane(pole, true) + plane, node)] == 0.0;
            if mesh.poles[pole].w != 0.0 && is_at_rest && coefficient(POLE_WEIGHT + pole * ELECTRIC_PLANES + plane, node) > 0.0 {
                e[at] = e[float_of(plane, node)] / mesh.poles[pole].z;
            }
        }
    }
}
