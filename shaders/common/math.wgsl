const TAU = 6.283185307179586;

// Stands for a value that is no longer finite.
const BLOWN_UP = 3e38;

// Tests bits, because drivers optimise x != x away.
fn is_finite(value: vec4f) -> bool {
    return all((bitcast<vec4u>(value) & vec4u(0x7f800000u)) != vec4u(0x7f800000u));
}

// The remainder in [0, n). Unsigned, because drivers disagree about % on negative numbers.
fn wrap(i: i32, n: i32) -> i32 {
    if i >= 0 {
        return i32(u32(i) % u32(n));
    }
    return n - 1 - i32(u32(-1 - i) % u32(n));
}
