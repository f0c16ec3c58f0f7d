// The energy that each node has gained from outside the box or from the background current: a sum, and what rounding
// has dropped from it. The importer supplies `flows`.

fn add_flow(index: u32, amount: f32) {
    let before = flows[index];
    let change = amount + before.y;
    let sum = before.x + change;
    // The zero keeps a compiler from seeing that the remainder would be nothing in exact arithmetic.
    flows[index] = vec2f(sum, change - (bitcast<f32>(bitcast<u32>(sum) | mesh.zero.x) - before.x));
}
