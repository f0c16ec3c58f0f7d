// The memory ceiling: one read and one write, sixteen bytes at a time.

#import common/dispatch

@group(1) @binding(0) var<storage, read> source: array<vec4u>;
@group(1) @binding(1) var<storage, read_write> destination: array<vec4u>;

@compute @workgroup_size(256)
fn copy(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) invocation: u32,
) {
    let index = flat_group(group, groups) * 256u + invocation;
    if index < arrayLength(&source) {
        destination[index] = source[index];
    }
}
