// How fast an absorbing potential takes ψ toward the background's modulus, or toward zero if there is none.
// It serves four nodes at once, which lie so far `outside` the interior.
fn absorption(medium: Equation, outside: vec4f, density: vec4f) -> vec4f {
    let depth = min(outside / medium.layer_thickness, vec4f(1.0));
    let excess = (density - medium.layer_density) / max(density + medium.layer_density, vec4f(1e-30));
    // Stretched cells drain a fluid whose phase is wound up. Only a deep deficit is refilled, so that sound passes.
    let deficit = min(excess, vec4f());
    return medium.layer_strength * depth * depth * depth * select(excess, deficit * deficit * deficit, medium.layer_refills != 0u);
}
