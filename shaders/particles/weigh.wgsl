// Deposits one species' charge on the nodes, by linear weighting (cloud-in-cell). A step does not need it.

#import particles/patch

const COMPONENTS = 1;

@compute @workgroup_size(CHUNK_GROUP)
fn weigh(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) invocation: u32,
) {
    let number = flat_group(group, groups);
    if is_idle(number) {
        return;
    }
    let chunk = open_chunk(number, invocation);
    for (var slot = i32(invocation); slot < SLOTS; slot += CHUNK_GROUP) {
        clear_patch(slot);
    }
    workgroupBarrier();
    for (var n = chunk.first + invocation; n < chunk.end; n += CHUNK_GROUP) {
        let particle = particle_at(n);
        if is_present(particle) {
            let site = site_of(particle.position, chunk.origin);
            let at = charge_offset(offset_of(particle.position).xy);
            let corner = select(0, corner_charge(at), PLANE);
            let upper = vec2i(at.y - corner, corner);
            add_pair(site, 0, vec2i(0), RIGHT, vec2i((1 << population.charge_bits) - at.x, at.x) - upper);
#if PLANE
            add_pair(site, 0, ABOVE, RIGHT, upper);
#endif
        }
    }
    flush_patch(invocation, chunk.origin);
}
