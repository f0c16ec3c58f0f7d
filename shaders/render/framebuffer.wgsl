// A 3D panel's pixels in a buffer: rows of packed colours, and then as many rows of depths.

fn framebuffer_index(pixel: vec2u, size: vec2u) -> u32 {
    return pixel.y * ((size.x + ROW_PIXELS - 1u) / ROW_PIXELS * ROW_PIXELS) + pixel.x;
}
