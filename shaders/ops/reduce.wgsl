// Sums a field and finds its extremes. Each workgroup leaves one summary.

#import ops/fold

@group(0) @binding(0) var<uniform> reduction: Reduction;

fn summand(value: vec4f, node: vec3u) -> vec4f {
    switch reduction.weight {
        case WEIGHT_SQUARES: {
            return value * value;
        }
        case WEIGHT_LENGTHS: {
            return vec4f(length(value.xyz), dot(value.xyz, value.xyz), 0.0, 0.0);
        }
        case WEIGHT_FOURIER: {
            // The angle is a 32-bit fraction of a turn, which wraps by itself and stays exact on long axes.
            let turns = dot(node, reduction.turns_per_node.xyz);
            let angle = f32(bitcast<i32>(turns)) * (TAU / 4294967296.0);
            let c = cos(angle);
            let s = sin(angle);
            return vec4f(value.x * c + value.y * s, value.y * c - value.x * s, 0.0, 0.0);
        }
        default: {
            return value;
        }
    }
}

fn summary_at(node: vec3u) -> Summary {
    let value = field_value(vec3i(node + vec3u(reduction.first, 0u, 0u)));
    let checked = select(vec4f(BLOWN_UP), value, is_finite(value));
    return Summary(summand(value, node), checked, checked);
}

fn node_numbered(number: u32, counts: vec3u) -> vec3u {
    let row = number / counts.x;
    return vec3u(number - row * counts.x, row % counts.y, row / counts.y);
}

// Adds with carries, which is far quicker than dividing again.
fn node_after(node: vec3u, stride: vec3u, counts: vec3u) -> vec3u {
    var next = node + stride;
    if next.x >= counts.x {
        next += vec3u(0u - counts.x, 1u, 0u);
    }
    if next.y >= counts.y {
        next += vec3u(0u, 0u - counts.y, 1u);
    }
    return next;
}

@compute @workgroup_size(FOLD_SIZE)
fn reduce(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) invocation: u32,
) {
    let counts = vec3u(reduction.lattice.counts.xyz);
    var summary = NOTHING;
    let stride = node_numbered(groups.x * FOLD_SIZE, counts);
    var node = node_numbered(group.x * FOLD_SIZE + invocation, counts);
    while node.z < counts.z {
        summary = merge(summary, summary_at(node));
        node = node_after(node, stride, counts);
    }
    fold(summary, invocation, reduction.slot + 3u * group.x);
}
