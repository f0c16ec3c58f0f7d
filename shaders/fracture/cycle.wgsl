// What the kernels of a cycle share. The importer also declares `tile`, of at least 256 pairs.

#import fracture/shared

@group(0) @binding(0) var<uniform> cycle: Cycle;

// What one workgroup of rows found.
struct Partial {
    // p·Ap, r·r, r·z, and the total force.
    curvature: f32,
    residual: f32,
    alignment: f32,
    force: f32,
    // The largest force over threshold, and its fibre.
    weakest: vec2f,
    whole: f32,
}

fn row_groups() -> u32 {
    return max(fibre_count() >> TILE_BITS, 1u);
}

fn may_break(releases: bool) -> bool {
    let breaks = control.record.breaks;
    return control.is_finished == 0u && breaks < cycle.goal && (releases || breaks % cycle.pause_every != 0u);
}

fn is_resting() -> bool {
    return control.phase == READY && !may_break(cycle.releases != 0u);
}

// A sum of pairs; or else the pair with the larger x, and on a tie the smaller y.
fn join(a: vec2f, b: vec2f, picks: bool) -> vec2f {
    return select(a + b, select(a, b, b.x > a.x || (b.x == a.x && b.y < a.y)), picks);
}

// Joins every invocation's pair, in a fixed order, and gives them all the result.
fn join_all(own: vec2f, picks: bool, invocation: u32) -> vec2f {
    workgroupBarrier();
    tile[invocation] = own;
    workgroupBarrier();
    if invocation < 16u {
        var part = own;
        for (var n = 1u; n < 16u; n++) {
            part = join(part, tile[invocation + 16u * n], picks);
        }
        tile[invocation] = part;
    }
    workgroupBarrier();
    var whole = tile[0];
    for (var n = 1u; n < 16u; n++) {
        whole = join(whole, tile[n], picks);
    }
    workgroupBarrier();
    return whole;
}
