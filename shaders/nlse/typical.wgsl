// x and y are the sums of |ψ|² and |ψ|⁴ over the nodes.
@group(2) @binding(3) var<storage, read> norm_sums: vec4f;

// The density round the average atom, which empty space does not lower.
fn typical_density() -> f32 {
    return norm_sums.y / max(norm_sums.x, 1e-30);
}
