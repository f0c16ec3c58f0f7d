// E and B as vectors that stand on a ray.

#import maxwell/tiled/derived

@group(2) @binding(6) var<uniform> ray: Ray;

// The point that lies a share `out` of the way along the vector, which stands a share `along` of the way down the ray.
fn tip(along: f32, out: f32, is_magnetic: bool) -> vec3f {
    let foot = ray.start.xyz + along * ray.span.xyz;
    let place = clamp((foot - ray.corner.xyz) / ray.cell.xyz, vec3f(0.0), vec3f(mesh.cells.xyz) - 1e-3);
    var vector = vec3f(0.0);
    for (var corner = 0; corner < 8; corner++) {
        let side = (vec3i(corner) >> vec3u(0u, 1u, 2u)) & vec3i(1);
        let weights = select(1.0 - fract(place), fract(place), side != vec3i(0));
        let node = vec3i(place) + side;
        if is_magnetic {
            vector += weights.x * weights.y * weights.z * induction_at_node(node);
        } else {
            vector += weights.x * weights.y * weights.z * electric_at_node(node);
        }
    }
    return foot + out * ray.start.w * vector;
}
