// Corrects a step's change in E where the components are coupled: in crystals, and in nonlinear media.
// `electric` reads the fields from before the step. crystal.rs describes the tensors.

#import common/dispatch
#import maxwell/tiled/derived

@group(0) @binding(0) var<uniform> coupling: Coupling;
@group(1) @binding(0) var<storage, read> listed: array<vec4i>;
@group(1) @binding(1) var<storage, read_write> changes: array<f32>;
@group(1) @binding(2) var<storage, read_write> new_e: array<f32>;
@group(1) @binding(3) var<storage, read_write> overdriven: f32;

const BLOCK_CELLS = 4u * BLOCK_QUADS;
const MOST_ITERATIONS = 16;

// The invocation's node; w is 0 if it has none.
fn listed_node(number: u32) -> vec4i {
    let block = number / BLOCK_CELLS;
    let node = listed[min(block, coupling.blocks - 1u)].xyz + numbered_node(number % BLOCK_CELLS, vec3i(4));
    return vec4i(node, i32(block < coupling.blocks && all(node >= vec3i(0)) && all(node < mesh.cells.xyz)));
}

fn is_free(axis: i32, node: vec3i) -> bool {
    let is_on_wall = (node + mesh.margin.xyz == mesh.low_wall.xyz) & (vec3i(0, 1, 2) != vec3i(axis));
    return has_electric(axis) && !any(is_on_wall) && gain(axis, node) > 0.0;
}

fn gain(axis: i32, node: vec3i) -> f32 {
    return coefficient(ELECTRIC_GAIN + plane_of(axis), node);
}

fn change_at(axis: i32, node: vec3i) -> i32 {
    let turns = vec3i(node < vec3i(0)) - vec3i(node >= mesh.cells.xyz);
    let folded = node + select(vec3i(0), turns * mesh.cells.xyz, mesh.low_wall.xyz < vec3i(0));
    return float_of(plane_of(axis), folded) - 4 * mesh.first_plane;
}

fn change(axis: i32, node: vec3i) -> f32 {
    return select(0.0, changes[change_at(axis, node)], has_electric(axis));
}

// One of the four edges along `other` that touch an edge's two ends; and the end that it touches.
fn neighbour(axis: i32, other: i32, node: vec3i, which: i32) -> array<vec3i, 2> {
    let end = node + (which & 1) * unit(axis);
    return array(end - (which >> 1u) * unit(other), end);
}

#if DICHROIC
// √(σ dt).
fn root_loss(axis: i32, node: vec3i) -> f32 {
    let open = gain(axis, node);
    return select(0.0, sqrt(max(1.0 - coefficient(KEEP + plane_of(axis), node), 0.0) / open), open > 0.0);
}
#endif

@compute @workgroup_size(256)
fn find_changes(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) own: u32,
) {
    let found = listed_node(flat_group(group, groups) * 256u + own);
    let node = found.xyz;
    for (var axis = 0; axis < 3 * found.w; axis++) {
        if !is_free(axis, node) {
            continue;
        }
        var made = new_e[float_of(plane_of(axis), node)] - electric(axis, node);
#if DICHROIC
        var current = 0.0;
        for (var which = 0; which < 8; which++) {
            let other = (axis + 1 + (which >> 2u)) % 3;
            let edge = neighbour(axis, other, node, which & 3);
            current += coefficient(LOSS_COUPLING + 3 - axis - other, edge[1]) * root_loss(other, edge[0]) * electric(other, edge[0]);
        }
        made -= 0.25 * gain(axis, node) * root_loss(axis, node) * current;
#endif
        changes[change_at(axis, node)] = made;
    }
}

#if NONLINEAR
// The change in E that changes D = ε (E + kerr |E|² E + chi2 E²) by ε `linear`, by Newton's method.
fn nonlinear_change(e: vec3f, linear: vec3f, kerr: f32, chi2: f32) -> vec3f {
    // Past this the step would be unstable. Every medium is then held linear, until the audit has stopped the run.
    let ahead = e + linear;
    if overdriven != 0.0 || any(-2.0 * chi2 * ahead - 3.0 * kerr * dot(ahead, ahead) > vec3f(MOST_SOFTENING)) {
        overdriven = 1.0;
        return linear;
    }
    var made = linear / (1.0 + 3.0 * max(kerr, 0.0) * dot(e, e));
    for (var iteration = 0; iteration < MOST_ITERATIONS; iteration++) {
        let next = e + made;
        let square = dot(next, next);
        let excess = made - linear + kerr * (square * made + dot(made, next + e) * e) + chi2 * made * (next + e);
        // The Jacobian is a diagonal plus 2 kerr E Eᵀ, which the Sherman–Morrison formula inverts.
        let diagonal = max(1.0 + kerr * square + 2.0 * chi2 * next, vec3f(0.1));
        let scaled = next / diagonal;
        let step = excess / diagonal - scaled * 2.0 * kerr * dot(scaled, excess) / max(1.0 + 2.0 * kerr * dot(scaled, next), 0.1);
        made -= step;
        if dot(step, step) <= 1e-10 * dot(made, made) {
            break;
        }
    }
    return made;
}
#endif

@compute @workgroup_size(256)
fn couple_changes(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) own: u32,
) {
    let found = listed_node(flat_group(group, groups) * 256u + own);
    let node = found.xyz;
    for (var axis = 0; axis < 3 * found.w; axis++) {
        if !is_free(axis, node) {
            continue;
        }
        let open = gain(axis, node);
        let is_own = vec3f(vec3i(0, 1, 2) == vec3i(axis));
        // E and its change as vectors at this edge.
        var e = is_own * electric(axis, node);
        var made = is_own * change(axis, node);
        for (var which = 0; which < select(0, 8, ELECTRIC_PLANES > 1); which++) {
            let other = (axis + 1 + (which >> 2u)) % 3;
            let edge = neighbour(axis, other, node, which & 3);
            let theirs = change(other, edge[0]);
#if CRYSTAL
            if theirs != 0.0 {
                made += is_own * (0.25 * coefficient(COUPLING + 3 - axis - other, edge[1]) * sqrt(open / gain(other, edge[0])) * theirs);
            }
#endif
#if NONLINEAR
            let share = 0.25 * vec3f(vec3i(0, 1, 2) == vec3i(other));
            e += share * electric(other, edge[0]);
            made += share * theirs;
#endif
        }
#if NONLINEAR
        made = nonlinear_change(e, made, open * coefficient(KERR + plane_of(axis), node), open * coefficient(CHI2 + plane_of(axis), node));
#endif
        new_e[float_of(plane_of(axis), node)] = dot(is_own, e + made);
    }
}
