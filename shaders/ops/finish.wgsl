// Folds the workgroups' summaries into one.

#import ops/fold

@group(0) @binding(0) var<uniform> finishing: Finishing;
@group(1) @binding(0) var<storage, read> partials: array<Summary>;
@group(1) @binding(1) var<storage, read_write> results: array<vec4f>;

@compute @workgroup_size(FOLD_SIZE)
fn finish(@builtin(local_invocation_index) invocation: u32) {
    var summary = NOTHING;
    for (var n = invocation; n < finishing.count; n += FOLD_SIZE) {
        summary = merge(summary, partials[n]);
    }
    summary = fold(summary, invocation);
    if invocation == 0u {
        results[finishing.slot] = summary.sum;
        results[finishing.slot + 1u] = summary.least;
        results[finishing.slot + 2u] = summary.most;
    }
}
