// Folds one summary for each invocation into one for the workgroup, in a fixed order.

#import common/math

struct Summary {
    sum: vec4f,
    least: vec4f,
    most: vec4f,
}

const FOLD_SIZE = 256u;
const NOTHING = Summary(vec4f(0.0), vec4f(BLOWN_UP), vec4f(-BLOWN_UP));

@group(1) @binding(0) var<storage, read_write> results: array<vec4f>;

var<workgroup> folding: array<Summary, FOLD_SIZE>;

fn merge(a: Summary, b: Summary) -> Summary {
    return Summary(a.sum + b.sum, min(a.least, b.least), max(a.most, b.most));
}

fn merge_sixteen(first: u32, stride: u32) -> Summary {
    var summary = folding[first];
    for (var n = 1u; n < 16u; n++) {
        summary = merge(summary, folding[first + n * stride]);
    }
    return summary;
}

// Writes the whole to three slots of `results`.
fn fold(own: Summary, invocation: u32, slot: u32) {
    folding[invocation] = own;
    workgroupBarrier();
    if invocation < 16u {
        folding[invocation] = merge_sixteen(invocation, 16u);
    }
    workgroupBarrier();
    if invocation == 0u {
        let whole = merge_sixteen(0u, 1u);
        results[slot] = whole.sum;
        results[slot + 1u] = whole.least;
        results[slot + 2u] = whole.most;
    }
}
