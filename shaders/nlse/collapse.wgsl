// Projects one component on a measurement's last outcome. One flag chooses the observable.
// Position and momentum are known only to a resolution, so their projections are Gaussian.

#import nlse/state
#import nlse/tally

@group(0) @binding(0) var<uniform> collapsing: Collapsing;
@group(1) @binding(0) var<storage, read_write> next_psi: array<vec2f>;
@group(2) @binding(3) var<storage, read> tally: Tally;

#if POSITION
fn projected(index: u32, node: vec3i) -> vec2f {
    let period = vec3f(equation.lattice.counts.xyz) * equation.spacing.xyz;
    var offset = position_of(node) - tally.outcome.xyz;
    offset -= vec3f(equation.lattice.periodic.xyz) * period * round(offset / period);
    return psi[index] * exp(-0.25 * dot(offset, offset) / (collapsing.resolution * collapsing.resolution));
}
#endif

#if MOMENTUM
// A Gaussian window on the wave numbers is a convolution. Its mirror image is taken off, so that a wall stays a wall.
fn projected(index: u32, node: vec3i) -> vec2f {
    let axis = collapsing.axis;
    let count = equation.lattice.counts[axis];
    let place = node[axis];
    let sharpness = collapsing.resolution * equation.spacing[axis];
    let turns = tally.outcome[axis] * equation.spacing[axis] / TAU;
    let reach = i32(4.0 / sharpness);
    let is_periodic = equation.lattice.periodic[axis] != 0;
    let first = select(max(place - reach, 0), place - reach, is_periodic);
    let last = select(min(place + reach, count - 1), place + reach, is_periodic);
    var sum = vec2f();
    for (var other = first; other <= last; other++) {
        let away = f32(place - other);
        let angle = TAU * (turns * away - round(turns * away));
        var weight = sharpness * exp(-sharpness * sharpness * away * away);
        if !is_periodic {
            let depths = vec2f(f32(place) * f32(other), f32(count - 1 - place) * f32(count - 1 - other));
            let kept = 1.0 - exp(-4.0 * sharpness * sharpness * depths);
            weight *= kept.x * kept.y;
        }
        sum += complex_product(weight * vec2f(cos(angle), sin(angle)), psi_near(node + (other - place) * unit_step(axis)));
    }
    return sum;
}
#endif

#if ENERGY
#import nlse/levels

@group(2) @binding(4) var<storage, read> states: array<vec2f>;

// On all the states of the level that was found; or, if it was a higher one, on all that the levels leave.
fn projected(index: u32, node: vec3i) -> vec2f {
#if SPINOR
    let components = 2u;
#else
    let components = 1u;
#endif
    let found = u32(tally.outcome.x - 0.5);
    let is_higher = found >= choice.y;
    var sum = vec2f();
    for (var level = 0u; level < choice.y; level++) {
        if is_higher || levels[level].y == levels[found].y {
            sum += complex_product(overlaps[level], states[(level * components + collapsing.component) * u32(node_count()) + index]);
        }
    }
    return select(sum, psi[index] - sum, is_higher);
}
#endif

#if SPIN
// 1 ± n·σ
fn projected(index: u32, node: vec3i) -> vec2f {
    let along = tally.outcome.x * collapsing.direction.xyz;
    let pole = 1.0 - 2.0 * f32(collapsing.component);
    return (1.0 + pole * along.z) * psi[index] + complex_product(vec2f(along.x, -pole * along.y), other_psi[index]);
}
#endif

@compute @workgroup_size(NODE_GROUP)
fn collapse(invocation: NodeInvocation, @builtin(num_workgroups) groups: vec3u) {
    let index = own_index(invocation, groups);
    if is_node(index) {
        next_psi[index] = projected(index, node_of(index, equation.lattice.counts.xyz));
    }
}
