// What lies around the transforms in a convolution of real numbers on a square.

#import lab/grid

@group(0) @binding(0) var<uniform> side: u32;
@group(1) @binding(0) var<storage, read_write> reals: array<f32>;
@group(1) @binding(1) var<storage, read_write> spectrum: array<vec2f>;
// Even, and so kept only up to half of each axis, as [kx][ky].
@group(1) @binding(2) var<storage, read> gains: array<f32>;

@compute @workgroup_size(GROUP)
fn widen(place: Place, @builtin(num_workgroups) groups: vec3u) {
    let n = invocation(place, groups);
    if n < side * side {
        spectrum[n] = vec2f(reals[n], 0.0);
    }
}

@compute @workgroup_size(GROUP)
fn multiply(place: Place, @builtin(num_workgroups) groups: vec3u) {
    let n = invocation(place, groups);
    if n < side * side {
        let k = vec2u(n % side, n / side);
        let kept = min(k, side - k);
        spectrum[n] *= gains[kept.x * (side / 2u + 1u) + kept.y];
    }
}

@compute @workgroup_size(GROUP)
fn narrow(place: Place, @builtin(num_workgroups) groups: vec3u) {
    let n = invocation(place, groups);
    if n < side * side {
        reals[n] = spectrum[n].x;
    }
}
