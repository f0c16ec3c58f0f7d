// A regular grid of places over a flat panel, or on a solid's slices.

#import render/drawing

// Its w is 0 if there is nothing to draw there.
fn grid_place(instance: u32) -> vec4f {
    let counts = drawing.arrow_counts.xyz;
#if SOLID
    let side = max(counts.x, max(counts.y, counts.z));
    let axis = instance / (side * side);
    let across = vec2u(instance % side, instance / side % side);
    let is_axis = vec3u(axis) == vec3u(0u, 1u, 2u);
    let index = select(vec3u(across.x, select(across.y, across.x, axis == 0u), across.y), vec3u(0u), is_axis);
    let is_shown = all(index < counts) && abs(drawing.slices[axis]) <= drawing.half[axis];
    return vec4f(select(drawing.arrow_grid.xyz + vec3f(index) * drawing.arrow_grid.w, drawing.slices.xyz, is_axis), f32(is_shown));
#else
    let place = drawing.arrow_grid.xy + vec2f(vec2u(instance % counts.x, instance / counts.x)) * drawing.arrow_grid.w;
    let node = in_nodes(vec3f(place, 0.0)).xy;
    return vec4f(place, 0.0, f32(all(node >= vec2f(0.0)) && all(node <= vec2f(drawing.lattice.counts.xy))));
#endif
}
