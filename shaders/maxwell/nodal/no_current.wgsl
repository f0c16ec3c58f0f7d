// The current of a box with no particles.

fn current_at(node: vec3i) -> vec3f {
    return vec3f();
}

fn clear_current(index: i32) {}
