// 1 once a field has been too strong for a nonlinear medium, which maxwell/tiled/constitutive.wgsl notes.

@group(2) @binding(0) var<storage, read> overdriven: f32;

fn field_value(node: vec3i) -> vec4f {
    return vec4f(overdriven, 0.0, 0.0, 0.0);
}
