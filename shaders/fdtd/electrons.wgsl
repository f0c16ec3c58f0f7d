// What each test electron adds to the totals, and their trails.

#import particles/read

#if TEST
// Whether it is free, its reflections, and its energy if it is free.
fn census(slot: i32) -> vec4f {
    return vec4f(f32(is_free(slot)), f32(fates[slot] / 2u), max(energetic_point(slot).w, 0.0), 0.0);
}

fn free_position(slot: i32) -> vec4f {
    return f32(is_free(slot)) * vec4f(energetic_point(slot).xyz, 1.0);
}

fn free_velocity(slot: i32) -> vec4f {
    return f32(is_free(slot)) * vec4f(velocity_of(particle_at(u32(slot)).u), 1.0);
}
#else
@group(2) @binding(3) var<uniform> newest: i32;

fn trail_point(node: vec3i) -> vec4f {
    let point = energetic_point(node.y * TRAIL_LENGTH + (newest + 1 + node.x) % TRAIL_LENGTH);
    let before = energetic_point(node.y * TRAIL_LENGTH + (newest + node.x) % TRAIL_LENGTH);
    // A hidden point breaks the line where it would cross the box from one periodic edge to the other.
    let half = 0.5 * vec3f(population.cells.xyz) * population.spacing.xyz;
    let has_jumped = before.w >= 0.0 && any(abs(point.xyz - before.xyz) > half);
    return vec4f(point.xyz, select(point.w, -1.0, has_jumped));
}
#endif
