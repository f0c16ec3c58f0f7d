// The plain method: an invocation a cell, one pass for H and one for E. The walls' tangential E is never written.

#import lab/grid

@group(0) @binding(0) var<uniform> cells: vec2u;
@group(1) @binding(0) var<storage, read_write> ex: array<f32>;
@group(1) @binding(1) var<storage, read_write> ey: array<f32>;
@group(1) @binding(2) var<storage, read_write> hz: array<f32>;

@compute @workgroup_size(GROUP)
fn magnetic(place: Place, @builtin(num_workgroups) groups: vec3u) {
    let n = invocation(place, groups);
    let y = n / cells.x;
    if y < cells.y {
        // A row of Ey is one longer than a row of cells.
        hz[n] += COURANT * ((ex[n + cells.x] - ex[n]) - (ey[n + y + 1u] - ey[n + y]));
    }
}

@compute @workgroup_size(GROUP)
fn electric(place: Place, @builtin(num_workgroups) groups: vec3u) {
    let n = invocation(place, groups);
    let y = n / cells.x;
    if y >= cells.y {
        return;
    }
    let own = hz[n];
    if y > 0u {
        ex[n] += COURANT * (own - hz[n - cells.x]);
    }
    if n > y * cells.x {
        ey[n + y] -= COURANT * (own - hz[n - 1u]);
    }
}
