// Works out every node's colour, for the picture.

#import common/dispatch
#import fdtd/color/spectrum

@group(1) @binding(0) var<storage, read_write> picture: array<vec4f>;

@compute @workgroup_size(64)
fn paint(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) own: u32,
) {
    let index = i32(flat_group(group, groups) * 64u + own);
    if index < latest.counts.w {
        picture[index] = color_at(index);
    }
}
