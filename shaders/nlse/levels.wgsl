// The levels, and the running state's shares of them. The program picks an expression as field_value.

// Each one's energy, the lowest level that it is degenerate with, and its peak density.
@group(2) @binding(8) var<storage, read> levels: array<vec4f>;
// ⟨n|ψ⟩ for each, and then ⟨ψ|ψ⟩.
@group(2) @binding(9) var<storage, read> overlaps: array<vec2f>;
// The level that is asked for, the count of all, and that of bound ones.
@group(2) @binding(10) var<uniform> choice: vec4u;

// What the levels leave over is rounding if it is under this.
const LEAST_REST = 1e-5;

// One past the last level stands for all the higher ones.
fn share_of(level: u32) -> f32 {
    let norm = overlaps[choice.y].x;
    if !(norm > 0.0) {
        return 0.0;
    }
    if level < choice.y {
        return dot(overlaps[level], overlaps[level]) / norm;
    }
    var rest = 1.0;
    for (var known = 0u; known < choice.y; known++) {
        rest -= dot(overlaps[known], overlaps[known]) / norm;
    }
    return select(rest, 0.0, rest < LEAST_REST);
}

// The chosen level's energy and share, and the count of bound levels.
fn facts() -> vec4f {
    return vec4f(levels[choice.x].x, share_of(choice.x), f32(choice.z), 0.0);
}
