// Stores a scalar field's value at every node, after the counts of the nodes.

#import common/dispatch

@group(0) @binding(0) var<uniform> lattice: Lattice;
@group(1) @binding(0) var<storage, read_write> baked: array<f32>;

@compute @workgroup_size(256)
fn bake(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) own: u32,
) {
    let number = flat_group(group, groups) * 256u + own;
    let node = numbered_node(number, lattice.counts.xyz);
    if node.z < lattice.counts.z {
        baked[4u + number] = field_value(node).x;
    }
    if number < 2u {
        baked[number] = f32(lattice.counts[number]);
    }
}
