// The stencil within a stretched absorbing layer, whose weights `stretch.rs` puts at the end of `links`.

// For the neighbours at −2, −1, 1 and 2, each less the node's own value.
struct Weights {
    // Of h² times the second derivative, and of the loss in the same unit.
    second: vec4f,
    loss: vec4f,
}

// Its weights, then 1 over its cell's length. All the plain nodes between the layers share one row.
fn row_of(medium: Equation, node: i32, axis: i32) -> i32 {
    let low = medium.first_plain[axis];
    let high = medium.last_plain[axis];
    return medium.first_row[axis] + 5 * (min(node, low) + max(node - high, 0));
}

fn weights_in(row: i32) -> Weights {
    return Weights(vec4f(links[row], links[row + 1]), vec4f(links[row + 2], links[row + 3]));
}

// The share of a cell that an ordinary cell's length spans.
fn shortening_in(row: i32) -> f32 {
    return links[row + 4].x;
}

// The second difference in xy and the loss in zw.
fn weighed(weights: Weights, value: vec2f, around: mat4x2f) -> vec4f {
    let differences = around - mat4x2f(value, value, value, value);
    return vec4f(differences * weights.second, differences * weights.loss);
}
