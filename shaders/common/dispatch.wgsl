// The workgroup's number in a dispatch that was spread over two axes to pass the limit of 65,535 on one.
fn flat_group(group: vec3u, groups: vec3u) -> u32 {
    return group.y * groups.x + group.x;
}
