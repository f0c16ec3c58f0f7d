// One step of one species: gather, push, and deposit the current.

#import particles/push
#import particles/patch
#if PLANE
#import particles/deposit_plane
#else
#import particles/deposit_line
#endif

#if OPEN
#import particles/traffic

@group(1) @binding(5) var<storage, read_write> traffic: array<atomic<u32>>;
#endif
#if FAINT
#import particles/deposit_faint

@group(1) @binding(6) var<storage, read> scales: array<Scale>;
#endif

const COMPONENTS = 3;

// The nearest integers to values below 2²² in size. Adding 1.5 × 2²³ leaves them in the low bits of the sum,
// and spares the GPU's slow unit for conversions.
fn rounded(values: vec2f) -> vec2i {
    const SHIFT = 12582912.0f;
    return bitcast<vec2i>(values + SHIFT) - bitcast<i32>(SHIFT);
}

fn push_particle(slot: u32, particle: Particle, origin: vec2i) {
    let site = site_of(particle.position, origin);
    let offset = offset_of(particle.position).xy;
    var around: Surroundings;
    if site.in_patch {
        around = surroundings_in_patch(site.slot, offset);
    } else {
        around = surroundings_on_grid(site.cell, offset);
    }
    let fields = fields_around(around, particle.position);
#if FAINT
    let gains = scales[population.index].gains.xyz;
    let is_faint = (gains > vec3f(1.0)) & (USED > vec3i(0));
    let path = path_of(particle, fields, select(vec3f(0.0), vec3f(dither_at(population.step)), is_faint));
    if any(is_faint) {
        let kept = vec3f(select(vec3i(1), path.travel, path.bounced)) / vec3f(select(vec3i(1), path.whole, path.bounced));
        deposit_faint(site, offset, path.travel.xy, select(vec3f(path.travel), path.exact * gains * kept, is_faint).xy);
    } else {
        deposit_along(site, offset, path.travel.xy);
    }
    deposit_across(site, offset, path.travel.xy, path.velocity * gains);
#else
    let path = path_of(particle, fields, vec3f(0.0));
    deposit_along(site, offset, path.travel.xy);
    deposit_across(site, offset, path.travel.xy, path.velocity);
#endif
    var after = moved(particle, path);
#if OPEN
    if path.is_lost {
        count_particle(LEFT, path.u);
        after.position.x = ABSENT;
    }
#endif
    store_particle(slot, after);
}

@compute @workgroup_size(CHUNK_GROUP)
fn push(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) invocation: u32,
) {
    let number = flat_group(group, groups);
    if is_idle(number) {
        return;
    }
    let chunk = open_chunk(number, invocation);
    var coming = particle_at(min(chunk.first + invocation, chunk.end - 1u));
    for (var slot = i32(invocation); slot < SLOTS; slot += CHUNK_GROUP) {
        fill_patch(slot, node_in_slot(slot, chunk.origin));
        clear_patch(slot);
    }
    workgroupBarrier();
    for (var n = chunk.first + invocation; n < chunk.end; n += CHUNK_GROUP) {
        // The next particle is on its way from memory while this one is pushed.
        let particle = coming;
        if n + CHUNK_GROUP < chunk.end {
            coming = particle_at(n + CHUNK_GROUP);
        }
        if is_present(particle) {
            push_particle(n, particle, chunk.origin);
        }
    }
    flush_patch(invocation, chunk.origin);
}
