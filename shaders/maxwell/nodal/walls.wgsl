// What the box's walls do to E, and the light that enters through them. The importer supplies `mesh` and `grid`.

#import maxwell/nodal/curl

#if OPEN
// The static field outside, as a steady incoming wave: on the low and high wall across x, then across y and z.
@group(1) @binding(3) var<storage, read> exterior: array<vec4f>;
#endif

// A node on a wall has only half a cell. B on the wall itself is added in `through_walls`.
fn difference(here: vec3f, behind: vec3f, low: bool, high: bool) -> vec3f {
    return select(select(here - behind, 2.0 * here, low), -2.0 * behind, high);
}

// Of a vector at a node and at the one behind it along each axis.
fn backward_differences(node: vec3i, here: vec3f, behind: mat3x3f) -> mat3x3f {
    let low = on_low_wall(node);
    let high = on_high_wall(node);
    return mat3x3f(
        difference(here, behind[0], low.x, high.x),
        difference(here, behind[1], low.y, high.y),
        difference(here, behind[2], low.z, high.z),
    );
}

// `place` is y and z, in cells.
fn beam_at(laser: i32, wave: vec2f, place: vec2f) -> f32 {
    let beam = mesh.beams[laser];
    let sides = vec2f(mesh.cells.yz) * mesh.spacing.yz;
    var across = place * mesh.spacing.yz - 0.5 * sides - vec2f(beam.w, mesh.beam_depths[laser]);
    across -= select(vec2f(0.0), sides * round(across / sides), PERIODIC.yz);
    let squared = dot(across * across, vec2f(ALONG.yz));
    let phase = beam.y * squared;
    return exp(-beam.x * squared) * (wave.x * cos(phase) - wave.y * sin(phase));
}

// The electric field of the light that enters at this node.
fn incoming(node: vec3i) -> vec3f {
    var e = vec3f(0.0);
    for (var laser = 0; laser < LASERS; laser++) {
        if node.x == i32(mesh.beams[laser].z) {
            let wave = mesh.waves[laser];
            let place = vec2f(node.yz);
            e += vec3f(0.0, beam_at(laser, wave.xy, place + vec2f(0.5, 0.0)), beam_at(laser, wave.zw, place + vec2f(0.0, 0.5)));
        }
    }
    return e;
}

fn on_open_wall(node: vec3i) -> vec3<bool> {
    return (on_low_wall(node) & OPEN_LOW) | (on_high_wall(node) & OPEN_HIGH);
}

// An open wall obeys the Silver-Müller condition: B on it is that of a wave leaving head on, plus what comes in.
// This is the rate at which that drains each component of E, times half a step.
fn damping_at(node: vec3i) -> vec3f {
    return TANGENTS * (vec3f(on_open_wall(node)) * mesh.courant.xyz);
}

// What open walls would add to E in a step if it did not change.
fn through_walls(node: vec3i) -> vec3f {
    var entering = vec3f(0.0);
#if OPEN
    let open = on_open_wall(node);
    let counts = node_counts();
    let faces = counts.yxx * counts.zzy;
    let places = vec3i(on_high_wall(node)) * faces + node.zzy * counts.yxx + node.yxx;
    if open.x {
        entering += mesh.courant.x * (exterior[places.x].xyz + incoming(node));
    }
    if open.y {
        entering += mesh.courant.y * exterior[2 * faces.x + places.y].xyz;
    }
    if open.z {
        entering += mesh.courant.z * exterior[2 * (faces.x + faces.y) + places.z].xyz;
    }
#endif
    return 4.0 * entering - 2.0 * damping_at(node) * grid[index_of(node)].e.xyz;
}

// Particles fill only the half of a wall node's cell that is inside.
fn crowding_at(node: vec3i) -> vec3f {
    return exp2(TANGENTS * vec3f(on_open_wall(node)));
}

// E stays zero along a conductor, and past the last node.
fn is_held(node: vec3i) -> vec3<bool> {
    return TANGENTS * vec3f(on_wall(node) & !on_open_wall(node)) + vec3f(on_high_wall(node)) > vec3f(0.0);
}

fn is_b_outside(node: vec3i) -> vec3<bool> {
    return TANGENTS * vec3f(on_high_wall(node)) > vec3f(0.0);
}
