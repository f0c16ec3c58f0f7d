// One iteration of preconditioned conjugate gradients, which takes two convolutions. A pass over columns transforms,
// filters and transforms back. A pass over rows ends one convolution, updates the vectors, and begins the other.
//
// Rows are real, so two go into each transform: one from the lower half of the grid as its real part, and one from the
// upper half as its imaginary part. The pass over columns parts them, and needs only half of the frequencies.
// An open axis is padded with zeros to twice its length. That transform is two of the plain length, one for the even
// frequencies and one for the odd, so no line outgrows workgroup memory.

#import fracture/cycle
#import fracture/transform

@group(1) @binding(0) var<uniform> bundle: Bundle;
@group(1) @binding(1) var<storage, read> control: Control;
@group(1) @binding(2) var<storage, read_write> vectors: array<f32>;
@group(1) @binding(3) var<storage, read_write> partials: array<Sums>;
@group(1) @binding(4) var<storage, read> roots: array<vec2f>;
@group(1) @binding(5) var<storage, read> love: array<f32>;
// The transforms of the pairs of rows.
@group(1) @binding(6) var<storage, read_write> spectrum: array<vec2f>;
@group(1) @binding(7) var<storage, read_write> parseval_sums: array<f32>;

const ONES = vec4f(1.0);

fn is_solving() -> bool {
    return control.phase == STARTING || control.phase == ITERATING;
}

// A solve's first direction is its first guess at the forces, which for a cold start is nothing.
fn has_direction() -> bool {
    return control.phase == ITERATING || (control.phase == STARTING && cycle.starts_warm != 0u);
}

fn bits_on(axis: u32) -> u32 {
    return firstTrailingBit(bundle.cells[axis]);
}

fn lane_on(axis: u32, group: u32, invocation: u32) -> Lane {
    return lane_at(group, invocation, bits_on(axis));
}

// Only the smallest grids do not fill a tile.
fn has_rows(lane: Lane) -> bool {
    return 2u * lane.line < bundle.cells.y;
}

// The fibres of one of the four parts of an `Eight`.
fn fibres(lane: Lane, part: u32) -> vec4u {
    return (lane.line << lane.bits) + (part % 2u) * (fibre_count() / 2u) + select(lane.low, lane.high, part >= 2u);
}

fn load_four(plane: u32, fibre: vec4u) -> vec4f {
    let index = at(plane, 0u) + fibre;
    return vec4f(vectors[index.x], vectors[index.y], vectors[index.z], vectors[index.w]);
}

// With no loop, so that the waits for memory overlap.
fn load(plane: u32, lane: Lane) -> Eight {
    let low = Quad(load_four(plane, fibres(lane, 0u)), load_four(plane, fibres(lane, 1u)));
    return eight(low, Quad(load_four(plane, fibres(lane, 2u)), load_four(plane, fibres(lane, 3u))));
}

fn store_four(plane: u32, fibre: vec4u, values: vec4f) {
    let index = at(plane, 0u) + fibre;
    vectors[index.x] = values.x;
    vectors[index.y] = values.y;
    vectors[index.z] = values.z;
    vectors[index.w] = values.w;
}

fn store(plane: u32, lane: Lane, values: Eight) {
    store_four(plane, fibres(lane, 0u), values[0]);
    store_four(plane, fibres(lane, 1u), values[1]);
    store_four(plane, fibres(lane, 2u), values[2]);
    store_four(plane, fibres(lane, 3u), values[3]);
}

fn inner(a: Eight, b: Eight) -> f32 {
    return dot(ONES, (a[0] * b[0] + a[1] * b[1]) + (a[2] * b[2] + a[3] * b[3]));
}

// Zero on the broken fibres.
fn on_whole(values: Eight, thresholds: Eight) -> Eight {
    const NONE = vec4f(0.0);
    let low = Quad(select(NONE, values[0], thresholds[0] > NONE), select(NONE, values[1], thresholds[1] > NONE));
    return eight(low, Quad(select(NONE, values[2], thresholds[2] > NONE), select(NONE, values[3], thresholds[3] > NONE)));
}

// Four frequencies lie side by side, so that the rows' scattered writes fill whole sectors of memory.
fn spectrum_indices(frequency: vec4u, pair: vec4u) -> vec4u {
    return frequency / 4u * 2u * bundle.cells.y + 4u * pair + frequency % 4u;
}

fn read_spectrum(frequency: vec4u, pair: vec4u) -> Quad {
    let index = spectrum_indices(frequency, pair);
    return quad(spectrum[index.x], spectrum[index.y], spectrum[index.z], spectrum[index.w]);
}

fn write_spectrum(frequency: vec4u, pair: vec4u, values: Quad) {
    let index = spectrum_indices(frequency, pair);
    let z = transpose(values);
    spectrum[index.x] = z[0];
    spectrum[index.y] = z[1];
    spectrum[index.z] = z[2];
    spectrum[index.w] = z[3];
}

// Times the phase that shifts a line's transform by `parity` halves of a frequency.
fn shifted(lane: Lane, values: Eight, parity: u32) -> Eight {
    if parity == 0u {
        return values;
    }
    let index = lane.low << vec4u(bundle.root_bits - lane.bits - 1u);
    let low = quad(roots[index.x], roots[index.y], roots[index.z], roots[index.w]);
    // Half a line further on, it has turned by a right angle.
    return eight(times_each(lower(values), low), times_each(upper(values), Quad(low[1], -low[0])));
}

fn rows_forward(lane: Lane, values: Eight) {
    let padding = bundle.padding.x;
    for (var parity = 0u; parity < padding; parity++) {
        let transformed = transform(lane, shifted(lane, values, parity), bits_on(0u), bundle.root_bits);
        if has_rows(lane) {
            write_spectrum(lane.low * padding + parity, vec4u(lane.line), lower(transformed));
            write_spectrum(lane.high * padding + parity, vec4u(lane.line), upper(transformed));
        }
    }
}

fn rows_back(lane: Lane) -> Eight {
    let padding = bundle.padding.x;
    let pair = vec4u(min(lane.line, bundle.cells.y / 2u - 1u));
    var sum = Eight();
    for (var parity = 0u; parity < padding; parity++) {
        let values = eight(read_spectrum(lane.low * padding + parity, pair), read_spectrum(lane.high * padding + parity, pair));
        sum += shifted(lane, transform(lane, conjugate(values), bits_on(0u), bundle.root_bits), parity);
    }
    return conjugate(sum);
}

// βĝ, from the Green's function g, or the preconditioner 1/(1 + βĝ); with the inverse transform's factor.
fn gains(column: u32, frequency: vec4u, preconditions: bool) -> vec4f {
    let padded = bundle.cells * bundle.padding;
    let index = column * (padded.y / 2u + 1u) + min(frequency, padded.y - frequency);
    let gain = bundle.softness * vec4f(love[index.x], love[index.y], love[index.z], love[index.w]);
    return select(gain, 1.0 / (1.0 + gain), preconditions) / f32(padded.x * padded.y);
}

// Also leaves the workgroup's share of v·Av, or of r·z, by Parseval's theorem.
fn filter_columns(group: u32, invocation: u32, preconditions: bool) {
    let lane = lane_on(1u, group, invocation);
    let padded = bundle.cells * bundle.padding;
    let is_used = 2u * lane.line <= padded.x;
    let column = min(lane.line, padded.x / 2u);
    let mirror = (padded.x - column) & (padded.x - 1u);
    var values = Eight();
    if is_used {
        let a = read_spectrum(vec4u(column), lane.low);
        let b = read_spectrum(vec4u(mirror), lane.low);
        values = 0.5 * Eight(a[0] + b[0], a[1] - b[1], a[1] + b[1], b[0] - a[0]);
    }
    let identity = select(1.0 / f32(padded.x * padded.y), 0.0, preconditions);
    var sum = Eight();
    var power = 0.0;
    for (var parity = 0u; parity < bundle.padding.y; parity++) {
        let low = gains(column, lane.low * bundle.padding.y + parity, preconditions);
        let high = gains(column, lane.high * bundle.padding.y + parity, preconditions);
        let z = transform(lane, shifted(lane, values, parity), bits_on(1u), bundle.root_bits);
        power += dot(low + identity, z[0] * z[0] + z[1] * z[1]) + dot(high + identity, z[2] * z[2] + z[3] * z[3]);
        let filtered = Eight(low * z[0], low * z[1], high * z[2], high * z[3]);
        sum += shifted(lane, transform(lane, conjugate(filtered), bits_on(1u), bundle.root_bits), parity);
    }
    if is_used {
        let z = conjugate(sum);
        write_spectrum(vec4u(mirror), lane.low, Quad(z[0] + z[3], z[2] - z[1]));
        write_spectrum(vec4u(column), lane.low, Quad(z[0] - z[3], z[2] + z[1]));
    }
    power = sum_all(select(2.0 * power, power, column == mirror), invocation);
    if invocation == 0u {
        parseval_sums[group] = power;
    }
}

@compute @workgroup_size(GROUP)
fn direction_rows(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) invocation: u32) {
    if !has_direction() {
        return;
    }
    let lane = lane_on(0u, group.x, invocation);
    var direction = Eight();
    if PRECONDITIONS && control.phase == ITERATING {
        direction = rows_back(lane);
    }
    if !has_rows(lane) {
        direction = Eight();
    } else if control.phase == STARTING {
        direction = load(FORCE, lane);
    } else {
        if PRECONDITIONS {
            direction = on_whole(direction, load(THRESHOLD, lane));
        } else {
            direction = load(RESIDUAL, lane);
        }
        direction += control.direction_weight * load(DIRECTION, lane);
        store(DIRECTION, lane, direction);
    }
    rows_forward(lane, direction);
}

@compute @workgroup_size(GROUP)
fn elastic_columns(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) invocation: u32) {
    if has_direction() {
        filter_columns(group.x, invocation, false);
    }
}

// The mean square alone would let a large bundle pass with the load of a broken fibre never shared out. A residual r
// moves a force by about r/(1 + 2β), which must be small beside the mean force, as far as f32 allows.
fn count_unbalanced(residual: Eight) -> f32 {
    let limit = vec4f(max(2e-3 * control.record.mean_force * (1.0 + 2.0 * bundle.softness), 2e-6));
    let low = step(limit, abs(residual[0])) + step(limit, abs(residual[1]));
    return dot(ONES, low + step(limit, abs(residual[2])) + step(limit, abs(residual[3])));
}

fn weakest_of(forces: vec4f, thresholds: vec4f, fibre: vec4u) -> vec2f {
    let strains = transpose(Quad(select(vec4f(NO_FIBRE.x), forces / thresholds, thresholds > vec4f(0.0)), vec4f(fibre)));
    return weaker(weaker(strains[0], strains[1]), weaker(strains[2], strains[3]));
}

// Also runs when the forces are ready, since a threshold may have changed since the weakest fibre was found.
@compute @workgroup_size(GROUP)
fn force_rows(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) invocation: u32) {
    if is_resting() || control.phase == FLOODING {
        return;
    }
    let lane = lane_on(0u, group.x, invocation);
    var surface = Eight();
    var alpha = 0.0;
    if has_direction() {
        let share = share_of_parseval(invocation);
        surface = rows_back(lane);
        let curvature = sum_all(share, invocation);
        alpha = select(0.0, control.r_dot_z / curvature, curvature > 0.0);
    }
    var residual = Eight();
    var found = Sums(vec4f(0.0), NO_FIBRE);
    if has_rows(lane) {
        let thresholds = load(THRESHOLD, lane);
        var forces = load(FORCE, lane);
        if control.phase == ITERATING {
            forces += alpha * load(DIRECTION, lane);
            surface = load(SURFACE, lane) + alpha * surface;
        } else if is_solving() && !has_direction() {
            forces = Eight();
        }
        let whole = on_whole(Eight(ONES, ONES, ONES, ONES), thresholds);
        residual = on_whole(whole - surface - forces, thresholds);
        if is_solving() {
            store(FORCE, lane, forces);
            store(SURFACE, lane, surface);
            if !PRECONDITIONS {
                store(RESIDUAL, lane, residual);
            }
        }
        let squares = inner(residual, residual);
        found.totals = vec4f(squares + count_unbalanced(residual), select(squares, 0.0, PRECONDITIONS), inner(forces, whole), inner(whole, whole));
        found.weakest = weaker(
            weaker(weakest_of(forces[0], thresholds[0], fibres(lane, 0u)), weakest_of(forces[1], thresholds[1], fibres(lane, 1u))),
            weaker(weakest_of(forces[2], thresholds[2], fibres(lane, 2u)), weakest_of(forces[3], thresholds[3], fibres(lane, 3u))),
        );
    }
    found = join_all(found, invocation);
    if invocation == 0u {
        partials[group.x] = found;
    }
    if PRECONDITIONS && is_solving() {
        rows_forward(lane, residual);
    }
}

@compute @workgroup_size(GROUP)
fn preconditioner_columns(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) invocation: u32) {
    if is_solving() {
        filter_columns(group.x, invocation, true);
    }
}
