// Ends each cycle: decides whether the forces are right, and if so breaks the weakest fibre.

#import fracture/breaking
#import fracture/cycle

@group(1) @binding(5) var<storage, read> partials: array<Sums>;
@group(1) @binding(6) var<storage, read> parseval_sums: array<f32>;

// The residual's mean square on the whole fibres, at which a solve ends.
const TOLERANCE = 1e-10;
// In place of 1 for `is_finished`.
const STALLED = 2u;
// One invocation traces the crack, so it takes only so many sites a cycle.
const FLOOD_EACH_CYCLE = 1024;

const GROUP = 256u;

var<workgroup> tile: array<vec2f, 3 * GROUP>;

// Flood fill: follows the crack into broken fibres that it has just come to touch.
fn flood() {
    for (var n = 0; n < FLOOD_EACH_CYCLE && atomicLoad(&crack.waiting) > 0u; n++) {
        let fibre = atomicLoad(&crack.words[bundle.cells.x + atomicSub(&crack.waiting, 1u) - 1u]);
        for (var side = 0u; side < 4u; side++) {
            let next = neighbour(fibre, side);
            if sites[next].order != 0u && sites[next].in_crack == 0u {
                join_crack(next);
            }
        }
    }
}

fn break_fibre(weakest: vec2f, force: f32) {
    let record = &control.record;
    (*record).breaks += 1u;
    (*record).displacement = 1.0 / weakest.x;
    (*record).stress = force / weakest.x / f32(fibre_count());
    (*record).peak_stress = max((*record).peak_stress, (*record).stress);
    let drive = select((*record).displacement, (*record).stress, bundle.controls_load != 0u);
    if drive > (*record).highest_drive {
        if (*record).avalanche > 0u {
            (*record).avalanches[firstLeadingBit((*record).avalanche)] += 1u;
        }
        (*record).highest_drive = drive;
        (*record).avalanche = 0u;
    }
    (*record).avalanche += 1u;
    remove_fibre(u32(weakest.y), Site((*record).breaks + 1u, 0u, (*record).displacement, (*record).stress));
    control.phase = STARTING;
    control.solve_iterations = 0u;
}

fn decide(residual: f32, r_dot_z: f32, force: f32, whole: f32, weakest: vec2f) {
    let phase = control.phase;
    control.all_cycles += 1u;
    if phase == READY {
        break_fibre(weakest, force);
        return;
    }
    control.solve_iterations += u32(phase == ITERATING);
    control.all_iterations += u32(phase == ITERATING);
    flood();
    let has_converged = residual <= TOLERANCE * whole;
    if !has_converged && control.solve_iterations >= MOST_ITERATIONS {
        control.phase = READY;
        control.is_finished = STALLED;
    } else if !has_converged {
        control.direction_weight = select(r_dot_z / control.r_dot_z, 0.0, phase == STARTING);
        control.r_dot_z = r_dot_z;
        control.phase = ITERATING;
    } else if atomicLoad(&crack.waiting) > 0u {
        control.phase = FLOODING;
    } else {
        control.phase = READY;
        control.solved = control.record.breaks;
        control.record.iterations = control.solve_iterations;
        control.is_finished = u32(whole == 0.0) | (control.is_spanned & bundle.ends_when_spanned);
        if may_break(false) {
            break_fibre(weakest, force);
        }
    }
}

@compute @workgroup_size(GROUP)
fn finish_cycle(@builtin(local_invocation_index) invocation: u32) {
    var found = Sums(vec4f(0.0), NO_FIBRE);
    if PRECONDITIONS {
        found.totals.y = share_of_parseval(invocation);
    }
    for (var n = invocation; n < row_groups(); n += GROUP) {
        found = join(found, partials[n]);
    }
    found = join_all(found, invocation);
    if invocation == 0u && !is_resting() {
        control.record.mean_force = found.totals.z / max(found.totals.w, 1.0);
        decide(found.totals.x, found.totals.y, found.totals.z, found.totals.w, found.weakest);
    }
}
