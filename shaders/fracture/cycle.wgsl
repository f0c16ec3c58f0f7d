// What the kernels of a cycle share. The importer also declares GROUP, `parseval_sums`, and `tile` of three pairs for each invocation.

#import fracture/shared

@group(0) @binding(0) var<uniform> cycle: Cycle;

struct Sums {
    // r·r plus 1 for each fibre that is far from balance, r·z, the total force, and the number of whole fibres.
    totals: vec4f,
    // The largest force over threshold, and its fibre.
    weakest: vec2f,
}

const NO_FIBRE = vec2f(-1e30, 0.0);

// Each element of a tile holds two fibres.
fn row_groups() -> u32 {
    return max(fibre_count() >> (TILE_BITS + 1u), 1u);
}

// An invocation's part in adding up what the last pass over columns left in `parseval_sums`. Four at once, to overlap the waits.
fn share_of_parseval(invocation: u32) -> f32 {
    let count = (((bundle.cells.x * bundle.padding.x / 2u + 1u) * bundle.cells.y - 1u) >> TILE_BITS) + 1u;
    var sum = vec4f(0.0);
    for (var n = invocation; n < count; n += 4u * GROUP) {
        let at = n + vec4u(0u, 1u, 2u, 3u) * GROUP;
        let within = min(at, vec4u(count - 1u));
        sum += select(vec4f(0.0), vec4f(parseval_sums[within.x], parseval_sums[within.y], parseval_sums[within.z], parseval_sums[within.w]), at == within);
    }
    return dot(sum, vec4f(1.0));
}

fn may_break(releases: bool) -> bool {
    let breaks = control.record.breaks;
    return control.is_finished == 0u && breaks < cycle.goal && (releases || breaks % cycle.sample_every != 0u);
}

fn is_resting() -> bool {
    return control.phase == READY && !may_break(cycle.releases != 0u);
}

// On a tie, the first fibre.
fn weaker(a: vec2f, b: vec2f) -> vec2f {
    return select(a, b, b.x > a.x || (b.x == a.x && b.y < a.y));
}

fn join(a: Sums, b: Sums) -> Sums {
    return Sums(a.totals + b.totals, weaker(a.weakest, b.weakest));
}

fn show(found: Sums, invocation: u32) {
    tile[invocation] = found.totals.xy;
    tile[GROUP + invocation] = found.totals.zw;
    tile[2u * GROUP + invocation] = found.weakest;
}

fn shown(invocation: u32) -> Sums {
    return Sums(vec4f(tile[invocation], tile[GROUP + invocation]), tile[2u * GROUP + invocation]);
}

// Joins every invocation's sums, in a fixed order. Only invocation 0 gets the whole.
fn join_all(own: Sums, invocation: u32) -> Sums {
    var found = own;
    workgroupBarrier();
    for (var stride = GROUP / 4u; stride > 0u; stride /= 4u) {
        if invocation < 4u * stride {
            show(found, invocation);
        }
        workgroupBarrier();
        if invocation < stride {
            found = join(join(found, shown(invocation + stride)), join(shown(invocation + 2u * stride), shown(invocation + 3u * stride)));
        }
    }
    // A workgroup that is no power of four has two left.
    if firstTrailingBit(GROUP) % 2u == 1u {
        if invocation == 1u {
            show(found, invocation);
        }
        workgroupBarrier();
        if invocation == 0u {
            found = join(found, shown(1u));
        }
    }
    return found;
}

// Sums every invocation's number, in a fixed order, and gives them all the result.
fn sum_all(own: f32, invocation: u32) -> f32 {
    workgroupBarrier();
    tile[invocation].x = own;
    workgroupBarrier();
    if invocation < 16u {
        var part = own;
        for (var n = 16u; n < GROUP; n += 16u) {
            part += tile[invocation + n].x;
        }
        tile[invocation].x = part;
    }
    workgroupBarrier();
    var whole = 0.0;
    for (var n = 0u; n < 16u; n++) {
        whole += tile[n].x;
    }
    return whole;
}
