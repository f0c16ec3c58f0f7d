// Reads a field between its nodes. The field supplies field_value, and is asked only for nodes that it has.

#import common/math

fn nearest_node(lattice: Lattice, node: vec3i) -> vec3i {
    let counts = lattice.counts.xyz;
    // A point in the box is never more than one period outside the nodes.
    let wrapped = node + select(vec3i(0), counts, node < vec3i(0)) - select(vec3i(0), counts, node >= counts);
    return clamp(select(node, wrapped, lattice.periodic.xyz != vec3i(0)), vec3i(0), counts - 1);
}

// Linear interpolation at node + offset. The position comes in two parts so that long axes keep their precision.
fn interpolate(lattice: Lattice, node: vec3i, offset: vec3f) -> vec4f {
    var sum = vec4f(0.0);
    for (var corner = 0; corner < (1 << FIELD_AXES); corner++) {
        sum += corner_share(lattice, node, offset, corner);
    }
    return sum;
}

fn corner_share(lattice: Lattice, node: vec3i, offset: vec3f, corner: i32) -> vec4f {
    let side = (vec3i(corner) >> vec3u(0u, 1u, 2u)) & vec3i(1);
    let weights = select(1.0 - (offset - floor(offset)), offset - floor(offset), side != vec3i(0));
    return weights.x * weights.y * weights.z * field_value(nearest_node(lattice, node + vec3i(floor(offset)) + side));
}
