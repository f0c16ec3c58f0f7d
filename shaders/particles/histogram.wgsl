// Counts a field's points in a rectangle of bins, and then adds the counts, weighted, to a density.

#import common/dispatch

@group(0) @binding(0) var<uniform> bins: Bins;
// All zero between uses.
@group(1) @binding(0) var<storage, read_write> counts: array<atomic<u32>>;
@group(1) @binding(1) var<storage, read_write> table: array<f32>;

@compute @workgroup_size(PARTICLE_GROUP)
fn count(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) invocation: u32,
) {
    let number = flat_group(group, groups);
    let slot = number * PARTICLE_GROUP + invocation;
    if slot >= bins.points {
        return;
    }
    let point = field_value(vec3i(i32(slot), 0, 0));
    var place = (point.xy - bins.low) * bins.scale;
#if OVERFLOW_BIN
    place = min(place, vec2f(bins.counts) - 0.5);
#endif
    if point.w >= 0.0 && all(place >= vec2f(0.0)) && all(place < vec2f(bins.counts)) {
        let bin = vec2u(place);
        atomicAdd(&counts[(number % bins.copies * bins.counts.y + bin.y) * bins.counts.x + bin.x], 1u);
    }
}

@compute @workgroup_size(PARTICLE_GROUP)
fn add_up(@builtin(global_invocation_id) own: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let bin = own.y * groups.x * PARTICLE_GROUP + own.x;
    let total = bins.counts.x * bins.counts.y;
    if bin < total {
        var sum = 0u;
        for (var copy = 0u; copy < bins.copies; copy++) {
            sum += atomicExchange(&counts[copy * total + bin], 0u);
        }
        table[bin] = select(table[bin], 0.0, bins.is_first == 1u) + bins.weight * f32(sum);
    }
}
