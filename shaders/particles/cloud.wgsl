// How a particle's charge is shared among three nodes along each axis, as `FixedPoint::weigh` does it.

#import particles/tallies

// Its first node, counted from the particle's cell; and the shares that lie from the second on, and on the third.
struct Cloud {
    first: vec3i,
    from_second: vec3i,
    on_third: vec3i,
}

// Along a pinned axis, all of it is on the nearest node.
fn cloud_at(offset: vec3i, is_pinned: vec3<bool>) -> Cloud {
    let whole = 1 << population.charge_bits;
    let shifted = charge_offset(offset) + whole / 2;
    let past = shifted & vec3i(whole - 1);
#if QUADRATIC
    let short = whole - past;
    let from_second = whole - vec3i(product(short.x, short.x), product(short.y, short.y), product(short.z, short.z)) / 2;
    let on_third = vec3i(product(past.x, past.x), product(past.y, past.y), product(past.z, past.z)) / 2;
#else
    let from_second = min(past + whole / 2, vec3i(whole));
    let on_third = max(past - whole / 2, vec3i());
#endif
    let first = (shifted >> vec3u(population.charge_bits)) - 1;
    return Cloud(first * ALONG, select(from_second, vec3i(whole), is_pinned) * ALONG, select(on_third, vec3i(), is_pinned) * ALONG);
}

// Along each axis, the share that lies from this one of its nodes on.
fn shares_from(cloud: Cloud, node: vec3i) -> vec3i {
    let beyond = select(select(vec3i(), cloud.on_third, node == vec3i(2)), cloud.from_second, node == vec3i(1));
    return select(beyond, vec3i(1 << population.charge_bits), node <= vec3i());
}
