// Where a condensate's nodes are, and how they are numbered.

#import common/dispatch
#import common/math

@group(2) @binding(0) var<uniform> equation: Equation;

// The size of a workgroup that takes one node an invocation.
const NODE_GROUP = 256u;

fn node_index(node: vec3i) -> i32 {
    return (node.z * equation.lattice.counts.y + node.y) * equation.lattice.counts.x + node.x;
}

// The node with this index, x running fastest. Past the last one, z is outside.
fn node_of(index: u32, counts: vec3i) -> vec3i {
    let row = index / u32(counts.x);
    return vec3i(vec3u(index - row * u32(counts.x), row % u32(counts.y), row / u32(counts.y)));
}

struct NodeInvocation {
    @builtin(workgroup_id) group: vec3u,
    @builtin(local_invocation_index) local: u32,
}

// This invocation's place in a dispatch of one invocation a node.
// `groups` comes apart, since for DirectX naga fills in `num_workgroups` only where an entry point reads it.
fn own_index(invocation: NodeInvocation, groups: vec3u) -> u32 {
    return flat_group(invocation.group, groups) * NODE_GROUP + invocation.local;
}

fn node_count() -> i32 {
    return equation.lattice.counts.x * equation.lattice.counts.y * equation.lattice.counts.z;
}

fn is_node(index: u32) -> bool {
    return index < u32(node_count());
}

// Counted from the middle, so that a symmetric scene stays so to the bit.
fn position_of(node: vec3i) -> vec3f {
    return (vec3f(node) - equation.middle.xyz) * equation.spacing.xyz;
}

fn unit_step(axis: i32) -> vec3i {
    return vec3i(vec3i(axis) == vec3i(0, 1, 2));
}

// A coordinate brought into the box: wrapped round a periodic axis, and held at the edge of any other.
fn brought_in(coordinate: i32, axis: i32) -> i32 {
    let count = equation.lattice.counts[axis];
    if u32(coordinate) < u32(count) {
        return coordinate;
    }
    return select(clamp(coordinate, 0, count - 1), wrap(coordinate, count), equation.lattice.periodic[axis] != 0);
}

// 1 on each axis that has edges: the first node that evolves by the equation.
fn rim() -> vec3i {
    return 1 - equation.lattice.periodic.xyz;
}

fn nearest_inner(node: vec3i) -> vec3i {
    return clamp(node, rim(), equation.lattice.counts.xyz - 1 - rim());
}

fn is_on_edge(node: vec3i) -> vec3<bool> {
    return nearest_inner(node) != node;
}

// Whether a node lies on one of the edges in equation.walls or equation.fixed.
fn lies_on(node: vec3i, edges: vec4u) -> bool {
    return any(is_on_edge(node) & (((edges.xyz >> vec3u(node > vec3i(0))) & vec3u(1u)) != vec3u(0u)));
}

// The trapezoid rule's weight along each axis.
fn node_shares(node: vec3i) -> vec3f {
    return select(vec3f(1.0), vec3f(0.5), is_on_edge(node));
}

fn node_share(node: vec3i) -> f32 {
    let shares = node_shares(node);
    return shares.x * shares.y * shares.z;
}

// Where a node on a face of `axis` keeps its ratio. They run over the low and high face of x, then of y, then of z.
fn ratio_index(node: vec3i, axis: i32) -> i32 {
    let counts = equation.lattice.counts.xyz;
    let areas = counts.yxx * counts.zzy;
    let before = 2 * dot(areas, vec3i(vec3i(0, 1, 2) < vec3i(axis)));
    let within = node.zzy * counts.yxx + node.yxx;
    return before + i32(node[axis] > 0) * areas[axis] + within[axis];
}

// The first derivative times the spacing, to the scheme's order, from the neighbours at −2, −1, 1 and 2.
fn first_difference(around: mat4x2f) -> vec2f {
    let near = around[2] - around[1];
    return 0.5 * near + equation.correction * (2.0 * near - (around[3] - around[0]));
}

// From the same, the second differences over one node's distance, in xy, and over two, in zw.
fn second_differences(value: vec2f, around: mat4x2f) -> vec4f {
    return (vec4f(around[1], around[0]) - value.xyxy) + (vec4f(around[2], around[3]) - value.xyxy);
}

fn frame_velocity(position: vec3f) -> vec3f {
    return equation.frame.xyz + equation.frame.w * vec3f(-position.y, position.x, 0.0);
}
