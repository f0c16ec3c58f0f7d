// Sums a field and finds its extremes. Each workgroup leaves one summary.

#import ops/fold

@group(0) @binding(0) var<uniform> reduction: Reduction;

fn summand(value: vec4f, node: vec3u) -> vec4f {
    switch reduction.weight {
        case WEIGHT_SQUARES: {
            return value * value;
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

@compute @workgroup_size(FOLD_SIZE)
fn reduce(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) invocation: u32,
) {
    let counts = vec3u(reduction.lattice.counts.xyz);
    var summary = NOTHING;
    for (var n = group.x * FOLD_SIZE + invocation; n < counts.x * counts.y * counts.z; n += groups.x * FOLD_SIZE) {
        let row = n / counts.x;
        let node = vec3u(n - row * counts.x, row % counts.y, row / counts.y);
        let value = field_value(vec3i(node));
        let checked = select(vec4f(BLOWN_UP), value, is_finite(value));
        summary = merge(summary, Summary(summand(value, node), checked, checked));
    }
    fold(summary, invocation, reduction.slot + 3u * group.x);
}
