// Carries ψ from a node's neighbours to the node itself, which makes every difference gauge-covariant.

#import nlse/complex
#import nlse/nodes

#if GAUGE
// For each node and axis, exp(−i∫A·dl) to the next node, less 1 so that a small phase keeps its precision.
@group(2) @binding(5) var<storage, read> links: array<vec2f>;

// The link that leaves the node so many `steps` along an axis. There are none beyond an edge.
fn link(node: vec3i, axis: i32, steps: i32) -> vec2f {
    let place = node[axis] + steps;
    if place < 0 && equation.lattice.periodic[axis] == 0 {
        return vec2f();
    }
    return links[node_index(node + (brought_in(place, axis) - node[axis]) * unit_step(axis)) * equation.axes + axis];
}

fn from_ahead(value: vec2f, by: vec2f) -> vec2f {
    return value + complex_product(by, value);
}

fn from_behind(value: vec2f, by: vec2f) -> vec2f {
    return from_ahead(value, vec2f(by.x, -by.y));
}
#endif

// `around` holds the neighbours at −2, −1, 1 and 2 along the axis.
fn transported(around: mat4x2f, node: vec3i, axis: i32) -> mat4x2f {
#if GAUGE
    let behind = link(node, axis, -1);
    let ahead = link(node, axis, 0);
    return mat4x2f(
        from_behind(from_behind(around[0], link(node, axis, -2)), behind),
        from_behind(around[1], behind),
        from_ahead(around[2], ahead),
        from_ahead(from_ahead(around[3], link(node, axis, 1)), ahead),
    );
#else
    return around;
#endif
}
