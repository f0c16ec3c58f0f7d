// Adds one buffer of fields to another.

#import common/dispatch

@group(1) @binding(0) var<storage, read> added: array<vec4f>;
@group(1) @binding(1) var<storage, read_write> fields: array<vec4f>;

@compute @workgroup_size(256)
fn superpose(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) own: u32,
) {
    let quad = flat_group(group, groups) * 256u + own;
    if quad < arrayLength(&added) {
        fields[quad] += added[quad];
    }
}
