// Written with fma so that a product has the same bits wherever it is computed.
fn complex_product(a: vec2f, b: vec2f) -> vec2f {
    return fma(a.xx, b, a.y * vec2f(-b.y, b.x));
}

// The imaginary part of conj(a) b.
fn wedge(a: vec2f, b: vec2f) -> f32 {
    return a.x * b.y - a.y * b.x;
}
