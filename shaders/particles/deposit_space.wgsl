// The current of one move through space, by Umeda's zigzag scheme in whole numbers, so that ∂ρ/∂t + ∇·J = 0 exactly.

// The charge on the far edges along x, y and z, and on the far corner.
fn far_charges(at: vec3i) -> vec4i {
    let xy = product(at.x, at.y);
    return vec4i(product(at.y, at.z), product(at.x, at.z), xy, product(xy, at.z));
}

// Shares a flux among a cell's four edges, given the parts on those that lie ahead along `b`, along `c` and along both.
fn add_flux(site: Site, component: i32, hop: vec3i, b: vec3i, c: vec3i, flux: vec4i) {
    let amounts = vec4i(flux.x - flux.y - flux.z + flux.w, flux.yz - flux.w, flux.w);
    if site.in_patch {
        let slot = site.slot + dot(hop, STRIDES);
        add_to_patch(component, slot, amounts.x);
        add_to_patch(component, slot + dot(b, STRIDES), amounts.y);
        add_to_patch(component, slot + dot(c, STRIDES), amounts.z);
        add_to_patch(component, slot + dot(b + c, STRIDES), amounts.w);
    } else {
        for (var edge = 0; edge < 4; edge++) {
            add_to_grid(component, site.cell + hop + (edge & 1) * b + (edge >> 1u) * c, amounts[edge]);
        }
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
    add_flux(site, 0, hop, NEXT_Y, NEXT_Z, vec4i(moved.x, x, corners.x));
    add_flux(site, 1, hop, NEXT_X, NEXT_Z, vec4i(moved.y, gained.z - x.x, y_far, corners.y));
    add_flux(site, 2, hop, NEXT_X, NEXT_Y, vec4i(moved.z, gained.y - x.y, gained.x - y_far, gained.w - corners.x - corners.y));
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
