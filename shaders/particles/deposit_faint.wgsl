// The zigzag scheme in floating point, for moves too short for positions to resolve.

// A straight path within the cell that is `hop` from the particle's own. `middle` is its offset in that cell.
fn deposit_flux(site: Site, hop: vec3i, middle: vec3f, flux: vec3f) {
    let far = middle * population.cells_per_unit * vec3f(ALONG);
    for (var axis = 0; axis < AXES; axis++) {
        for (var corner = 0; corner < 1 << AXES; corner++) {
            let side = (vec3i(corner) >> vec3u(0u, 1u, 2u)) & vec3i(1);
            let shares = select(select(1.0 - far, far, side > vec3i()), vec3f(1.0), next_along(axis) > vec3i());
            if side[axis] == 0 {
                add_near(site, axis, hop + side, rounded(vec2f(flux[axis] * shares.x * shares.y * shares.z)).x);
            }
        }
    }
}

// The position changes by `travel`. `magnified` is the true move in the same units, times the gains.
fn deposit_faint(site: Site, offset: vec3i, travel: vec3i, magnified: vec3f) {
    let flux = magnified * (population.cells_per_unit / population.charge_unit);
    let end = offset + travel;
    let hop = end >> vec3u(population.offset_bits);
    let crosses = hop != vec3i(0);
    let relay = select(end, max(hop, vec3i(0)) << vec3u(population.offset_bits), crosses);
    let beyond = flux * vec3f(end - relay) / vec3f(select(vec3i(1), travel, crosses));
    deposit_flux(site, vec3i(0), 0.5 * vec3f(offset + relay), flux - beyond);
    if any(crosses) {
        let corner = hop * (1 << population.offset_bits);
        deposit_flux(site, hop, 0.5 * vec3f(relay + end - 2 * corner), beyond);
    }
}
