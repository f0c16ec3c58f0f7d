// The functions of src/formula/functions.rs, on complex numbers. A real number has y = 0.

#import common/math

const F_ONE = vec2f(1.0, 0.0);

fn f_real(x: f32) -> vec2f { return vec2f(x, 0.0); }
fn f_times_i(z: vec2f) -> vec2f { return vec2f(-z.y, z.x); }

// Drivers promise sine and cosine only within half a turn. 6.28125 times a whole number is exact.
fn f_turn(angle: f32) -> vec2f {
    let turns = round(angle / TAU);
    let rest = fma(turns, 6.28125 - TAU, fma(turns, -6.28125, angle));
    return select(vec2f(cos(rest), sin(rest)), F_ONE, angle == 0.0);
}

// A real result keeps y = 0 even when x is infinite.
fn f_scaled(z: vec2f, factor: f32) -> vec2f {
    return select(z * factor, vec2f(0.0), z == vec2f(0.0));
}

fn f_add(z: vec2f, w: vec2f) -> vec2f { return z + w; }
fn f_subtract(z: vec2f, w: vec2f) -> vec2f { return z - w; }
fn f_negate(z: vec2f) -> vec2f { return -z; }

fn f_multiply(z: vec2f, w: vec2f) -> vec2f {
    return select(z.x * w + z.y * f_times_i(w), f_real(z.x * w.x), z.y == 0.0 && w.y == 0.0);
}

fn f_divide(z: vec2f, w: vec2f) -> vec2f {
    let size = max(abs(w.x), abs(w.y));
    let unit = w / size;
    let by_real = vec2f(z.x / w.x, select(z.y / w.x, 0.0, z.y == 0.0));
    return select(f_multiply(z / size, f_conj(unit)) / dot(unit, unit), by_real, w.y == 0.0);
}

fn f_power(z: vec2f, w: vec2f) -> vec2f {
    if w.y == 0.0 && w.x == floor(w.x) && abs(w.x) <= 64.0 {
        var product = F_ONE;
        for (var n = 0; n < i32(abs(w.x)); n++) {
            product = f_multiply(product, z);
        }
        return select(product, f_divide(F_ONE, product), w.x < 0.0);
    }
    return select(f_exp(f_multiply(w, f_ln(z))), vec2f(0.0), all(z == vec2f(0.0)));
}

fn f_less(z: vec2f, w: vec2f) -> vec2f { return f_real(f32(z.x < w.x)); }
fn f_lessorequal(z: vec2f, w: vec2f) -> vec2f { return f_real(f32(z.x <= w.x)); }
fn f_greater(z: vec2f, w: vec2f) -> vec2f { return f_less(w, z); }
fn f_greaterorequal(z: vec2f, w: vec2f) -> vec2f { return f_lessorequal(w, z); }

fn f_exp(z: vec2f) -> vec2f { return f_scaled(f_turn(z.y), exp(z.x)); }
fn f_ln(z: vec2f) -> vec2f { return vec2f(log(f_abs(z).x), f_arg(z).x); }
fn f_log10(z: vec2f) -> vec2f { return f_ln(z) / log(10.0); }

fn f_sqrt(z: vec2f) -> vec2f {
    let larger = sqrt(0.5 * (f_abs(z).x + abs(z.x)));
    let parts = vec2f(larger, select(0.5 * abs(z.y) / larger, 0.0, z.y == 0.0));
    return select(parts, parts.yx, z.x < 0.0) * vec2f(1.0, select(1.0, -1.0, z.y < 0.0));
}

fn f_sinh(z: vec2f) -> vec2f { return f_turn(z.y) * vec2f(sinh(z.x), select(cosh(z.x), 0.0, z.y == 0.0)); }
fn f_cosh(z: vec2f) -> vec2f { return f_turn(z.y) * vec2f(cosh(z.x), select(sinh(z.x), 0.0, z.y == 0.0)); }
fn f_sech(z: vec2f) -> vec2f { return f_divide(F_ONE, f_cosh(vec2f(clamp(z.x, -80.0, 80.0), z.y))); }

fn f_tanh(z: vec2f) -> vec2f {
    let near = vec2f(clamp(z.x, -20.0, 20.0), z.y);
    return f_divide(f_sinh(near), f_cosh(near));
}

fn f_sin(z: vec2f) -> vec2f { return -f_times_i(f_sinh(f_times_i(z))); }
fn f_cos(z: vec2f) -> vec2f { return f_cosh(f_times_i(z)); }
fn f_tan(z: vec2f) -> vec2f { return -f_times_i(f_tanh(f_times_i(z))); }

// Taken on the right half-plane, where the sum does not cancel.
fn f_asinh(z: vec2f) -> vec2f {
    let side = select(1.0, -1.0, z.x < 0.0);
    return side * f_ln(side * z + f_sqrt(f_multiply(z, z) + F_ONE));
}

fn f_acosh(z: vec2f) -> vec2f { return f_ln(z + f_multiply(f_sqrt(z + F_ONE), f_sqrt(z - F_ONE))); }
fn f_atanh(z: vec2f) -> vec2f { return 0.5 * (f_ln(F_ONE + z) - f_ln(F_ONE - z)); }
fn f_asin(z: vec2f) -> vec2f { return -f_times_i(f_asinh(f_times_i(z))); }
fn f_acos(z: vec2f) -> vec2f { return f_real(0.25 * TAU) - f_asin(z); }
fn f_atan(z: vec2f) -> vec2f { return -f_times_i(f_atanh(f_times_i(z))); }

fn f_abs(z: vec2f) -> vec2f { return f_real(select(length(z), abs(z.x), z.y == 0.0)); }

// The built-in atan2 is not defined on the axes.
fn f_arg(z: vec2f) -> vec2f {
    let off_real_axis = select(atan2(z.y, z.x), 0.25 * TAU * sign(z.y), z.x == 0.0);
    return f_real(select(off_real_axis, select(0.0, 0.5 * TAU, z.x < 0.0), z.y == 0.0));
}

fn f_re(z: vec2f) -> vec2f { return f_real(z.x); }
fn f_im(z: vec2f) -> vec2f { return f_real(z.y); }
fn f_conj(z: vec2f) -> vec2f { return vec2f(z.x, -z.y); }
fn f_sign(z: vec2f) -> vec2f { return f_real(sign(z.x)); }
fn f_floor(z: vec2f) -> vec2f { return f_real(floor(z.x)); }
fn f_ceil(z: vec2f) -> vec2f { return f_real(ceil(z.x)); }
fn f_round(z: vec2f) -> vec2f { return f_real(sign(z.x) * floor(abs(z.x) + 0.5)); }
fn f_step(z: vec2f) -> vec2f { return f_real(step(0.0, z.x)); }
fn f_atan2(z: vec2f, w: vec2f) -> vec2f { return f_arg(vec2f(w.x, z.x)); }
fn f_hypot(z: vec2f, w: vec2f) -> vec2f { return f_real(length(vec4f(z, w))); }
fn f_min(z: vec2f, w: vec2f) -> vec2f { return f_real(min(z.x, w.x)); }
fn f_max(z: vec2f, w: vec2f) -> vec2f { return f_real(max(z.x, w.x)); }
fn f_mod(z: vec2f, w: vec2f) -> vec2f { return f_real(z.x - abs(w.x) * floor(z.x / abs(w.x))); }
fn f_clamp(z: vec2f, low: vec2f, high: vec2f) -> vec2f { return f_min(f_max(z, low), high); }
fn f_if(condition: vec2f, z: vec2f, w: vec2f) -> vec2f { return select(w, z, condition.x != 0.0); }

// ln Γ(a) for a > 0, by Stirling's series at a + 6.
fn f_ln_gamma(a: f32) -> f32 {
    let b = a + 6.0;
    let stirling = (b - 0.5) * log(b) - b + 0.5 * log(TAU) + (1.0 - 1.0 / (30.0 * b * b)) / (12.0 * b);
    return stirling - log(a * (a + 1.0) * (a + 2.0) * (a + 3.0) * (a + 4.0) * (a + 5.0));
}

// As src/formula/bessel.rs. The sum is kept apart from its scale, since the first term may underflow.
fn f_besseli(n: vec2f, z: vec2f) -> vec2f {
    let is_whole = n.x == floor(n.x);
    let order = select(n.x, abs(n.x), is_whole);
    if n.y != 0.0 || abs(z.y) > 1e-6 * abs(z.x) || order <= -1.0 || order > 1000.0 {
        let not_a_number = 0x7fc00000u | bitcast<u32>(z.x);
        return f_real(bitcast<f32>(not_a_number));
    }
    var ln_scale = select(order * log(0.5 * abs(z.x)) - f_ln_gamma(order + 1.0), 0.0, order == 0.0);
    var term = 1.0;
    var sum = 1.0;
    // Past a scale of e^89 the result overflows, whatever is still to come.
    for (var k = 1.0; term > 1e-8 * sum && ln_scale < 89.0; k += 1.0) {
        term *= 0.25 * z.x * z.x / (k * (k + order));
        sum += term;
        if sum > 1e12 {
            ln_scale += log(sum);
            term /= sum;
            sum = 1.0;
        }
    }
    let turned = select(f_turn(0.5 * TAU * order), f_real(1.0 - 2.0 * (order % 2.0)), is_whole);
    return f_scaled(select(F_ONE, turned, z.x < 0.0), exp(ln_scale + log(sum)));
}
