// The Fourier transform of whole lines in workgroup memory.

#import ops/roots

const FFT_GROUP = 256u;

var<workgroup> tile: array<vec2f, 1 << TILE_BITS>;

// Where an element of a line of 2^bits must stand before the transform.
fn scrambled(line: u32, element: u32, bits: u32) -> u32 {
    return (line << bits) + (reverseBits(element) >> (32u - bits));
}

// `sign` is 1 forward and −1 back. It begins and ends with a barrier.
fn transform_tile(bits: u32, root_bits: u32, sign: f32, invocation: u32) {
    for (var level = 0u; level < bits; level++) {
        workgroupBarrier();
        for (var n = invocation; n < (1u << TILE_BITS) / 2u; n += FFT_GROUP) {
            let turn = n & ((1u << level) - 1u);
            let low = 2u * n - turn;
            let even = tile[low];
            let odd = times(tile[low + (1u << level)], roots[turn << (root_bits - level - 1u)] * vec2f(1.0, sign));
            tile[low] = even + odd;
            tile[low + (1u << level)] = even - odd;
        }
    }
    workgroupBarrier();
}
