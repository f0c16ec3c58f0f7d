// Finds vortex cores on the cell faces that start at a node: one face in a plane, three in space.

#import nlse/state
#import nlse/typical

// Fluid thinner than this share of the typical density is outskirts, where the phase winds at random.
const THINNEST = 0.1;
// Moves zeros off nodes and cell sides, and unwinds the rounding noise along a dark stripe.
const NUDGE = vec2f(1.0e-3, 0.618e-3);

struct Core {
    // 1 if the phase rises anticlockwise round the face, −1 if it falls, and 0 if there is no core.
    winding: f32,
    position: vec3f,
    // The length of line that the core stands for; in a plane, 1.
    length: f32,
}

// How the straight path from a to b crosses the positive real axis: 1 upward, −1 downward, or 0.
fn crossing(a: vec2f, b: vec2f) -> i32 {
    let upward = i32(b.y > 0.0) - i32(a.y > 0.0);
    return select(0, upward, (a.x * b.y > a.y * b.x) == (upward > 0));
}

// Whether a ring of this radius in cells lies in the fluid. One look may fall in another core.
fn is_ringed(node: vec3i, tangent: vec3f, radius: vec3f, typical: f32) -> bool {
    let across = normalize(cross(tangent, select(vec3f(0.0, 1.0, 0.0), vec3f(1.0, 0.0, 0.0), abs(tangent.y) > 0.7)));
    var thin = 0;
    for (var n = 0; n < 8; n++) {
        let angle = f32(n) * (TAU / 8.0);
        let direction = cos(angle) * across + sin(angle) * cross(tangent, across);
        let value = psi_near(node + vec3i(floor(max(radius, vec3f(2.0)) * direction + 0.99)));
        thin += i32(dot(value, value) <= THINNEST * typical);
    }
    return thin <= 1;
}

// A core is itself empty, so look round it, two healing lengths out. Where that is far, as with little or no
// interaction, the cloud may be smaller than the ring, so smaller rings are tried too.
fn is_in_fluid(node: vec3i, tangent: vec3f, typical: f32) -> bool {
    let sides = vec3f(equation.lattice.counts.xyz) * equation.spacing.xyz * sign(equation.stiffness.xyz);
    let longest = max(sides.x, max(sides.y, sides.z));
    let healed = 2.0 * sqrt(equation.a / max(abs(equation.s) * typical, 1e-30));
    var radius = min(healed, 0.25 * longest);
    var is_found = is_ringed(node, tangent, radius / equation.spacing.xyz, typical);
    while !is_found && radius > longest / 32.0 && healed > 0.125 * longest {
        radius *= 0.5;
        is_found = is_ringed(node, tangent, radius / equation.spacing.xyz, typical);
    }
    return is_found;
}

// The core on the face whose sides are the steps u and v.
fn find_core(node: vec3i, u: vec3i, v: vec3i) -> Core {
    let typical = typical_density();
    let nudge = NUDGE * sqrt(typical);
    let a = psi_near(node) + nudge;
    let b = psi_near(node + u) + nudge;
    let c = psi_near(node + u + v) + nudge;
    let d = psi_near(node + v) + nudge;
    // Each side is taken in the same direction by both of its cells, so they cannot disagree.
    let winding = crossing(a, b) + crossing(b, c) - crossing(d, c) - crossing(a, d);
    if winding == 0 {
        return Core();
    }
    // Newton's method finds the zero of the bilinear interpolant.
    var place = vec2f(0.5);
    var along_u = vec2f();
    var along_v = vec2f();
    for (var n = 0; n < 3; n++) {
        along_u = mix(b - a, c - d, place.y);
        along_v = mix(d - a, c - b, place.x);
        let value = mix(a, d, place.y) + place.x * along_u;
        let area = wedge(along_u, along_v);
        let shift = vec2f(wedge(value, along_v), wedge(along_u, value)) / area;
        place = saturate(place - select(vec2f(), shift, abs(area) > 1e-30));
    }
    let position = position_of(node) + (place.x * vec3f(u) + place.y * vec3f(v)) * equation.spacing.xyz;
    let w = 1 - u - v;
    var tangent = vec3f(w);
    if FIELD_AXES == 3 {
        let nearest = node + u * i32(place.x > 0.5) + v * i32(place.y > 0.5);
        let along_w = 0.5 * (psi_near(nearest + w) - psi_near(nearest - w));
        let parts = mat3x3f(vec3f(u), vec3f(v), vec3f(w)) * transpose(mat3x2f(along_u, along_v, along_w));
        let line = cross(parts[0] / equation.spacing.xyz, parts[1] / equation.spacing.xyz) / typical;
        tangent = select(tangent, normalize(line), dot(line, line) > 1e-30);
    }
    if !is_in_fluid(node, tangent, typical) {
        return Core();
    }
    // A line meets such faces every h/|t·w|. Weighted by (t·w)², the three kinds of face add up to its length.
    return Core(f32(winding), position, abs(dot(tangent, vec3f(w) * equation.spacing.xyz)));
}

fn core_value(core: Core, counted: f32) -> vec4f {
#if TALLY
    // The number of cores, their charge, the length of line, and that length times the squared distance from the origin.
    return vec4f(counted * abs(core.winding), counted * core.winding, core.length * vec2f(1.0, dot(core.position, core.position)));
#endif
#if MOMENTS
    return core.length * vec4f(core.position, 1.0);
#endif
#if MARKERS
    return vec4f(core.position, MARKED_WINDING * core.winding - 0.5);
#endif
}

// Cores are counted in the plane through the middle of z.
fn field_value(node: vec3i) -> vec4f {
    var sum = vec4f();
    for (var face = 0; face < select(1, 3, FIELD_AXES == 3); face++) {
        let core = find_core(node, unit_step(face), unit_step(select(face + 1, 0, face == 2)));
        sum += core_value(core, f32(face == 0 && node.z == i32(equation.middle.z)));
    }
    return sum;
}
