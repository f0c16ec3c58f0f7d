// One iteration of preconditioned conjugate gradients, as two convolutions of three passes each: along the rows,
// down the columns and back, and back along the rows. The vector updates ride on the passes over rows.
//
// An open axis is padded with zeros to twice its length. That transform is two of the plain length, one for the even
// frequencies and one for the odd, so no line outgrows workgroup memory. Rows are real, so half their spectrum is kept.

#import fracture/cycle
#import ops/butterflies

@group(1) @binding(0) var<uniform> bundle: Bundle;
@group(1) @binding(1) var<storage, read> control: Control;
@group(1) @binding(2) var<storage, read_write> vectors: array<f32>;
@group(1) @binding(3) var<storage, read_write> partials: array<Partial>;
@group(1) @binding(4) var<storage, read> roots: array<vec2f>;
@group(1) @binding(5) var<storage, read> love: array<f32>;
// By frequency along x, then by row.
@group(1) @binding(6) var<storage, read_write> spectrum: array<vec2f>;

const SHARE = (1u << TILE_BITS) / FFT_GROUP;
const CONJUGATE = vec2f(1.0, -1.0);

// This invocation's share of the workgroup's rows.
var<private> own: array<f32, SHARE>;

fn is_solving() -> bool {
    return control.phase == STARTING || control.phase == ITERATING;
}

fn bits_of(axis: u32) -> u32 {
    return firstTrailingBit(bundle.cells[axis]);
}

// The phase that shifts a line's transform by `parity` halves of a frequency.
fn shift(element: u32, parity: u32, axis: u32) -> vec2f {
    return roots[parity * (element << (bundle.root_bits - bits_of(axis) - parity))];
}

// An invocation's so-manyth place: within the tile, among all the lines, its line, and its element.
fn place_of(group: u32, invocation: u32, part: u32, axis: u32) -> vec4u {
    let local = part * FFT_GROUP + invocation;
    let global = (group << TILE_BITS) + local;
    return vec4u(local, global, global >> bits_of(axis), global & (bundle.cells[axis] - 1u));
}

fn put(place: vec4u, axis: u32, value: vec2f) {
    tile[scrambled(place.x >> bits_of(axis), place.w, bits_of(axis))] = value;
}

fn rows_forward(group: u32, invocation: u32) {
    let padding = bundle.padding.x;
    for (var parity = 0u; parity < padding; parity++) {
        for (var part = 0u; part < SHARE; part++) {
            let place = place_of(group, invocation, part, 0u);
            put(place, 0u, own[part] * shift(place.w, parity, 0u));
        }
        transform_tile(bits_of(0u), bundle.root_bits, 1.0, invocation);
        for (var part = 0u; part < SHARE; part++) {
            let place = place_of(group, invocation, part, 0u);
            let frequency = place.w * padding + parity;
            if place.z < bundle.cells.y && 2u * frequency <= bundle.cells.x * padding {
                spectrum[frequency * bundle.cells.y + place.z] = tile[place.x];
            }
        }
        workgroupBarrier();
    }
}

fn rows_back(group: u32, invocation: u32) {
    let padding = bundle.padding.x;
    for (var parity = 0u; parity < padding; parity++) {
        for (var part = 0u; part < SHARE; part++) {
            let place = place_of(group, invocation, part, 0u);
            let frequency = place.w * padding + parity;
            let kept = min(frequency, bundle.cells.x * padding - frequency);
            let value = spectrum[kept * bundle.cells.y + min(place.z, bundle.cells.y - 1u)];
            put(place, 0u, select(value * CONJUGATE, value, kept == frequency));
        }
        transform_tile(bits_of(0u), bundle.root_bits, -1.0, invocation);
        for (var part = 0u; part < SHARE; part++) {
            let place = place_of(group, invocation, part, 0u);
            own[part] += dot(tile[place.x], shift(place.w, parity, 0u));
        }
        workgroupBarrier();
    }
}

// Multiplies the spectrum by βĝ, or to precondition by 1/(1 + βĝ).
fn filter_columns(group: u32, invocation: u32, preconditions: bool) {
    let padded = bundle.cells * bundle.padding;
    var sums: array<vec2f, SHARE>;
    var filtered: array<vec2f, SHARE>;
    for (var parity = 0u; parity < bundle.padding.y; parity++) {
        for (var part = 0u; part < SHARE; part++) {
            let place = place_of(group, invocation, part, 1u);
            put(place, 1u, times(spectrum[min(place.z, padded.x / 2u) * bundle.cells.y + place.w], shift(place.w, parity, 1u)));
        }
        transform_tile(bits_of(1u), bundle.root_bits, 1.0, invocation);
        for (var part = 0u; part < SHARE; part++) {
            let place = place_of(group, invocation, part, 1u);
            let frequency = place.w * bundle.padding.y + parity;
            let gain = bundle.softness * love[min(place.z, padded.x / 2u) * (padded.y / 2u + 1u) + min(frequency, padded.y - frequency)];
            filtered[part] = tile[place.x] * select(gain, 1.0 / (1.0 + gain), preconditions) / f32(padded.x * padded.y);
        }
        workgroupBarrier();
        for (var part = 0u; part < SHARE; part++) {
            put(place_of(group, invocation, part, 1u), 1u, filtered[part]);
        }
        transform_tile(bits_of(1u), bundle.root_bits, -1.0, invocation);
        for (var part = 0u; part < SHARE; part++) {
            let place = place_of(group, invocation, part, 1u);
            sums[part] += times(tile[place.x], shift(place.w, parity, 1u) * CONJUGATE);
        }
        workgroupBarrier();
    }
    for (var part = 0u; part < SHARE; part++) {
        let place = place_of(group, invocation, part, 1u);
        if 2u * place.z <= padded.x {
            spectrum[place.y] = sums[part];
        }
    }
}

// How many of its places an invocation has fibres for. Only the smallest grid does not fill a tile.
fn parts() -> u32 {
    return min(SHARE, fibre_count() / FFT_GROUP);
}

@compute @workgroup_size(FFT_GROUP)
fn direction_rows(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) invocation: u32) {
    if !is_solving() {
        return;
    }
    for (var part = 0u; part < parts(); part++) {
        let fibre = place_of(group.x, invocation, part, 0u).y;
        if control.phase == STARTING && cycle.starts_warm == 0u {
            vectors[at(FORCE, fibre)] = 0.0;
        }
        let downhill = vectors[at(select(u32(RESIDUAL), u32(SMOOTHED), cycle.preconditions != 0u), fibre)];
        let direction = downhill + control.carry * vectors[at(DIRECTION, fibre)];
        own[part] = select(direction, vectors[at(FORCE, fibre)], control.phase == STARTING);
        vectors[at(DIRECTION, fibre)] = own[part];
    }
    rows_forward(group.x, invocation);
}

@compute @workgroup_size(FFT_GROUP)
fn elastic_columns(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) invocation: u32) {
    if is_solving() {
        filter_columns(group.x, invocation, false);
    }
}

@compute @workgroup_size(FFT_GROUP)
fn response_rows(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) invocation: u32) {
    if !is_solving() {
        return;
    }
    rows_back(group.x, invocation);
    var curvature = 0.0;
    for (var part = 0u; part < parts(); part++) {
        let fibre = place_of(group.x, invocation, part, 0u).y;
        let direction = vectors[at(DIRECTION, fibre)];
        vectors[at(RESPONSE, fibre)] = own[part];
        curvature += direction * (direction + own[part]);
    }
    curvature = join_all(vec2f(curvature, 0.0), false, invocation).x;
    if invocation == 0u {
        partials[group.x].curvature = curvature;
    }
}

fn step_length(invocation: u32) -> f32 {
    var curvature = 0.0;
    for (var n = invocation; n < row_groups(); n += FFT_GROUP) {
        curvature += partials[n].curvature;
    }
    curvature = join_all(vec2f(curvature, 0.0), false, invocation).x;
    return select(0.0, control.alignment / curvature, curvature > 0.0);
}

// Also runs when the forces are ready, since a threshold may have changed since the weakest fibre was found.
@compute @workgroup_size(FFT_GROUP)
fn residual_rows(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) invocation: u32) {
    if is_resting() || control.phase == FLOODING {
        return;
    }
    let stride = step_length(invocation);
    var squares_and_force = vec2f(0.0);
    var weakest = vec2f(-1e30, 0.0);
    var whole = 0.0;
    for (var part = 0u; part < parts(); part++) {
        let fibre = place_of(group.x, invocation, part, 0u).y;
        let direction = vectors[at(DIRECTION, fibre)];
        let response = vectors[at(RESPONSE, fibre)];
        if control.phase == STARTING {
            own[part] = wholeness(fibre) * (1.0 - direction - response);
            vectors[at(SURFACE, fibre)] = response;
        } else if control.phase == ITERATING {
            own[part] = vectors[at(RESIDUAL, fibre)] - stride * wholeness(fibre) * (direction + response);
            vectors[at(FORCE, fibre)] += stride * direction;
            vectors[at(SURFACE, fibre)] += stride * response;
        }
        vectors[at(RESIDUAL, fibre)] = own[part];
        let force = vectors[at(FORCE, fibre)];
        squares_and_force += vec2f(own[part] * own[part], force);
        whole += wholeness(fibre);
        if wholeness(fibre) > 0.0 {
            weakest = join(weakest, vec2f(force / vectors[at(THRESHOLD, fibre)], f32(fibre)), true);
        }
    }
    squares_and_force = join_all(squares_and_force, false, invocation);
    weakest = join_all(weakest, true, invocation);
    whole = join_all(vec2f(whole, 0.0), false, invocation).x;
    if invocation == 0u {
        partials[group.x].residual = squares_and_force.x;
        partials[group.x].alignment = squares_and_force.x;
        partials[group.x].force = squares_and_force.y;
        partials[group.x].weakest = weakest;
        partials[group.x].whole = whole;
    }
    if cycle.preconditions != 0u && is_solving() {
        rows_forward(group.x, invocation);
    }
}

@compute @workgroup_size(FFT_GROUP)
fn smoothing_columns(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) invocation: u32) {
    if is_solving() {
        filter_columns(group.x, invocation, true);
    }
}

@compute @workgroup_size(FFT_GROUP)
fn smoothed_rows(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) invocation: u32) {
    if !is_solving() {
        return;
    }
    rows_back(group.x, invocation);
    var alignment = 0.0;
    for (var part = 0u; part < parts(); part++) {
        let fibre = place_of(group.x, invocation, part, 0u).y;
        vectors[at(SMOOTHED, fibre)] = wholeness(fibre) * own[part];
        alignment += vectors[at(RESIDUAL, fibre)] * own[part];
    }
    alignment = join_all(vec2f(alignment, 0.0), false, invocation).x;
    if invocation == 0u {
        partials[group.x].alignment = alignment;
    }
}
