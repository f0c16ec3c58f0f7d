// A static scene's electric and magnetic energy.

@group(2) @binding(0) var<uniform> energies: vec4f;

fn field_value(node: vec3i) -> vec4f {
    return energies;
}
