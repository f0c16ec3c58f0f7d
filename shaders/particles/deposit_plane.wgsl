// The current of one move across a plane, by Umeda's zigzag scheme in whole numbers, so that ∂ρ/∂t + ∇·J = 0 exactly.

// A straight path within the cell that is `hop` from the particle's own, between two charge offsets.
fn deposit_segment(site: Site, hop: vec2i, start: vec2i, end: vec2i) {
    let moved = end - start;
    let top = rounded(vec2f(f32(moved.x) * f32(start.y + end.y) * (0.5 * population.charge_unit))).x;
    // The rest of what the far corner gains comes up the right side. So rounding never breaks continuity.
    let right = product(end.x, end.y) - product(start.x, start.y) - top;
    add_pair(site, 0, hop, ABOVE, vec2i(moved.x - top, top));
    add_pair(site, 1, hop, RIGHT, vec2i(moved.y - right, right));
}

fn deposit_along(site: Site, offset: vec3i, travel: vec3i) {
    let start = charge_offset(offset).xy;
    let end = charge_offset(offset + travel).xy;
    let hop = end >> vec2u(population.charge_bits);
    let whole = 1 << population.charge_bits;
    let crosses = any(hop != vec2i(0));
    // On each axis, the side that the path crosses, or else its middle.
    let relay = select((start + end) >> vec2u(1u), max(hop, vec2i(0)) * whole, hop != vec2i(0));
    deposit_segment(site, vec2i(0), start, select(end, relay, crosses));
    if crosses {
        deposit_segment(site, hop, relay - hop * whole, end - hop * whole);
    }
}

// Jz, on the nodes around the path's midpoint.
fn deposit_across(site: Site, offset: vec3i, travel: vec3i, velocity: vec3f) {
    let midpoint = offset.xy + (travel.xy >> vec2u(1u));
    let node = midpoint >> vec2u(population.offset_bits);
    let fraction = place_in_cell(vec3u(vec2u(midpoint), 0u));
    let jz = bilinear(fraction.x, fraction.y) * (velocity.z * f32(1 << DEPOSIT_BITS));
    add_pair(site, 2, node, RIGHT, rounded(jz.xy));
    add_pair(site, 2, node + ABOVE, RIGHT, rounded(jz.zw));
}
