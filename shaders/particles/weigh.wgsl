// Deposits one species' charge on the nodes. A step does not need it.

#import particles/cloud
#import particles/patch

const COMPONENTS = 1;

// A linear shape has only its cell's own nodes.
fn own_cloud(offset: vec3i) -> Cloud {
#if QUADRATIC
    return cloud_at(offset, vec3(false));
#else
    return Cloud(vec3i(), charge_offset(offset) * ALONG, vec3i());
#endif
}

fn weigh_cloud(site: Site, cloud: Cloud) {
    let counts = 1 + REACH * ALONG;
    for (var number = 0u; number < u32(counts.x * counts.y * counts.z); number++) {
        let node = numbered_node(number, counts);
        var charge = 0;
        for (var corner = 0u; corner < 1u << AXES; corner++) {
            let side = vec3i((vec3u(corner) >> vec3u(0u, 1u, 2u)) & vec3u(1u));
            let shares = shares_from(cloud, node + side);
            charge += (1 - 2 * i32(countOneBits(corner) & 1u)) * product(product(shares.x, shares.y), shares.z);
        }
        if charge != 0 {
            add_near(site, 0, cloud.first + node, charge);
        }
    }
}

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
            weigh_cloud(site_of(particle.position, chunk.origin.xyz), own_cloud(offset_of(particle.position)));
        }
    }
    flush_patch(invocation, chunk.origin.xyz);
}
