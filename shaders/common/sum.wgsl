// The sum over a workgroup of GROUP invocations, in a fixed order.

var<workgroup> summands: array<f32, GROUP>;

fn group_sum(value: f32, own: u32) -> f32 {
    summands[own] = value;
    for (var half = u32(GROUP) / 2u; half > 0u; half /= 2u) {
        workgroupBarrier();
        if own < half {
            summands[own] += summands[own + half];
        }
    }
    workgroupBarrier();
    return summands[0];
}
