// One level of the network: its nodes, and its operator. The importer binds `links`.
// A node's links lead to the next node along each axis, and their `w` to the ground. Every axis wraps round, since the
// link past an end is zero unless the axis is periodic.

#import common/dispatch

@group(0) @binding(0) var<uniform> level: Level;

fn node_at(index: u32, counts: vec3u) -> vec3u {
    let row = index / counts.x;
    return vec3u(index - row * counts.x, row % counts.y, row / counts.y);
}

fn index_of(node: vec3u, counts: vec3u) -> u32 {
    return (node.z * counts.y + node.y) * counts.x + node.x;
}

fn own_index(group: vec3u, groups: vec3u, own: u32) -> u32 {
    return flat_group(group, groups) * GROUP + own;
}

fn after(node: vec3u) -> vec3u {
    return select(node + 1u, vec3u(0u), node + 1u == level.counts.xyz);
}

fn before(node: vec3u) -> vec3u {
    return select(node, level.counts.xyz, node == vec3u(0u)) - 1u;
}

// The three nodes that each differ from `node` on one axis, as `moved` does.
fn indices_toward(node: vec3u, moved: vec3u) -> vec3u {
    let strides = vec3u(1u, level.counts.x, level.counts.x * level.counts.y);
    return dot(node, strides) + (moved - node) * strides;
}

fn links_behind(node: vec3u) -> vec3f {
    let behind = indices_toward(node, before(node));
    return vec3f(links[behind.x].x, links[behind.y].y, links[behind.z].z);
}

// What flows out of a node, from its value and its neighbours'. As differences, so that a constant leaves no rounding.
fn outflow(node: vec3u, own: f32, ahead: vec3f, behind: vec3f) -> f32 {
    let link = links[index_of(node, level.counts.xyz)];
    return link.w * own + dot(link.xyz, own - ahead) + dot(links_behind(node), own - behind);
}
