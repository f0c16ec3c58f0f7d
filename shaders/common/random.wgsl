// Random numbers that depend only on their arguments.

// The output permutation of a PCG generator.
fn hashed(value: u32) -> u32 {
    let state = value * 747796405u + 2891336453u;
    let word = ((state >> ((state >> 28u) + 4u)) ^ state) * 277803737u;
    return (word >> 22u) ^ word;
}

// Uniform in (0, 1).
fn uniform_random(seed: u32, index: u32, part: u32) -> f32 {
    return (f32(hashed(hashed(hashed(seed) + index) + part) >> 9u) + 0.5) / 8388608.0;
}
