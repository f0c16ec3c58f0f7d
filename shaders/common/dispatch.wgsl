// The workgroup's number in a dispatch that was spread over two axes to pass the limit of 65,535 on one.
fn flat_group(group: vec3u, groups: vec3u) -> u32 {
    return group.y * groups.x + group.x;
}

// The node with this number in a box of so many, x running fastest. Its z is past the end if there is none.
fn numbered_node(number: u32, counts: vec3i) -> vec3i {
    let size = vec3u(counts);
    return vec3i(vec3u(number % size.x, number / size.x % size.y, number / size.x / size.y));
}
