// For each bin of particles/traffic: the kinetic energy that has left and entered, and the newcomers that found no slot.

@group(2) @binding(0) var<uniform> population: Population;
@group(2) @binding(1) var<storage, read> traffic: array<vec2u>;

fn count(account: u32, bin: i32) -> f32 {
    let words = vec2f(traffic[account * TRAFFIC_BINS + u32(bin)]);
    return words.x + 4294967296.0 * words.y;
}

fn field_value(node: vec3i) -> vec4f {
    let energies = vec2f(count(LEFT, node.x), count(ENTERED, node.x)) / 32768.0 * exp2(f32(4 * node.x - 127));
    return vec4f(population.weight * energies, count(TURNED_AWAY, node.x), 0.0);
}
