// The colours that paint.wgsl has left.

#import fdtd/color/ring

@group(2) @binding(2) var<storage, read> picture: array<vec4f>;

fn field_value(node: vec3i) -> vec4f {
    return picture[ring_index(node)];
}
