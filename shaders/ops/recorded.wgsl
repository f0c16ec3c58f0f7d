// A recorder's ring as a 2D field, with the newest row last.

@group(2) @binding(0) var<storage, read> ring: array<f32>;
@group(2) @binding(1) var<uniform> latest: Entry;

fn field_value(node: vec3i) -> vec4f {
    let row = (latest.row + 1u + u32(node.y)) % latest.rows;
    var value = vec4f(0.0);
    for (var part = 0u; part < latest.parts; part++) {
        let number = ring[(row * latest.columns + u32(node.x)) * latest.parts + part];
        value = select(value, vec4f(number), vec4u(0u, 1u, 2u, 3u) == vec4u(part));
    }
    return value;
}
