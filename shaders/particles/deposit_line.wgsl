// The charge-conserving current of one move along a line.

fn deposit_along(site: Site, offset: vec3i, travel: vec3i) {
    // The charge that crossed the middle of the cell that it left, and of the neighbour that it entered.
    let arrival = charge_offset(offset + travel).x;
    let within = clamp(arrival, 0, 1 << population.charge_bits);
    let flux = within - charge_offset(offset).x;
    let spill = arrival - within;
    let neighbour = select(1, -1, travel.x < 0);
    if site.in_patch {
        add_to_patch(0, site.slot, flux);
        if spill != 0 {
            add_to_patch(0, site.slot + neighbour, spill);
        }
    } else {
        add_to_grid(0, site.cell, flux);
        add_to_grid(0, site.cell + neighbour * NEXT_X, spill);
    }
}

// Jy and Jz, on the nodes around the path's midpoint.
fn deposit_across(site: Site, offset: vec3i, travel: vec3i, velocity: vec3f) {
    let midpoint = offset.xy + (travel.xy >> vec2u(1u));
    let node = midpoint.x >> population.offset_bits;
    let across = velocity.yz * f32(1 << DEPOSIT_BITS);
    let right = rounded(across * place_in_cell(vec3u(vec2u(midpoint), 0u)).x);
    let left = rounded(across) - right;
    add_pair(site, 1, node * RIGHT, RIGHT, vec2i(left.x, right.x));
    add_pair(site, 2, node * RIGHT, RIGHT, vec2i(left.y, right.y));
}
