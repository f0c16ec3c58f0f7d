// The memory ceiling: one read and one write, sixteen bytes at a time, with several in flight for each invocation.

@group(1) @binding(0) var<storage, read> source: array<vec4f>;
@group(1) @binding(1) var<storage, read_write> destination: array<vec4f>;

@compute @workgroup_size(256)
fn copy(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) invocation: u32) {
    let at = group.x * 2048u + invocation;
    let first = mat4x4f(source[at], source[at + 256u], source[at + 512u], source[at + 768u]);
    let second = mat4x4f(source[at + 1024u], source[at + 1280u], source[at + 1536u], source[at + 1792u]);
    for (var n = 0u; n < 4u; n++) {
        destination[at + 256u * n] = first[n];
        destination[at + 1024u + 256u * n] = second[n];
    }
}
