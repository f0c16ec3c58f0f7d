// How matter answers E. Losses are taken by exponential time differencing, so that none rings however strong.

// For each node, the rows that `medium.rs` lists.
@group(1) @binding(7) var<storage, read> media: array<array<vec4f, MEDIUM_ROWS>>;

// (1 − exp(−x))/x.
fn mean_decay(x: vec3f) -> vec3f {
    return select((1.0 - exp(-x)) / max(x, vec3f(1e-9)), 1.0 - x * (0.5 - x / 6.0), x < vec3f(0.02));
}

// The change of a velocity in a step, under a force and a drag.
fn quickening(velocity: vec3f, force: vec3f, drag: vec3f) -> vec3f {
    return mesh.time_step * (force - drag * velocity) * mean_decay(drag * mesh.time_step);
}

// The change of E, given that of D. It steps the oscillators.
fn response(index: u32, e: vec3f, displacement: vec3f) -> vec3f {
    var current = vec3f();
#if DRUDE
    let frequencies = media[index][PLASMA_FREQUENCY].xyz;
    if any(frequencies > vec3f()) {
        var velocity = memory[index][DRUDE_STATE].xyz;
        velocity += quickening(velocity, e, media[index][PLASMA_FREQUENCY + 1].xyz);
        memory[index][DRUDE_STATE] = vec4f(velocity, 0.0);
        current += frequencies * frequencies * velocity;
    }
#endif
#if LORENTZ
    for (var pole = 0; pole < POLES; pole++) {
        let weights = media[index][POLE_WEIGHT + pole].xyz;
        if any(weights > vec3f()) {
            let row = POLE_STATE + 2 * pole;
            let shift = memory[index][row].xyz;
            var velocity = memory[index][row + 1].xyz;
            velocity += quickening(velocity, e - tables[pole].x * shift, tables[pole].yyy);
            memory[index][row] = vec4f(shift + mesh.time_step * velocity, 0.0);
            memory[index][row + 1] = vec4f(velocity, 0.0);
            current += weights * velocity;
        }
    }
#endif
    // A conductor has 1/ε = 0.
    let softness = media[index][INVERSE_EPSILON].xyz;
    let loss = mesh.time_step * media[index][CONDUCTIVITY].xyz * softness;
    return ((displacement - mesh.time_step * current) * softness - loss * e) * mean_decay(loss);
}
