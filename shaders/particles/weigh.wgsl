// Deposits one species' charge on the nodes. A step does not need it.

#import particles/cloud
#import particles/patch

const COMPONENTS = 1;

#if QUADRATIC
fn weigh_particle(site: Site, offset: vec3i) {
    let cloud = cloud_at(offset, vec3(false));
    let counts = 1 + 2 * ALONG;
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
#else
// The charge on one face across z, given how much of it lies on its far sides along x, along y, and along both.
fn weigh_face(site: Site, z: i32, far: vec4i) {
    let amounts = vec4i(far.x - far.y - far.z + far.w, far.yz - far.w, far.w);
    add_near(site, 0, vec3i(0, 0, z), amounts.x);
    add_near(site, 0, vec3i(1, 0, z), amounts.y);
#if HAS_Y
    add_near(site, 0, vec3i(0, 1, z), amounts.z);
    add_near(site, 0, vec3i(1, 1, z), amounts.w);
#endif
}

fn weigh_particle(site: Site, offset: vec3i) {
    let at = charge_offset(offset) * ALONG;
    let both = vec4i(1 << population.charge_bits, at.xy, select(0, product(at.x, at.y), AXES > 1));
#if HAS_Z
    let far = vec4i(at.z, product(at.x, at.z), product(at.y, at.z), product(both.w, at.z));
    weigh_face(site, 0, both - far);
    weigh_face(site, 1, far);
#else
    weigh_face(site, 0, both);
#endif
}
#endif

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
            weigh_particle(site_of(particle.position, chunk.origin.xyz), offset_of(particle.position));
        }
    }
    flush_patch(invocation, chunk.origin.xyz);
}
