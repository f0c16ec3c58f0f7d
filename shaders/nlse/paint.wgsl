// Writes a formula's value at every node of a block, or its mean over the node's cell where the host has listed one.

#import common/formula
#import nlse/nodes

@group(0) @binding(0) var<uniform> painting: Painting;
// In the order of their nodes.
@group(1) @binding(0) var<storage, read> means: array<CellMean>;
#if POTENTIAL
@group(1) @binding(1) var<storage, read_write> painted: array<f32>;
// As `Walls::values` gives them. They do not bear on the coupling, which is painted at an offset.
@group(1) @binding(2) var<storage, read> walls: array<vec2f>;
@group(1) @binding(3) var<storage, read_write> fault: f32;

// An imaginary part above this share is more than rounding.
const UNREAL = 1e-2;
#else
@group(1) @binding(1) var<storage, read_write> painted: array<vec2f>;
#endif

fn formula_constant(n: i32) -> vec2f {
    let pair = painting.constants[n >> 1u];
    return select(pair.xy, pair.zw, (n & 1) == 1);
}

// The entry of `means` for a node, by binary search; or else one that asks for the value at one point.
fn rule_for(index: u32) -> CellMean {
    let count = painting.means;
    var low = 0u;
    var high = count;
    while low < high {
        let middle = (low + high) >> 1u;
        if means[middle].index < index {
            low = middle + 1u;
        } else {
            high = middle;
        }
    }
    if low < count && means[low].index == index {
        return means[low];
    }
    return CellMean(index, 0.0, 1u);
}

// A lattice rule, whose points all differ along each axis. The shift differs by cell, so that errors do not add up.
fn cell_value(rule: CellMean) -> vec2f {
    let node = node_of(rule.index, equation.lattice.counts.xyz);
    let count = f32(rule.points);
    let strides = vec3u(round(count * vec3f(0.0, 0.3663, 0.4192))) + vec3u(1u, 0u, 0u);
    let shift = vec3f((rule.index * vec3u(3518319155u, 2882110345u, 2360945575u)) >> vec3u(8u)) / 16777216.0;
    let extent = equation.spacing.xyz * sign(equation.stiffness.xyz) * f32(rule.points > 1u);
    let edge = equation.middle.xyz * equation.spacing.xyz;
    var sum = vec2f(rule.value, 0.0);
    for (var n = 0u; n < rule.points; n++) {
        let point = position_of(node) + extent * (fract(vec3f(n * strides % rule.points) / count + shift) - 0.5);
        // What lies beyond an edge is taken from the far side of a periodic axis, and mirrored on any other.
        let beyond = 2.0 * sign(point) * edge;
        let inside = select(beyond - point, point - beyond, equation.lattice.periodic.xyz != vec3i(0));
        sum += formula_value(select(point, inside, (abs(point) > edge) & (extent > vec3f(0.0)))) / count;
    }
    return sum;
}

@compute @workgroup_size(NODE_GROUP)
fn paint(invocation: NodeInvocation, @builtin(num_workgroups) groups: vec3u) {
    let within = node_of(own_index(invocation, groups), painting.counts.xyz);
    if within.z >= painting.counts.z {
        return;
    }
    let index = u32(node_index(painting.first.xyz + within));
    var value = cell_value(rule_for(index));
#if POTENTIAL
    // The audit stops the run for the mark. Until then ψ has to stay finite, or the cause would be lost in a blow-up.
    if !is_finite(value.xyxy) || abs(value.y) > UNREAL * (abs(value.x) + painting.scale) {
        fault = 1.0;
        value = vec2f();
    }
    let table = select(walls[min(index, arrayLength(&walls) - 1u)], vec2f(), painting.offset > 0u);
    painted[painting.offset + index] = value.x * (1.0 + min(table.y, 0.0)) + table.x;
#else
    painted[index] = value;
#endif
}
