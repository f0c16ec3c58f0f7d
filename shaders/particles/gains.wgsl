// Chooses the powers of two by which each species' currents are magnified before they are rounded to whole numbers,
// and clears the reaches that they are chosen from.

@group(1) @binding(0) var<storage, read_write> reaches: array<u32>;
@group(1) @binding(1) var<storage, read_write> scales: array<Scale>;

fn gain(index: u32, is_along_grid: bool) -> f32 {
    let exponent = i32(reaches[index] >> 23u) - 127;
    reaches[index] = 0u;
    // Along the grid, a move of many units is better served by the deposit that conserves charge exactly.
    if exponent == -127 || exponent >= select(-1, FAINT_BITS - DEPOSIT_BITS, is_along_grid) {
        return 1.0;
    }
    return bitcast<f32>(u32(127 + min(-1 - exponent, 80)) << 23u);
}

@compute @workgroup_size(1)
fn choose(@builtin(workgroup_id) group: vec3u) {
    let first = 3u * group.x;
    scales[group.x].gains = vec4f(gain(first, true), gain(first + 1u, AXES > 1), gain(first + 2u, AXES > 2), 1.0);
}
