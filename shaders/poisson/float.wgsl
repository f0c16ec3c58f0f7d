// Gives the nodes of each floating conductor their mean, which makes them one unknown. A workgroup takes one conductor.

#import common/dispatch
#import common/sum

@group(1) @binding(0) var<storage, read> starts: array<u32>;
@group(1) @binding(1) var<storage, read> members: array<u32>;
@group(1) @binding(2) var<storage, read_write> values: array<f32>;

@group(0) @binding(0) var<uniform> conductors: u32;

@compute @workgroup_size(GROUP)
fn equalize(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u, @builtin(local_invocation_index) own: u32) {
    let conductor = min(flat_group(group, groups), conductors);
    let start = starts[conductor];
    let end = starts[min(conductor + 1u, conductors)];
    var sum = 0.0;
    for (var member = start + own; member < end; member += GROUP) {
        sum += values[members[member]];
    }
    let mean = group_sum(sum, own) / f32(max(end - start, 1u));
    for (var member = start + own; member < end; member += GROUP) {
        values[members[member]] = mean;
    }
}
