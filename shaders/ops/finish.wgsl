// Folds the workgroups' summaries into one.

#import ops/fold

@group(0) @binding(0) var<uniform> finishing: Finishing;
@group(1) @binding(1) var<storage, read> partials: array<Summary>;

@compute @workgroup_size(FOLD_SIZE)
fn finish(@builtin(local_invocation_index) invocation: u32) {
    var summary = NOTHING;
    for (var n = invocation; n < finishing.count; n += FOLD_SIZE) {
        summary = merge(summary, partials[n]);
    }
    fold(summary, invocation, finishing.slot);
}
