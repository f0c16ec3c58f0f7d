// The zigzag scheme in floating point, for moves too short for positions to resolve.

// A straight path within the cell that is `hop` from the particle's own. `middle` is its offset in that cell.
fn deposit_flux(site: Site, hop: vec2i, middle: vec2f, flux: vec2f) {
#if PLANE
    let far = middle * population.cells_per_unit;
    add_pair(site, 0, hop, ABOVE, rounded(flux.x * vec2f(1.0 - far.y, far.y)));
    add_pair(site, 1, hop, RIGHT, rounded(flux.y * vec2f(1.0 - far.x, far.x)));
#else
    add_pair(site, 0, hop, RIGHT, vec2i(rounded(flux).x, 0));
#endif
}

// The position changes by `travel`. `magnified` is the true move in the same units, times the gains.
fn deposit_faint(site: Site, offset: vec2i, travel: vec2i, magnified: vec2f) {
    let flux = magnified * (population.cells_per_unit / population.charge_unit);
    let end = offset + travel;
    let hop = end >> vec2u(population.offset_bits);
    let crosses = hop != vec2i(0);
    let relay = select(end, max(hop, vec2i(0)) << vec2u(population.offset_bits), crosses);
    let beyond = flux * vec2f(end - relay) / vec2f(select(vec2i(1), travel, crosses));
    deposit_flux(site, vec2i(0), 0.5 * vec2f(offset + relay), flux - beyond);
    if any(crosses) {
        let corner = hop * (1 << population.offset_bits);
        deposit_flux(site, hop, 0.5 * vec2f(relay + end - 2 * corner), beyond);
    }
}
