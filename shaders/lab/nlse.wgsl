// The study's method on a line, in f32 or f64: for each stage of RK4, a kernel for each of 2SHOC's two passes.
// An invocation takes an inner node, and the one next to an edge sets that edge too.

#import lab/grid

alias Complex = vec2<Real>;

// In a buffer, since they too must be of the chosen precision.
struct Equation {
    // Each edge's ψ over its neighbour's, which the MSD boundary keeps.
    low_ratio: Complex,
    high_ratio: Complex,
    // a / h².
    stiffness: Real,
    s: Real,
    time_step: Real,
}

// The number of nodes, and the stage from 0 to 3.
@group(0) @binding(0) var<uniform> staging: vec2u;
@group(1) @binding(0) var<storage, read> equation: Equation;
@group(1) @binding(1) var<storage, read_write> psi: array<Complex>;
// Where the next slope is taken; ψ itself between steps.
@group(1) @binding(2) var<storage, read_write> trial: array<Complex>;
@group(1) @binding(3) var<storage, read_write> slopes: array<Complex>;
// The first pass: a times the second-order Laplacian.
@group(1) @binding(4) var<storage, read_write> laplacian: array<Complex>;

fn times(a: Complex, b: Complex) -> Complex {
    return Complex(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

fn rate(z: Complex) -> Real {
    return equation.s * (z.x * z.x + z.y * z.y);
}

fn edge_bend(ratio: Complex, bend: Complex, inner: Complex, edge: Complex) -> Complex {
    return times(ratio, bend) + (rate(inner) - rate(edge)) * edge;
}

@compute @workgroup_size(GROUP)
fn first_pass(place: Place, @builtin(num_workgroups) groups: vec3u) {
    let n = invocation(place, groups) + 1u;
    if n + 1u >= staging.x {
        return;
    }
    let own = trial[n];
    let bend = equation.stiffness * ((trial[n - 1u] - own) + (trial[n + 1u] - own));
    laplacian[n] = bend;
    if n == 1u {
        laplacian[0] = edge_bend(equation.low_ratio, bend, own, trial[0]);
    }
    if n + 2u == staging.x {
        laplacian[n + 1u] = edge_bend(equation.high_ratio, bend, own, trial[n + 1u]);
    }
}

// It reads `trial` only at its own node, so it may write there.
@compute @workgroup_size(GROUP)
fn second_pass(place: Place, @builtin(num_workgroups) groups: vec3u) {
    let n = invocation(place, groups) + 1u;
    if n + 1u >= staging.x {
        return;
    }
    let own = trial[n];
    let bend = laplacian[n];
    let drive = bend - ((laplacian[n - 1u] - bend) + (laplacian[n + 1u] - bend)) * Real(1.0 / 12.0) + rate(own) * own;
    let change = equation.time_step * Complex(-drive.y, drive.x);
    var next = psi[n];
    switch staging.y {
        case 0u: {
            slopes[n] = change;
            next += Real(0.5) * change;
        }
        case 1u: {
            slopes[n] += change + change;
            next += Real(0.5) * change;
        }
        case 2u: {
            slopes[n] += change + change;
            next += change;
        }
        default: {
            next += (slopes[n] + change) * Real(1.0 / 6.0);
            psi[n] = next;
        }
    }
    trial[n] = next;
    if n == 1u {
        trial[0] = times(equation.low_ratio, next);
    }
    if n + 2u == staging.x {
        trial[n + 1u] = times(equation.high_ratio, next);
    }
}
