// Samples a field at evenly spaced points along one or more rows, at one or more steps.

#import common/lattice

@group(0) @binding(0) var<uniform> sampling: Sampling;
@group(1) @binding(0) var<storage, read_write> results: array<vec4f>;

// For a field that can be read as it was some steps ago.
var<private> steps_back: i32;

const CORNERS = 1u << FIELD_AXES;

var<workgroup> shares: array<vec4f, SAMPLE_GROUP>;

// An invocation for each corner of each sample, so that their waits for memory overlap.
@compute @workgroup_size(SAMPLE_GROUP)
fn sample_rows(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) own: u32) {
    let column = id.x / CORNERS;
    if column < sampling.counts.x {
        steps_back = i32(sampling.steps_back - id.z * sampling.steps_between);
        let offset = sampling.offset + f32(column) * sampling.strides[0] + f32(id.y) * sampling.strides[1];
        shares[own] = corner_share(sampling.lattice, sampling.node.xyz, offset.xyz, i32(own % CORNERS));
    }
    workgroupBarrier();
    if column < sampling.counts.x && own % CORNERS == 0u {
        var sum = shares[own];
        for (var corner = 1u; corner < CORNERS; corner++) {
            sum += shares[own + corner];
        }
        results[sampling.slot + id.z * sampling.slots_between + id.y * sampling.row_slots + column] = sum;
    }
}
