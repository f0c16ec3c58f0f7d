// The relativistic Boris push of u = γv, for du/dt = (q/m)(E + v × B).
// Both fields come already multiplied by q dt / 2m.
fn boris_push(u: vec3f, electric_kick: vec3f, magnetic_kick: vec3f) -> vec3f {
    let before = u + electric_kick;
    let t = magnetic_kick * inverseSqrt(1.0 + dot(before, before));
    let turned = before + cross(before + cross(before, t), t) * (2.0 / (1.0 + dot(t, t)));
    return turned + electric_kick;
}

fn velocity_of(u: vec3f) -> vec3f {
    return u * inverseSqrt(1.0 + dot(u, u));
}

// γ − 1, without the cancellation that would lose a slow particle's energy.
fn kinetic_energy(u: vec3f) -> f32 {
    let squared = dot(u, u);
    return squared / (sqrt(1.0 + squared) + 1.0);
}
