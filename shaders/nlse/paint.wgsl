// Writes a formula's value at every node. One that is not finite becomes 0.

#import common/formula
#import nlse/nodes

// The largest magnitude that a real value may have, and then the formula's constants.
@group(0) @binding(0) var<uniform> numbers: array<vec4f, MOST_CONSTANTS + 1>;
#if REAL
@group(1) @binding(0) var<storage, read_write> values: array<f32>;
// Their heights come first. With no walls it holds one zero.
@group(1) @binding(1) var<storage, read> walls: array<vec2f>;
#else
@group(1) @binding(0) var<storage, read_write> values: array<vec2f>;
#endif

fn formula_constant(n: i32) -> vec2f {
    return numbers[n + 1].xy;
}

@compute @workgroup_size(NODE_GROUP)
fn paint(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) invocation: u32,
) {
    let index = own_index(group, groups, invocation);
    if !is_node(index) {
        return;
    }
    let found = formula_value(position_of(node_of(index, medium.lattice.counts.xyz)));
    let value = select(vec2f(), found, is_finite(found.xyxy));
#if REAL
    let wall = walls[min(u32(index), arrayLength(&walls) - 1u)].x;
    values[index] = clamp(value.x + wall, -numbers[0].x, numbers[0].x);
#else
    values[index] = value;
#endif
}
