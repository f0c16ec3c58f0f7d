// One pass of a binomial filter on each axis, over current and charge alike, so that continuity survives it.
// At a wall it sees the mirror image of opposite charge, for which continuity holds too.

#import maxwell/nodal/mesh

@group(1) @binding(0) var<storage, read> rough: array<vec4f>;
@group(1) @binding(1) var<storage, read_write> smoothed: array<vec4f>;

// Zero for what a wall's image cancels.
fn uncancelled(node: vec3i) -> vec4f {
    let wall = vec3f(on_wall(node));
    return vec4f(vec4f(TANGENTS * wall, wall.x + wall.y + wall.z) == vec4f());
}

fn mirrored(node: vec3i) -> vec4f {
    let middle = middle_of(node);
    var value = rough[index_of(node)];
#if WALLS
    value.x = rough[index_of(vec3i(middle.x, node.yz))].x;
    value.y = rough[index_of(vec3i(node.x, middle.y, node.z))].y;
    value.z = rough[index_of(vec3i(node.xy, middle.z))].z;
#endif
    return value * uncancelled(node);
}

fn filtered(before: vec4f, here: vec4f, after: vec4f) -> vec4f {
    return (1.0 - 2.0 * mesh.filter_side) * here + mesh.filter_side * (before + after);
}

fn along_x(node: vec3i) -> vec4f {
    return filtered(mirrored(node - NEXT_X), mirrored(node), mirrored(node + NEXT_X));
}

fn in_plane(node: vec3i) -> vec4f {
#if HAS_Y
    return filtered(along_x(node - NEXT_Y), along_x(node), along_x(node + NEXT_Y));
#else
    return along_x(node);
#endif
}

@compute @workgroup_size(CELL_GROUP)
fn filter_once(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let index = own_index(id, groups);
    if i32(index) < node_total() {
        let node = node_at(index);
        var value = in_plane(node);
#if HAS_Z
        value = filtered(in_plane(node - NEXT_Z), value, in_plane(node + NEXT_Z));
#endif
        smoothed[index] = value * uncancelled(node);
    }
}
