// Which nodes of a level make up each node of the next.

#import poisson/level

@group(1) @binding(7) var<storage, read> transfer: array<Transfer>;

fn parent_of(node: vec3u) -> vec3u {
    let at = level.tables.xyz + node;
    return vec3u(transfer[at.x].parent, transfer[at.y].parent, transfer[at.z].parent);
}

fn first_child(parent: vec3u) -> vec3u {
    let at = level.tables.xyz + parent;
    return vec3u(transfer[at.x].first_child, transfer[at.y].first_child, transfer[at.z].first_child);
}

// One of a parent's at most eight children; `w` is 0 if it has none at that corner.
fn child_of(parent: vec3u, corner: u32) -> vec4u {
    let child = first_child(parent) + ((vec3u(corner) >> vec3u(0u, 1u, 2u)) & vec3u(1u));
    return vec4u(child, u32(all(child < first_child(parent + 1u))));
}
