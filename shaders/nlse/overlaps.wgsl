// The overlap of the running state with each eigenstate, and after those with itself.

#import nlse/state

// The levels, and the invocations that share each sum.
@group(0) @binding(0) var<uniform> sizes: vec4u;
@group(1) @binding(0) var<storage, read> states: array<vec2f>;
@group(1) @binding(1) var<storage, read_write> partials: array<vec2f>;
@group(1) @binding(2) var<storage, read_write> overlaps: array<vec2f>;

fn product(level: u32, row: u32, value: vec2f) -> vec2f {
#if SPINOR
    let rows = 2u * u32(node_count());
#else
    let rows = u32(node_count());
#endif
    let left = select(states[min(level, sizes.x - 1u) * rows + row], value, level == sizes.x);
    return vec2f(dot(left, value), wedge(left, value));
}

@compute @workgroup_size(NODE_GROUP)
fn project(invocation: NodeInvocation, @builtin(num_workgroups) groups: vec3u) {
    let index = own_index(invocation, groups);
    let level = index / sizes.y;
    if level > sizes.x {
        return;
    }
    var sum = vec2f();
    for (var node = index - level * sizes.y; is_node(node); node += sizes.y) {
        sum += product(level, node, psi[node]);
#if SPINOR
        sum += product(level, u32(node_count()) + node, other_psi[node]);
#endif
    }
    partials[index] = sum;
}

@compute @workgroup_size(NODE_GROUP)
fn gather(invocation: NodeInvocation, @builtin(num_workgroups) groups: vec3u) {
    let level = own_index(invocation, groups);
    if level > sizes.x {
        return;
    }
    var sum = vec2f();
    for (var lane = 0u; lane < sizes.y; lane++) {
        sum += partials[level * sizes.y + lane];
    }
    overlaps[level] = sum * equation.spacing.x * equation.spacing.y * equation.spacing.z;
}
