// One pass of a binomial filter on each axis, over current and charge alike, so that continuity survives it.
// At a wall it sees the mirror image of opposite charge, for which continuity holds too.

#import maxwell/nodal/mesh

@group(1) @binding(0) var<storage, read> rough: array<vec4f>;
@group(1) @binding(1) var<storage, read_write> smoothed: array<vec4f>;

// Zero for what a wall's image cancels.
fn uncancelled(node: vec2i) -> vec4f {
    let wall = vec2f(on_wall(node));
    return (1.0 - wall.x * vec4f(0.0, 1.0, 1.0, 1.0)) * (1.0 - wall.y * vec4f(1.0, 0.0, 1.0, 1.0));
}

fn mirrored(node: vec2i) -> vec4f {
    let middle = middle_of(node);
    let jx = rough[index_of(vec2i(middle.x, node.y))].x;
    let jy = rough[index_of(vec2i(node.x, middle.y))].y;
    return vec4f(jx, jy, rough[index_of(node)].zw) * uncancelled(node);
}

fn filtered(before: vec4f, here: vec4f, after: vec4f) -> vec4f {
    return (1.0 - 2.0 * mesh.filter_side) * here + mesh.filter_side * (before + after);
}

fn along_x(node: vec2i) -> vec4f {
    return filtered(mirrored(node - RIGHT), mirrored(node), mirrored(node + RIGHT));
}

@compute @workgroup_size(CELL_GROUP)
fn filter_once(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let index = own_index(id, groups);
    if i32(index) < node_total() {
        let node = node_at(index);
        var value = along_x(node);
#if PLANE
        value = filtered(along_x(node - ABOVE), value, along_x(node + ABOVE));
#endif
        smoothed[index] = value * uncancelled(node);
    }
}
