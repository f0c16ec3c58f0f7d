// The mean spin on the Bloch sphere, as it is seen from the side. The program picks an expression as field_value.

// The sums of the Pauli matrices' densities, and of the density.
@group(2) @binding(2) var<storage, read> spin_sums: vec4f;

fn mean_spin() -> vec3f {
    return spin_sums.xyz / max(spin_sums.w, 1e-30);
}

fn seen(spin: vec3f, opacity: f32) -> vec4f {
    return vec4f(dot(spin, RIGHT), dot(spin, UP), 0.0, opacity);
}

#if TRAIL
@group(2) @binding(0) var<storage, read> ring: array<f32>;
@group(2) @binding(1) var<uniform> latest: Entry;

// From the oldest row to the present. Rows not yet taken are zero, and hidden.
fn trail_at(age: u32) -> vec4f {
    let first = (latest.row + 1u + age) % latest.rows * 3u;
    let spin = select(vec3f(ring[first], ring[first + 1u], ring[first + 2u]), mean_spin(), age == latest.rows);
    return seen(spin, select(0.15 + 0.85 * f32(age) / f32(latest.rows), -1.0, all(spin == vec3f())));
}
#endif
