// Advances two components in a plane by one RK4 step. Each invocation marches up a column, and holds the four stages
// in registers, each two rows behind the last. Every stage spoils two more columns at each side of the workgroup.
// Beyond a hard wall ψ is its own mirror image with the other sign, so no stage needs to know of edges.

#import common/dispatch
#import common/math
#import nlse/absorption
#if STRETCHED
#import nlse/stretch
#endif

@group(0) @binding(0) var<uniform> marching: Marching;
@group(1) @binding(0) var<storage, read> psi: array<vec2f>;
@group(1) @binding(1) var<storage, read> other_psi: array<vec2f>;
@group(1) @binding(2) var<storage, read_write> next_psi: array<vec2f>;
@group(1) @binding(3) var<storage, read_write> next_other_psi: array<vec2f>;
// The coupling follows the last node's value.
@group(1) @binding(4) var<storage, read> potential: array<f32>;
@group(1) @binding(5) var<storage, read> other_potential: array<f32>;
#if STRETCHED
@group(1) @binding(6) var<storage, read> links: array<vec2f>;
#endif

// The last four rows of a stage, oldest first. A value is both components.
alias Window = mat4x4f;

// The middle row of each stage. There are two sets, used in turn, so that a row needs only one barrier.
var<workgroup> shown: array<array<vec4f, WIDTH>, 8>;

var<private> windows: array<Window, 4>;
// Two rows of ψ that have left the first window, and two of what the last stage's change is added to.
var<private> older: mat2x4f;
var<private> bases: mat2x4f;
var<private> coming: vec4f;
var<private> thread: u32;
// The invocations at −2, −1, 1 and 2, and this one's node and sign.
var<private> beside: vec4u;
var<private> column: vec2i;

// The node that a coordinate stands for, and the sign of ψ there.
fn folded(coordinate: i32, axis: i32) -> vec2i {
    let count = marching.equation.lattice.counts[axis];
    if u32(coordinate) < u32(count) {
        return vec2i(coordinate, 1);
    }
    let period = select(2 * count - 2, count, marching.equation.lattice.periodic[axis] != 0);
    let place = wrap(coordinate, period);
    return select(vec2i(place, 1), vec2i(period - place, -1), place >= count);
}

fn load(row: i32) -> vec4f {
    let own = folded(row, 1);
    let index = own.x * marching.equation.lattice.counts.x + column.x;
    return f32(own.y * column.y) * vec4f(psi[index], other_psi[index]);
}

// The two potentials and half the coupling.
fn terms_at(row: i32) -> vec3f {
    if marching.is_level != 0u {
        return marching.level.xyz;
    }
    let counts = marching.equation.lattice.counts;
    let index = folded(row, 1).x * counts.x + column.x;
    return vec3f(potential[index], other_potential[index], 0.5 * potential[counts.x * counts.y + index]);
}

// 12h² times the second derivative, or for CD2, h² times; and the rate at which a stretched layer takes ψ away.
fn dispersion(centre: vec4f, around: mat4x4f, place: vec2i, axis: i32) -> mat2x4f {
#if STRETCHED
    if place.x < marching.equation.first_plain[axis] || place.x > marching.equation.last_plain[axis] {
        let own = weights_in(row_of(marching.equation, place.x, axis));
        let differences = around - mat4x4f(centre, centre, centre, centre);
        // In the mirror beyond a wall, the neighbours come in the other order.
        let weights = mat2x4f(select(own.second, own.second.wzyx, place.y < 0), select(own.loss, own.loss.wzyx, place.y < 0));
        return differences * weights * select(1.0, 12.0, marching.equation.correction > 0.0);
    }
#endif
    let near = around[1] + around[2];
#if FOURTH_ORDER
    return mat2x4f(fma(vec4f(-30.0), centre, fma(vec4f(16.0), near, -(around[0] + around[3]))), vec4f());
#else
    return mat2x4f(fma(vec4f(-2.0), centre, near), vec4f());
#endif
}

// ψ_t at the middle row of a stage, whose newest row is given.
fn slope(stage: u32, side: u32, newest: vec4f, row: i32) -> vec4f {
    let window = windows[stage];
    let value = window[2];
    let line = side + stage;
    let along_x = dispersion(value, mat4x4f(shown[line][beside.x], shown[line][beside.y], shown[line][beside.z], shown[line][beside.w]), column, 0);
    let along_y = dispersion(value, mat4x4f(window[0], window[1], window[3], newest), folded(row, 1), 1);
    let terms = terms_at(row);
    let density = fma(value.xz, value.xz, value.yw * value.yw);
    let rate = fma(marching.s, density, fma(vec2f(marching.equation.cross), density.yx, -terms.xy));
    var drive = fma(marching.weights.xxyy, along_x[0], marching.weights.zzww * along_y[0]);
    drive = fma(rate.xxyy, value, fma(-terms.zzzz, value.zwxy, drive));
    var change = vec4f(-drive.y, drive.x, -drive.w, drive.z);
#if DAMPED
    change = fma(vec4f(marching.damping), drive, change);
#endif
#if STRETCHED
    change -= fma(marching.weights.xxyy, along_x[1], marching.weights.zzww * along_y[1]);
#endif
#if LAYER
    let medium = marching.equation;
    let position = (vec2f(vec2i(column.x, folded(row, 1).x)) - medium.middle.xy) * medium.spacing.xy;
    let outside = max(max(medium.interior_low.xy - position, position - medium.interior_high.xy), vec2f());
    if any(outside > vec2f()) {
        change = fma(-absorption(medium, vec4f(length(outside)), density.xxyy), value, change);
    }
#endif
    windows[stage] = Window(window[1], window[2], window[3], newest);
    return change;
}

// Takes in one row, and finishes the one that lies eight before it.
fn take_row(row: i32, side: u32, owned: vec2i) {
    let newest = coming;
    coming = load(row + 1);
    shown[side][thread] = windows[0][2];
    shown[side + 1u][thread] = windows[1][2];
    shown[side + 2u][thread] = windows[2][2];
    shown[side + 3u][thread] = windows[3][2];
    workgroupBarrier();

    // ψ₁ = ψ + ½ dt f(ψ), ψ₂ = ψ + ½ dt f(ψ₁), ψ₃ = ψ + dt f(ψ₂)
    let dt = vec4f(marching.time_step);
    let starts = mat3x4f(windows[0][2], windows[0][0], older[0]);
    let earlier = fma(vec4f(2.0), windows[2][2] - starts[2], windows[1][0] - starts[2]);
    let first = fma(0.5 * dt, slope(0u, side, newest, row - 2), starts[0]);
    let second = fma(0.5 * dt, slope(1u, side, first, row - 4), starts[1]);
    let third = fma(dt, slope(2u, side, second, row - 6), starts[2]);
    // ψ ← (ψ₁ + 2ψ₂ + ψ₃ − ψ)/3 + dt f(ψ₃)/6
    let result = fma(dt * (1.0 / 6.0), slope(3u, side, third, row - 8), bases[0]);
    older = mat2x4f(older[1], starts[1]);
    bases = mat2x4f(bases[1], fma(vec4f(1.0 / 3.0), earlier + (third - starts[2]), starts[2]));
    if row - HALO >= owned.x && row - HALO < owned.y {
        let index = (row - HALO) * marching.equation.lattice.counts.x + column.x;
        next_psi[index] = result.xy;
        next_other_psi[index] = result.zw;
    }
}

@compute @workgroup_size(WIDTH)
fn advance(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) invocation: u32,
) {
    let counts = marching.equation.lattice.counts.xy;
    let number = flat_group(group, groups);
    let first_row = i32(number / marching.strips * marching.rows);
    let end_row = min(first_row + i32(marching.rows), counts.y);
    let x = i32(number % marching.strips) * (WIDTH - 2 * HALO) - HALO + i32(invocation);
    let is_owned = invocation >= HALO && invocation < WIDTH - HALO && x < counts.x;
    let owned = vec2i(first_row, select(first_row, end_row, is_owned));
    thread = invocation;
    beside = vec4u(clamp(i32(invocation) + vec4i(-2, -1, 1, 2), vec4i(0), vec4i(WIDTH - 1)));
    column = folded(x, 0);
    coming = load(first_row - HALO);
    // With four rows at a time, the windows turn without any register being moved.
    for (var row = first_row - HALO; row < end_row + HALO; row += select(2, 4, FOUR_ROWS)) {
        take_row(row, 0u, owned);
        take_row(row + 1, 4u, owned);
        if FOUR_ROWS {
            take_row(row + 2, 0u, owned);
            take_row(row + 3, 4u, owned);
        }
    }
}
