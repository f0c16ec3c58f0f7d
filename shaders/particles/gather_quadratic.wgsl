// Interpolation by quadratic B-splines (triangular-shaped cloud), straight from the grid.

#import common/dispatch

// The weight of each of three points, along each axis. `past` is how far the particle is beyond the middle one.
fn spline_weights(past: vec3f, point: vec3i) -> vec3f {
    let side = 0.5 + vec3f(point - 1) * past;
    return select(vec3f(1.0), select(0.5 * side * side, 0.75 - past * past, point == vec3i(1)), ALONG > vec3i());
}

fn fields_at(position: vec3u) -> Fields {
    let cell = cell_of(position);
    let place = place_in_cell(position);
    let nearest = offset_of(position) >> vec3u(population.offset_bits - 1u);
    let counts = 1 + 2 * ALONG;
    let strides = vec3i(1, node_counts().x, node_counts().x * node_counts().y);
    var sum = Fields();
    for (var number = 0u; number < u32(counts.x * counts.y * counts.z); number++) {
        let point = numbered_node(number, counts);
        let node = on_grid(cell + nearest + point - 1) * strides;
        let middle = on_grid(middle_of(cell + point - 1)) * strides;
        let on_node = spline_weights(place - vec3f(nearest), point);
        let in_middle = spline_weights(place - 0.5, point);
        let e = middle + node.yzx + node.zxy;
        let b = node + middle.yzx + middle.zxy;
        sum.e += in_middle * on_node.yzx * on_node.zxy * vec3f(grid[e.x].e.x, grid[e.y].e.y, grid[e.z].e.z);
        sum.b += on_node * in_middle.yzx * in_middle.zxy * vec3f(grid[b.x].b.x, grid[b.y].b.y, grid[b.z].b.z);
    }
    return sum;
}

#if PUSH
fn fields_from(site: Site, position: vec3u) -> Fields {
    return fields_at(position);
}

fn fill_patch(slot: i32, node: vec3i) {}
#endif
