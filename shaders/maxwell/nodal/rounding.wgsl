// Kahan summation of E along the grid, or Gauss's law would drift in a steady field. The importer supplies `mesh`.
// In space, the remainders of Ey and Ez share a number, with sixteen bits each.

fn remainders(cell: Cell) -> vec3f {
    if AXES == 3 {
        let bits = bitcast<u32>(cell.b.w);
        return vec3f(cell.e.w, bitcast<vec2f>(vec2u(bits & 0xffff0000u, bits << 16u)));
    }
    return vec3f(cell.e.w, cell.b.w, 0.0);
}

// The fourth numbers of E and of B, once a `change` has taken E from one value to the other.
fn dropped_by(change: vec3f, before: vec3f, after: vec3f) -> vec2f {
    // The zero keeps a compiler from seeing that this would be nothing in exact arithmetic.
    let dropped = change - (bitcast<vec3f>(bitcast<vec3u>(after) | mesh.zero.xyz) - before);
    if AXES == 3 {
        let bits = bitcast<vec2u>(dropped.yz);
        // One bit of the exponent is set, since a GPU may flush a subnormal number to zero.
        let high = select(bits.x & 0xffff0000u, 0x00800000u, (bits.x & 0x7f800000u) == 0u);
        return vec2f(dropped.x, bitcast<f32>(high | (bits.y >> 16u)));
    }
    return dropped.xy;
}
