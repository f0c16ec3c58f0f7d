// The current of a moving charge, by Esirkepov's method. See cloud.rs, and charge.rs for the cloud's shape.
// The importer binds `moved`, and supplies WALL_NODES: how many more nodes than cells it drives along each axis.

// The share of the cloud below the face that follows a node, less a half: before the step and after it.
fn unfiltered(axis: i32, node: i32) -> vec2f {
    let cells = vec2f(vec2i(node - moved.cell[0][axis], node - moved.cell[1][axis])) + 0.5;
    let u = clamp((cells - vec2f(moved.within[0][axis], moved.within[1][axis])) / moved.half_widths[axis], vec2f(-1.0), vec2f(1.0));
    let square = u * u;
    return u * (35.0 + square * (-35.0 + square * (21.0 - 5.0 * square))) / 32.0;
}

fn below(axis: i32, node: i32) -> vec2f {
    return 0.25 * (unfiltered(axis, node - 1) + unfiltered(axis, node + 1)) + 0.5 * unfiltered(axis, node);
}

// A cell's share before and after, and what crosses its far face. On a short period, the cloud laps the cell many times.
fn shares(axis: i32, first: i32) -> vec3f {
    if axis >= AXES {
        return vec3f(1.0, 1.0, 0.0);
    }
    var sum = vec3f(0.0);
    for (var node = first; node < moved.extent[axis]; node += moved.cells[axis] + WALL_NODES[axis]) {
        let far = below(axis, node);
        sum += vec3f(far - below(axis, node - 1), far.x - far.y);
    }
    return sum;
}

// The share of the charge that crosses a face, from the `shares` along its normal and across it.
fn crossing(own: vec3f, b: vec3f, c: vec3f) -> f32 {
    return own.z * ((b.x * c.x + b.y * c.y) / 3.0 + (b.x * c.y + b.y * c.x) / 6.0);
}
