// The grid as the kernels for a line and a plane see it.

#import maxwell/nodal/nodes

const RIGHT = vec2i(1, 0);
const ABOVE = vec2i(0, 1);

fn flat_index(node: vec2i) -> i32 {
    return index_of(vec3i(node, 0));
}

fn flat_middle(node: vec2i) -> vec2i {
    return middle_of(vec3i(node, 0)).xy;
}
