// The preconditioned conjugate gradient method. Its scalars stay on the GPU, and it stands still once it has converged.

#import common/sum
#import poisson/level

@group(1) @binding(0) var<storage, read> links: array<vec4f>;
@group(1) @binding(1) var<storage, read_write> state: State;
@group(1) @binding(2) var<storage, read_write> partials: array<f32>;
@group(1) @binding(3) var<storage, read_write> solution: array<f32>;
@group(1) @binding(4) var<storage, read_write> residual: array<f32>;
@group(1) @binding(5) var<storage, read> preconditioned: array<f32>;
@group(1) @binding(6) var<storage, read_write> direction: array<f32>;
@group(1) @binding(7) var<storage, read_write> product: array<f32>;

fn leave_partial(sum: f32, group: u32, own: u32) {
    let total = group_sum(sum, own);
    if own == 0u {
        partials[group] = total;
    }
}

fn sum_of_partials(own: u32) -> f32 {
    var sum = 0.0;
    for (var part = own; part < PARTIALS; part += GROUP) {
        sum += partials[part];
    }
    return group_sum(sum, own);
}

// r·z
@compute @workgroup_size(GROUP)
fn weigh_residual(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u, @builtin(local_invocation_index) own: u32) {
    var sum = 0.0;
    for (var index = group.x * GROUP + own; index < level.counts.w; index += groups.x * GROUP) {
        sum += residual[index] * preconditioned[index];
    }
    leave_partial(sum, group.x, own);
}

@compute @workgroup_size(GROUP)
fn find_beta(@builtin(local_invocation_index) own: u32) {
    let energy = sum_of_partials(own);
    if own == 0u && state.has_converged == 0u {
        if state.iterations == 0u {
            state.first_energy = energy;
        } else {
            state.beta = energy / state.energy;
        }
        state.energy = energy;
        state.has_converged = u32(abs(energy) <= max(state.tolerance * state.tolerance * state.first_energy, state.enough));
    }
}

fn directions(at: vec3u) -> vec3f {
    return vec3f(direction[at.x], direction[at.y], direction[at.z]);
}

// p ← z + βp
@compute @workgroup_size(GROUP)
fn turn(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    for (var index = id.x; index < level.counts.w; index += groups.x * GROUP) {
        direction[index] = preconditioned[index] + state.beta * direction[index];
    }
}

// q ← Ap, and p·q
@compute @workgroup_size(GROUP)
fn multiply(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u, @builtin(local_invocation_index) own: u32) {
    var sum = 0.0;
    for (var index = group.x * GROUP + own; index < level.counts.w; index += groups.x * GROUP) {
        let node = node_at(index, level.counts.xyz);
        let here = direction[index];
        let ahead = directions(indices_toward(node, after(node)));
        product[index] = outflow(node, here, ahead, directions(indices_toward(node, before(node))));
        // Link by link, where nothing cancels.
        sum += dot(links[index], vec4f(here - ahead, here) * vec4f(here - ahead, here));
    }
    leave_partial(sum, group.x, own);
}

@compute @workgroup_size(GROUP)
fn find_alpha(@builtin(local_invocation_index) own: u32) {
    let curvature = sum_of_partials(own);
    if own == 0u && state.has_converged == 0u {
        state.alpha = state.energy / curvature;
        state.iterations += 1u;
    }
}

// x ← x + αp, r ← r − αq
@compute @workgroup_size(GROUP)
fn advance(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    for (var index = id.x; index < level.counts.w && state.has_converged == 0u; index += groups.x * GROUP) {
        solution[index] += state.alpha * direction[index];
        residual[index] -= state.alpha * product[index];
    }
}
