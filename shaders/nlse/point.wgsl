// A field that depends on one node alone. The program supplies point_value.

#import nlse/state

fn field_value(node: vec3i) -> vec4f {
    return point_value(psi[node_index(node)], potential[node_index(node)]);
}
