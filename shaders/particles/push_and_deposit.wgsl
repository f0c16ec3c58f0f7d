// One step of one species: gather, push, and deposit the current.

#import particles/push
#import particles/patch
#if SOLIDS
#import particles/climb
#import particles/esirkepov
#import particles/solids
#endif
#if QUADRATIC
#import particles/esirkepov
#else
#if HAS_Z
#import particles/deposit_space
#endif
#if PLANE
#import particles/deposit_plane
#endif
#if !HAS_Y
#import particles/deposit_line
#endif
#endif

@group(1) @binding(1) var<storage, read> grid: array<Cell>;

#if TRAFFIC
#import particles/traffic

@group(1) @binding(5) var<storage, read_write> traffic: array<atomic<u32>>;
#endif
#if FAINT
#import particles/deposit_faint

@group(1) @binding(6) var<storage, read> scales: array<Scale>;
#endif

const COMPONENTS = 3;

#if SOLIDS
// Whether a path reaches a solid. One that the field before its surface would turn back bounces instead.
fn lands(cell: vec3i, offset: vec3i, path: ptr<function, Path>) -> bool {
    let node = nearest_node(offset + (*path).travel);
    if (*path).is_lost || !is_solid(cell + node) {
        return is_solid(cell + node);
    }
    let entry = node - nearest_node(offset);
    let speeds = abs((*path).travel * entry);
    let axis = select(select(2, 1, speeds.y >= speeds.z), 0, speeds.x >= max(speeds.y, speeds.z));
    let normal = next_along(axis);
    let rest = dot((node << vec3u(population.offset_bits)) - offset - (*path).travel / 2, normal);
    let arrival = climbed((*path).u, cell + node - max(entry, vec3i()) * normal, axis, rest);
    if arrival.w > 0.0 || all(entry == vec3i()) {
        (*path).u = arrival.xyz;
        return true;
    }
    (*path).travel = select((*path).travel, vec3i(), entry != vec3i());
    (*path).bounced = (*path).bounced | (normal > vec3i());
    return false;
}
#endif

fn push_particle(slot: u32, particle: Particle, origin: vec3i) {
    let site = site_of(particle.position, origin);
    let offset = offset_of(particle.position) * ALONG;
    let fields = fields_from(site, particle.position);
#if FAINT
    let gains = scales[population.index].gains.xyz;
    let is_faint = (gains > vec3f(1.0)) & (USED > vec3i(0));
    var path = path_of(particle, fields, select(vec3f(0.0), vec3f(dither_at(population.step)), is_faint));
#else
    var path = path_of(particle, fields, vec3f(0.0));
#endif
#if SOLIDS
    let is_caught = lands(site.cell, offset, &path);
#else
    let is_caught = false;
#endif
    let end = offset + path.travel;
#if QUADRATIC
    // One that is lost takes all of its charge to the wall or the solid.
    let is_pinned = vec3(is_caught) | (path.bounced & vec3(path.is_lost));
    deposit_between(site, cloud_at(offset, vec3(false)), cloud_at(end, is_pinned), path.velocity);
#else
#if FAINT
    if any(is_faint) {
        let kept = vec3f(select(vec3i(1), path.travel, path.bounced)) / vec3f(select(vec3i(1), path.whole, path.bounced));
        deposit_faint(site, offset, path.travel, select(vec3f(path.travel), path.exact * gains * kept, is_faint));
    } else {
        deposit_along(site, offset, path.travel);
    }
    deposit_across(site, offset, path.travel, path.velocity * gains);
#else
    deposit_along(site, offset, path.travel);
    deposit_across(site, offset, path.travel, path.velocity);
#endif
#if SOLIDS
    if is_caught {
        deposit_between(Site(site.cell, 0, false), cloud_at(end, vec3(false)), cloud_at(end, vec3(true)), vec3f());
    }
#endif
#endif
    var after = moved(particle, path);
#if TRAFFIC
    if path.is_lost || is_caught {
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
        fill_patch(slot, node_in_slot(slot, chunk.origin.xyz));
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
            push_particle(n, particle, chunk.origin.xyz);
        }
    }
    flush_patch(invocation, chunk.origin.xyz);
}
