// Each node's share of ∫|(τH)²ψ|² and ∫|(τH)³ψ|², which give the fourth and sixth moments of the state's rates; then τ.

#import nlse/nodes

@group(2) @binding(1) var<storage, read> second_power: array<vec2f>;
@group(2) @binding(2) var<storage, read> third_power: array<vec2f>;
@group(2) @binding(3) var<storage, read> interval: f32;

fn field_value(node: vec3i) -> vec4f {
    let second = second_power[node_index(node)];
    let third = third_power[node_index(node)];
    return vec4f(node_share(node) * vec2f(dot(second, second), dot(third, third)), interval, 0.0);
}
