// A node's colour, from the Fourier transform of its ring. color.rs lays out the weights.

#import fdtd/color/ring

@group(2) @binding(2) var<storage, read> samples: array<f32>;
@group(2) @binding(3) var<storage, read> weights: array<vec4f>;

// Its brightness, and then its linear red, green and blue.
fn color_at(index: i32) -> vec4f {
    var color = vec4f(0.0);
    for (var sweep = 0; sweep < latest.passes * ELECTRIC_PLANES; sweep++) {
        let first = sweep / ELECTRIC_PLANES * BIN_QUADS * (4 + 2 * latest.samples);
        var sums = array<vec4f, 2 * BIN_QUADS>();
        for (var age = 0; age < latest.samples; age++) {
            let slot = latest.newest - age + select(0, latest.samples, age > latest.newest);
            let e = samples[(slot * ELECTRIC_PLANES + sweep % ELECTRIC_PLANES) * latest.counts.w + index];
            for (var quad = 0; quad < 2 * BIN_QUADS; quad++) {
                sums[quad] += e * weights[first + BIN_QUADS * (4 + 2 * age) + quad];
            }
        }
        for (var quad = 0; quad < BIN_QUADS; quad++) {
            let at = first + 4 * quad;
            let power = sums[quad] * sums[quad] + sums[BIN_QUADS + quad] * sums[BIN_QUADS + quad];
            color += mat4x4f(weights[at], weights[at + 1], weights[at + 2], weights[at + 3]) * power;
        }
    }
    return vec4f(max(max(color.r, color.g), max(color.b, 0.0)), color.rgb);
}
