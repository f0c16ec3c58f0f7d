// The eigenstates of a plane side by side, in reading order. Each has a peak of 1, and takes every so-manyth node.

#import nlse/levels
#import nlse/nodes

@group(2) @binding(1) var<storage, read> states: array<vec2f>;
// The tiles across and down, the stride, and the components.
@group(2) @binding(2) var<uniform> tiling: vec4i;

fn field_value(node: vec3i) -> vec4f {
    let size = (equation.lattice.counts.xy - 1) / tiling.z + 1;
    let tile = vec2i(vec2u(node.xy) / vec2u(size));
    let level = (tiling.y - 1 - tile.y) * tiling.x + tile.x;
    if level >= i32(choice.y) {
        return vec4f();
    }
    let first = level * tiling.w * node_count() + node_index(vec3i((node.xy - tile * size) * tiling.z, 0));
    // Of two components, the larger one shows.
    let own = states[first];
    let other = states[first + (tiling.w - 1) * node_count()];
    let value = select(own, other, dot(other, other) > dot(own, own)) * inverseSqrt(levels[level].z);
    return vec4f(value, dot(value, value), 0.0);
}
