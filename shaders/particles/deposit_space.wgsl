// The current of one move through space, by Umeda's zigzag scheme in whole numbers, so that ∂ρ/∂t + ∇·J = 0 exactly.

// The charge on the far edges along x, y and z, and on the far corner.
fn far_charges(at: vec3i) -> vec4i {
    let xy = product(at.x, at.y);
    return vec4i(product(at.y, at.z), product(at.x, at.z), xy, product(xy, at.z));
}

// Shares a flux among a cell's four edges, given the parts on those that lie ahead along one axis, the next, and both.
fn on_edges(flux: vec4i) -> vec4i {
    return vec4i(flux.x - flux.y - flux.z + flux.w, flux.yz - flux.w, flux.w);
}

fn add_to_edges(component: i32, slot: i32, strides: vec2i, amounts: vec4i) {
    add_to_patch(component, slot, amounts.x);
    add_to_patch(component, slot + strides.x, amounts.y);
    add_to_patch(component, slot + strides.y, amounts.z);
    add_to_patch(component, slot + strides.x + strides.y, amounts.w);
}

fn add_fluxes(site: Site, hop: vec3i, x: vec4i, y: vec4i, z: vec4i) {
    if site.in_patch {
        let slot = site.slot + dot(hop, STRIDES);
        add_to_edges(0, slot, STRIDES.yz, x);
        add_to_edges(1, slot, STRIDES.xz, y);
        add_to_edges(2, slot, STRIDES.xy, z);
        return;
    }
    for (var edge = 0; edge < 12; edge++) {
        let component = edge >> 2u;
        let across = (edge & 1) * select(NEXT_X, NEXT_Y, component == 0) + ((edge >> 1u) & 1) * select(NEXT_Z, NEXT_Y, component == 2);
        add_to_grid(component, site.cell + hop + across, select(select(z, y, component == 1), x, component == 0)[edge & 3]);
    }
}

// A straight path within the cell that is `hop` from the particle's own, between two charge offsets.
fn deposit_segment(site: Site, hop: vec3i, start: vec3i, end: vec3i) {
    let moved = end - start;
    let flux = vec3f(moved);
    let middle = vec3f(start + end) * (0.5 * population.charge_unit);
    let twist = flux.x * flux.y * flux.z * (population.charge_unit * population.charge_unit / 12.0);
    let x = rounded(flux.x * middle.yz);
    let y_far = rounded(flux.yy * middle.z).x;
    let corners = rounded(flux.xy * middle.yx * middle.z + twist);
    // The rest of what each far edge and the far corner gain comes along the last axis. So rounding never breaks continuity.
    let gained = far_charges(end) - far_charges(start);
    add_fluxes(
        site,
        hop,
        on_edges(vec4i(moved.x, x, corners.x)),
        on_edges(vec4i(moved.y, gained.z - x.x, y_far, corners.y)),
        on_edges(vec4i(moved.z, gained.y - x.y, gained.x - y_far, gained.w - corners.x - corners.y)),
    );
}

fn deposit_along(site: Site, offset: vec3i, travel: vec3i) {
    let start = charge_offset(offset);
    let end = charge_offset(offset + travel);
    let hop = end >> vec3u(population.charge_bits);
    let whole = 1 << population.charge_bits;
    let crosses = any(hop != vec3i(0));
    // On each axis, the side that the path crosses, or else its middle.
    let relay = select((start + end) >> vec3u(1u), max(hop, vec3i(0)) * whole, hop != vec3i(0));
    deposit_segment(site, vec3i(0), start, select(end, relay, crosses));
    if crosses {
        deposit_segment(site, hop, relay - hop * whole, end - hop * whole);
    }
}

// No axis is left.
fn deposit_across(site: Site, offset: vec3i, travel: vec3i, velocity: vec3f) {}
