// The classical particle's position, which the host works out.

@group(2) @binding(0) var<uniform> particle: vec4f;

fn field_value(node: vec3i) -> vec4f {
    return particle;
}
