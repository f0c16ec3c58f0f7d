// An instrument's histograms and dots. The program picks one as field_value.

#import common/random
#import nlse/tally

@group(2) @binding(0) var<storage, read> tally: Tally;
@group(2) @binding(1) var<uniform> geometry: Geometry;

// Each over what they all come to.
fn found_in(bin: i32) -> vec4f {
    return vec4f(f32(tally.found[bin]), f32(tally.count), 0.0, 0.0);
}

fn expected_in(bin: i32) -> vec4f {
    return vec4f(tally.expected[bin], tally.due, 0.0, 0.0);
}

fn moments_in(bin: i32) -> vec4f {
    return f32(tally.found[bin]) * vec4f(1.0, f32(bin) + 0.5, 0.0, 0.0);
}

fn latest() -> vec4f {
    return vec4f(tally.outcome.xyz, f32(tally.count));
}

fn shown(number: i32, point: vec3f) -> vec4f {
    return select(vec4f(0.0, 0.0, 0.0, -1.0), vec4f(point, 1.0), u32(number) < tally.count);
}

fn dot_in_place(number: i32) -> vec4f {
    return shown(number, tally.dots[number].xyz + geometry.scatter.xyz * uniform_random(0u, u32(number), 0u));
}

fn dot_under_curve(number: i32) -> vec4f {
    return shown(number, vec3f(tally.dots[number].xw, 0.0));
}
