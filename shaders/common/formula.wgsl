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

fn f_besseli(n: vec2f, z: vec2f) -> vec2f {
    let order = min(round(abs(n.x)), 1000.0);
    var term = 1.0;
    for (var k = 1.0; k <= order; k += 1.0) {
        term *= 0.5 * z.x / k;
    }
    var sum = term;
    for (var k = 1.0; k < 200.0 && abs(term) > 1e-8 * abs(sum); k += 1.0) {
        term *= 0.25 * z.x * z.x / (k * (k + order));
        sum += term;
    }
    return f_real(sum);
}
