// One step of one species: gather, Boris push, move, and deposit the current.

#import common/boris
#import pic/window
#import pic/gather
#if PLANE
#import pic/deposit_plane
#else
#import pic/deposit_line
#endif

#if OPEN
#import pic/traffic

@group(1) @binding(3 + 2 * i32(PLANE)) var<storage, read_write> traffic: array<atomic<u32>>;
#endif
#if FAINT
#import pic/deposit_faint

@group(1) @binding(3 + 2 * i32(PLANE) + i32(OPEN)) var<storage, read> scales: array<Scale>;
#endif

const COMPONENTS = 3;

// The nearest integers to values below 2²² in size. Adding 1.5 × 2²³ leaves them in the low bits of the sum,
// and spares the GPU's slow unit for conversions.
fn rounded(values: vec2f) -> vec2i {
    const SHIFT = 12582912.0f;
    return bitcast<vec2i>(values + SHIFT) - bitcast<i32>(SHIFT);
}

// A move, once the walls have had their say.
struct Path {
    travel: vec2i,
    bounced: vec2<bool>,
    lost: bool,
}

// A lost particle goes as far as the wall, and so takes all its charge with it.
fn within_walls(cell: vec2i, offset: vec2i, travel: vec2i) -> Path {
    let unit = 1 << population.offset_bits;
    let end = offset + travel;
    let low = on_low_wall(cell) & (end < vec2i(0));
    let high = on_high_wall(cell + 1) & (end >= vec2i(unit));
    let lost = (low & OPEN_LOW) | (high & OPEN_HIGH);
    let wall = select(vec2i(0), vec2i(unit), high);
    return Path(select(travel, select(2 * wall - 1 - end, wall, lost) - offset, low | high), low | high, any(lost));
}

fn moved(position: vec2u, travel: vec2i) -> vec2u {
    let bits = vec2u(population.offset_bits);
    let cell = cell_of(position) + ((offset_of(position) + travel) >> bits);
    let turns = vec2i(cell < vec2i(0)) - vec2i(cell >= population.cells);
    return position + vec2u(travel) + (vec2u(turns * population.cells) << bits);
}

fn push_particle(slot: u32, particle: Particle, origin: vec2i) {
    let site = site_of(particle.position, origin);
    let offset = offset_of(particle.position);
    var around: Surroundings;
    if site.in_window {
        around = surroundings_in_window(site.slot, offset);
    } else {
        around = surroundings_on_grid(site.cell, offset);
    }
    let kicks = kicks_within(around, offset);
    let u = boris_push(particle.u, kicks.e, kicks.b);
    let velocity = u * inverseSqrt(1.0 + dot(u, u));
    // Light crosses less than a cell a step. The clamp keeps a particle that has blown up on the grid as well.
    let reach = vec2i((1 << population.offset_bits) - 1);
    let exact = velocity.xy * population.light_travel;
#if FAINT
    let gains = scales[population.index].gains.xyz;
    let is_faint = (gains.xy > vec2f(1.0)) & vec2(true, PLANE);
    // With the dither, moves of under a unit add up to the true one.
    let whole = round(exact + select(vec2f(0.0), vec2f(population.dither), is_faint));
#else
    let whole = round(exact);
#endif
    let travel = clamp(vec2i(whole), -reach, reach) * ALONG;
    let path = within_walls(site.cell, offset, travel);
#if FAINT
    if any(is_faint) {
        let kept = vec2f(select(vec2i(1), path.travel, path.bounced)) / vec2f(select(vec2i(1), travel, path.bounced));
        deposit_faint(site, offset, path.travel, select(vec2f(path.travel), exact * gains.xy * kept, is_faint));
    } else {
        deposit_along(site, offset, path.travel);
    }
    deposit_across(site, offset, path.travel, velocity * gains);
#else
    deposit_along(site, offset, path.travel);
    deposit_across(site, offset, path.travel, velocity);
#endif
#if OPEN
    if path.lost {
        count_particle(LEFT, u);
    }
#endif

    let position = moved(particle.position, path.travel);
    let turned = vec3f(select(u.xy, -u.xy, path.bounced), u.z);
    particles[slot] = vec4u(select(position.x, ABSENT, path.lost), bitcast<vec3u>(turned));
#if PLANE
    heights[slot] = position.y;
#endif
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
    let chunk = open_chunk(number);
    var coming = particle_at(min(chunk.first + invocation, chunk.end - 1u));
    for (var slot = i32(invocation); slot < SLOTS; slot += CHUNK_GROUP) {
        fill_window(slot, node_in_slot(slot, chunk.origin));
        clear_window(slot);
    }
    // The particle that placed the window must not move until every invocation has read it.
    storageBarrier();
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
    flush_window(invocation, chunk.origin);
}
