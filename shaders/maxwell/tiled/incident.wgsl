// Steps the line of each enclosed plane wave, and leaves in the tables the cubics that interpolate it at each step.
// A point holds E and the H half a point ahead, each in two quadratures. H is scaled by the impedance.

@group(0) @binding(0) var<uniform> stepping: Stepping;
@group(1) @binding(0) var<storage, read> lines: array<Line>;
@group(1) @binding(1) var<storage, read> old: array<vec4f>;
@group(1) @binding(2) var<storage, read_write> fresh: array<vec4f>;
@group(1) @binding(3) var<storage, read_write> tables: array<vec4f>;

var<workgroup> e: array<vec2f, GROUP>;
var<workgroup> h: array<vec2f, GROUP>;

// The coefficients of Lagrange's cubic through the values at −1, 0, 1 and 2.
fn cubic(v: vec4f) -> vec4f {
    return vec4f(v.y, v.z - v.x / 3.0 - v.y / 2.0 - v.w / 6.0, 0.5 * (v.x + v.z) - v.y, (v.w - v.x) / 6.0 + 0.5 * (v.y - v.z));
}

// A loss that is the same for E and H, and so reflects nothing.
fn absorbed(value: vec2f, change: vec2f, place: f32, line: Line) -> vec2f {
    let depth = max((place - f32(line.points)) / ABSORBER_POINTS + 1.0, 0.0);
    let loss = 0.5 * line.courant * depth * depth * depth;
    return select(((1.0 - loss) * value - line.courant * change) / (1.0 + loss), vec2f(0.0), depth >= 1.0);
}

fn record(line: Line, field: u32, point: u32, step: u32, values: mat4x2f) {
    for (var quadrature = 0u; quadrature < 2u; quadrature++) {
        let at = line.first_quad + ((2u * field + quadrature) * line.points + point) * LINE_STEPS + step;
        tables[at] = cubic(transpose(values)[quadrature]);
    }
}

@compute @workgroup_size(GROUP)
fn step_lines(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) own: u32) {
    let line = lines[group.y];
    // Before the line's start this wraps round, and so lies far beyond its end.
    let point = group.x * (GROUP - 2 * HALO) + own - HALO;
    let is_owner = own >= HALO && own < GROUP - HALO && point < line.points;
    let near = min(own + vec4u(0u, 1u, 2u, 3u) - 1u, vec4u(GROUP - 1));
    var state = select(vec4f(0.0), old[line.first_point + min(point, line.points - 1u)], point < line.points);
    for (var step = 0u; step < stepping.steps; step++) {
        e[own] = select(state.xy, stepping.signals[step * stepping.sources + line.signal].xy, point == 0u);
        workgroupBarrier();
        h[own] = absorbed(state.zw, e[near.z] - e[own], f32(point) + 0.5, line);
        if is_owner {
            record(line, 0u, point, step, mat4x2f(e[near.x], e[near.y], e[near.z], e[near.w]));
        }
        workgroupBarrier();
        state = vec4f(absorbed(e[own], h[own] - h[near.x], f32(point), line), h[own]);
        if is_owner {
            record(line, 1u, point, step, mat4x2f(h[near.x], h[near.y], h[near.z], h[near.w]));
        }
    }
    if is_owner {
        fresh[line.first_point + point] = state;
    }
}
