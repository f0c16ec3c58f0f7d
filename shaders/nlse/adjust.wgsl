// Changes to ψ besides its motion, each node by itself. One flag chooses which.

#import nlse/complex
#import nlse/nodes

@group(1) @binding(0) var<storage, read_write> psi: array<vec2f>;
#if IMPRINT
@group(1) @binding(1) var<storage, read> addends: array<vec2f>;
@group(1) @binding(2) var<storage, read> factors: array<vec2f>;

fn adjust_node(index: u32) {
    psi[index] = complex_product(psi[index] + addends[index], factors[index]);
}
#endif

#if RESCALE
// x is the sum of |ψ|² over the nodes: as it is, and as it should be.
@group(1) @binding(1) var<storage, read> norm_sums: vec4f;
@group(1) @binding(2) var<storage, read> held_norm: vec4f;
// The same for the other component, and 1 if only the sum of the two is held.
@group(1) @binding(3) var<storage, read> other_norm_sums: vec4f;
@group(1) @binding(4) var<storage, read> other_held_norm: vec4f;
@group(0) @binding(0) var<uniform> is_joint: u32;

fn adjust_node(index: u32) {
    let norms = vec2f(held_norm.x, norm_sums.x) + select(vec2f(), vec2f(other_held_norm.x, other_norm_sums.x), is_joint != 0u);
    if norms.y > 0.0 && !lies_on(node_of(index, equation.lattice.counts.xyz), equation.fixed) {
        psi[index] *= sqrt(norms.x / norms.y);
    }
}
#endif

#if RATIOS
// The sum, the least and the most of |ψ|², each in x.
@group(1) @binding(1) var<storage, read> norm_sums: array<vec4f, 3>;
@group(1) @binding(2) var<storage, read_write> ratios: array<vec2f>;

#if SPINOR
@group(1) @binding(3) var<storage, read> other_psi: array<vec2f>;
@group(1) @binding(4) var<storage, read> other_norm_sums: array<vec4f, 3>;
#endif

// Below this share of the peak density, a neighbour is taken as empty and the edge is held at zero.
const EMPTY = 1e-6;
// A larger ratio means that the neighbour is in a core, and it would outrun the stability limit.
const LARGEST_RATIO = 2.0;

// Takes an edge node's ratio to its inward neighbour, or clears both it and the node. A fixed node needs none.
fn adjust_node(index: u32) {
    let node = node_of(index, equation.lattice.counts.xyz);
    let faces = is_on_edge(node);
    if !any(faces) {
        return;
    }
    var outer = psi[index];
    var inner = psi[node_index(nearest_inner(node))];
    var peak = norm_sums[2].x;
#if SPINOR
    // An empty component takes the other's ratio, since the coupling will fill it from that.
    if dot(inner, inner) <= EMPTY * peak {
        outer = other_psi[index];
        inner = other_psi[node_index(nearest_inner(node))];
        peak = other_norm_sums[2].x;
    }
#endif
    let density = dot(inner, inner);
    var ratio = vec2f(dot(inner, outer), wedge(inner, outer)) / density;
    let is_wall = lies_on(node, equation.walls);
    if lies_on(node, equation.fixed) && !is_wall {
        ratio = vec2f();
    } else if is_wall || density <= max(EMPTY * peak, 1e-30) || length(ratio) > LARGEST_RATIO {
        ratio = vec2f();
        psi[index] = vec2f();
    }
    for (var axis = 0; axis < 3; axis++) {
        if faces[axis] {
            ratios[ratio_index(node, axis)] = ratio;
        }
    }
}
#endif

@compute @workgroup_size(NODE_GROUP)
fn adjust(invocation: NodeInvocation, @builtin(num_workgroups) groups: vec3u) {
    let index = own_index(invocation, groups);
    if is_node(index) {
        adjust_node(index);
    }
}
