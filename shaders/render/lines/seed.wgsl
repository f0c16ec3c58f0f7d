// Sums the flux along a gate, and sows a seed wherever the sum passes an odd multiple of half a line's flux.
// A workgroup takes one gate, and each invocation a run of its samples.

#import render/lines/store

@group(1) @binding(1) var<storage, read> gates: array<Gate>;
@group(1) @binding(2) var<storage, read> gate_samples: array<GateSample>;

// Lines any closer than this would run together.
const MOST_A_SAMPLE = 3.0;

var<workgroup> sums: array<vec3f, SEED_GROUP>;

// In lines.
fn flux_through(gate: Gate, number: u32) -> f32 {
    let own = gate_samples[gate.first + number];
    let point = own.place.xyz + gate.shift.xyz;
    return select(0.0, dot(vector_at(point).xyz, own.area.xyz) / tracing.flux, is_within(point));
}

fn sow(gate: Gate, number: u32, before: f32, after: f32) {
    let flux = after - before;
    let own = gate_samples[gate.first + number];
    let count = abs(round(after) - round(before)) * own.place.w;
    let facing = select(sign(own.area[max(gate.axis, 0)]), 1.0, gate.axis < 0);
    for (var line = 0.0; line < min(count, MOST_A_SAMPLE); line += 1.0) {
        let level = round(before) + sign(flux) * (0.5 + floor(line * max(count / MOST_A_SAMPLE, 1.0)));
        let place = own.place.xyz + gate.shift.xyz + ((level - before) / flux - 0.5) * own.span.xyz;
        let slot = atomicAdd(&store.seed_count, 1u);
        if slot < MOST_SEEDS {
            store.seeds[slot] = Seed(vec4f(place, sign(flux) * facing), vec2i(gate.axis, gate.plane), gate.shift.w, 0.0);
        }
    }
}

@compute @workgroup_size(SEED_GROUP)
fn seed(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) own: u32) {
    let gate = gates[group.x];
    let run = (gate.count + SEED_GROUP - 1u) / SEED_GROUP;
    let end = min((own + 1u) * run, gate.count);
    var sum = vec3f(0.0);
    for (var number = own * run; number < end; number++) {
        let flux = flux_through(gate, number);
        sum += vec3f(flux, abs(flux), flux * gate_samples[gate.first + number].area.w);
    }
    sums[own] = sum;
    workgroupBarrier();
    // The flux before this run, and before the next.
    var passed = vec2f(0.0);
    var whole = vec3f(0.0);
    for (var other = 0u; other < SEED_GROUP; other++) {
        passed += sums[other].x * vec2f(f32(other < own), f32(other <= own));
        whole += sums[other];
    }
    // Round a charge, a whole number of lines share the flux; an even number if many, to keep both mirror symmetries.
    let is_charged = gate.axis < 0 && abs(whole.x) > max(0.5 * whole.y, 0.5);
    let lines = select(round(whole.x), 2.0 * round(0.5 * whole.x), FIELD_AXES == 2 && abs(whole.x) > 19.5);
    let scale = select(1.0, lines / whole.x, is_charged);
    // In space, the flux round something neutral counts from the far side.
    let start = scale * whole.z - select(0.0, 0.5 * whole.x, FIELD_AXES == 3 && gate.axis < 0 && !is_charged);
    // A run ends on the very number that the next starts from, so that rounding sows no line twice or never.
    let ends = start + scale * passed;
    var before = ends.x;
    for (var number = own * run; number < end; number++) {
        let after = select(before + scale * flux_through(gate, number), ends.y, number + 1u == end);
        sow(gate, number, before, after);
        before = after;
    }
}
