// One stage of a Runge–Kutta (RK4) step, on any grid and with every term of the equation. In 3D an invocation marches up a column.
// RK4 keeps its three trial states in place of a running sum, which saves a fifth of the memory traffic.
// With LINEARISED it writes only the change, and takes the density from `start`: it applies that state's Hamiltonian.

#import nlse/absorption
#import nlse/state
#if STRETCHED
#import nlse/stretch
#endif

@group(0) @binding(0) var<uniform> stage: Stage;
// ψ at the start of the step. The slope is taken of `psi`.
@group(1) @binding(0) var<storage, read> start: array<vec2f>;
#if LINEARISED
@group(1) @binding(1) var<storage, read> other_start: array<vec2f>;
#else
// For the last stage, the second trial state. The first is then in `next_psi`, and the third in `psi`.
@group(1) @binding(1) var<storage, read> second: array<vec2f>;
#endif
@group(1) @binding(2) var<storage, read_write> next_psi: array<vec2f>;
@group(1) @binding(3) var<storage, read> ratios: array<vec2f>;
#if STRETCHED
#if !GAUGE
@group(1) @binding(4) var<storage, read> links: array<vec2f>;
#endif
#endif

// How far the neighbours at −2, −1, 1 and 2 along an axis are, in nodes.
fn distances(coordinate: i32, axis: i32) -> vec4i {
    return vec4i(
        brought_in(coordinate - 2, axis),
        brought_in(coordinate - 1, axis),
        brought_in(coordinate + 1, axis),
        brought_in(coordinate + 2, axis),
    ) - coordinate;
}

fn neighbours(at: vec4i) -> mat4x2f {
#if FIVE_POINTS
    return mat4x2f(psi[at.x], psi[at.y], psi[at.z], psi[at.w]);
#else
    return mat4x2f(vec2f(), psi[at.y], psi[at.z], vec2f());
#endif
}

// What a stage's change is added to.
fn base(index: i32) -> vec2f {
#if LINEARISED
    return vec2f();
#else
    return start[index];
#endif
}

fn local_rate(value: vec2f, index: i32) -> f32 {
#if LINEARISED
    var rate = equation.s * dot(start[index], start[index]) - potential[index & equation.potential_mask];
#if SPINOR
    rate += equation.cross * dot(other_start[index], other_start[index]);
#endif
#else
    var rate = equation.s * dot(value, value) - potential[index & equation.potential_mask];
#if SPINOR
    rate += equation.cross * dot(other_psi[index], other_psi[index]);
#endif
#endif
    return rate;
}

#if SPINOR
// What the other component adds to Hψ.
fn mixing(index: i32) -> vec2f {
    return 0.5 * coupling_at(index) * other_psi[index];
}
#endif

// The stencil of an inner node beside an edge reaches one node outside, and has read the edge node b in its place.
// This is a/h² times what must be added to that, for b to have 2SHOC's Laplacian Db = C Dn + (Nn − Nb) ψb / a.
// A fixed edge does not move, so for it Db = −Nb ψb / a.
fn beyond_edge(node: vec3i, face: i32, inner: vec2f, inner_rate: f32, inner_dispersion: vec2f) -> vec2f {
    let axis = face >> 1u;
    let is_high = (face & 1) == 1;
    let edge = node + unit_step(axis) * select(-1, 1, is_high);
    let value = psi[node_index(edge)];
    let ratio = ratios[ratio_index(edge, axis)];
    var sum = complex_product(ratio, inner_dispersion);
#if SPINOR
    sum += mixing(node_index(edge)) - complex_product(ratio, mixing(node_index(node)));
#endif
    let turning = select(inner_rate, 0.0, lies_on(edge, equation.fixed));
    let inward = transported(mat4x2f(inner, inner, inner, inner), edge, axis);
    sum += (turning - local_rate(value, node_index(edge))) * value;
    sum += equation.stiffness[axis] * (value - select(inward[2], inward[1], is_high));
    for (var turn = 1; turn < AXES; turn++) {
        let along = i32(u32(axis + turn) % AXES);
        sum -= equation.stiffness[along] * second_differences(value, psi_around(edge, along)).xy;
    }
    let outward = transported(mat4x2f(sum, sum, sum, sum), node, axis);
    return select(outward[1], outward[2], is_high);
}

// The faces that an inner node touches: bits 0 and 1 for the low and high one of x, and so on.
fn faces_beside(node: vec3i) -> u32 {
    let low = vec3i(node == vec3i(1));
    let high = vec3i(node == equation.lattice.counts.xyz - 2);
    return u32(dot(rim() * (low + 2 * high), vec3i(1, 4, 16)));
}

// The axes along which a node's stencil reaches a stretched layer. Imaginary time has no layers.
fn stretched_axes(node: vec3i) -> vec3<bool> {
#if STRETCHED
    return ((node < equation.first_plain.xyz) | (node > equation.last_plain.xyz)) & vec3<bool>(stage.factor.y > 0.0);
#else
    return vec3<bool>();
#endif
}

#if STRETCHED
// a ∂²ψ along one of those axes in xy, and the loss in zw.
fn in_layer(node: vec3i, axis: i32, value: vec2f, around: mat4x2f) -> vec4f {
    return equation.stiffness[axis] * weighed(weights_in(row_of(equation, node[axis], axis)), value, around);
}
#endif

// The Gross–Pitaevskii equation: ψ_t = factor × (a∇²ψ + (s|ψ|² − potential) ψ − i u·∇ψ) − Wψ.
fn slope(node: vec3i, index: i32, value: vec2f, along_x: mat4x2f, along_y: mat4x2f, along_z: mat4x2f) -> vec2f {
    let is_layer = stretched_axes(node);
    let differences = mat3x4f(second_differences(value, along_x), second_differences(value, along_y), second_differences(value, along_z));
    let stiffness = select(equation.stiffness.xyz, vec3f(), is_layer);
    var dispersion = stiffness.x * differences[0];
    if AXES > 1 {
        dispersion += stiffness.y * differences[1];
    }
    if AXES > 2 {
        dispersion += stiffness.z * differences[2];
    }
    let rate = local_rate(value, index);
    var drive = dispersion.xy + rate * value;
#if SPINOR
    drive -= mixing(index);
#endif
#if FOURTH_ORDER
    var fourth = dispersion.zw - 4.0 * dispersion.xy;
#if BOUNDED
    for (var faces = faces_beside(node) & ~dot(vec3u(is_layer), vec3u(3, 12, 48)); faces != 0u; faces &= faces - 1u) {
        var unstretched = dispersion.xy;
#if STRETCHED
        unstretched = (differences * equation.stiffness.xyz).xy;
#endif
        fourth += beyond_edge(node, i32(firstTrailingBit(faces)), value, rate, unstretched);
    }
#endif
    drive -= equation.correction * fourth;
#endif
    var layer = vec4f();
#if STRETCHED
    if is_layer.x {
        layer += in_layer(node, 0, value, along_x);
    }
    if AXES > 1 && is_layer.y {
        layer += in_layer(node, 1, value, along_y);
    }
    if AXES > 2 && is_layer.z {
        layer += in_layer(node, 2, value, along_z);
    }
    drive += layer.xy;
#endif
    if any(equation.frame != vec4f()) {
        let gradient = mat3x2f(first_difference(along_x), first_difference(along_y), first_difference(along_z));
        var speed = frame_velocity(position_of(node)) / equation.spacing.xyz;
#if STRETCHED
        let rows = vec3i(row_of(equation, node.x, 0), row_of(equation, node.y, 1), row_of(equation, node.z, 2));
        speed *= select(vec3f(1.0), vec3f(shortening_in(rows.x), shortening_in(rows.y), shortening_in(rows.z)), is_layer);
#endif
        let carried = gradient * speed;
        drive += vec2f(carried.y, -carried.x);
    }
    var change = complex_product(stage.factor, drive) - layer.zw;
    if equation.layer_strength * stage.factor.y > 0.0 {
        let position = position_of(node);
        let outside = max(max(equation.interior_low.xyz - position, position - equation.interior_high.xyz), vec3f());
        change -= absorption(equation, vec4f(length(outside)), vec4f(dot(value, value))).x * value;
    }
    return change;
}

// Writes the edge nodes, corners included, whose inward neighbour this node is.
fn write_edges(node: vec3i, value: vec2f) {
    let low = -rim() * vec3i(node == vec3i(1));
    let high = rim() * vec3i(node == equation.lattice.counts.xyz - 2);
    for (var z = low.z; z <= high.z; z++) {
        for (var y = low.y; y <= high.y; y++) {
            for (var x = low.x; x <= high.x; x++) {
                if (x | y | z) != 0 {
                    let edge = node + vec3i(x, y, z);
                    let axis = select(select(2, 1, y != 0), 0, x != 0);
                    var held = complex_product(ratios[ratio_index(edge, axis)], value);
                    if lies_on(edge, equation.fixed) {
                        held = base(node_index(edge));
                    }
                    next_psi[node_index(edge)] = held;
                }
            }
        }
    }
}

@compute @workgroup_size(COLUMNS, ROWS)
fn advance(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_id) invocation: vec3u,
) {
    let counts = equation.lattice.counts.xyz;
    let block = node_of(flat_group(group, groups), stage.blocks.xyz);
    var node = rim() + block * vec3i(COLUMNS, ROWS, DEPTH) + vec3i(invocation);
    let end = counts - rim();
    if any(node >= end) {
        return;
    }
    let plane = counts.x * counts.y;
    let to_x = distances(node.x, 0);
    let to_y = distances(node.y, 1) * counts.x;
    var index = node_index(node);
    var value = psi[index];
    var along_y = mat4x2f();
    var along_z = mat4x2f();
    if AXES > 2 {
        let at = index + distances(node.z, 2) * plane;
        along_z = mat4x2f(psi[at.x], psi[at.y], psi[at.z], vec2f());
    }
    let top = min(node.z + DEPTH, end.z);
    for (; node.z < top; node.z++) {
        if AXES > 2 {
            along_z[3] = psi[index + (brought_in(node.z + 2, 2) - node.z) * plane];
        }
        let before = base(index);
        var earlier = vec2f();
#if !LINEARISED
        if stage.is_last != 0u {
            earlier = ((next_psi[index] - before) + 2.0 * (second[index] - before) + (value - before)) / 3.0;
        }
#endif
        if AXES > 1 {
            along_y = transported(neighbours(index + to_y), node, 1);
        }
        var upright = along_z;
        if AXES > 2 {
            upright = transported(along_z, node, 2);
        }
        let change = slope(node, index, value, transported(neighbours(index + to_x), node, 0), along_y, upright);
        let after = before + (earlier + stage.interval * change);
        next_psi[index] = after;
#if BOUNDED
        if faces_beside(node) != 0u {
            write_edges(node, after);
        }
#endif
        let above = along_z[2];
        along_z = mat4x2f(along_z[1], value, along_z[3], vec2f());
        value = above;
        index += plane;
    }
}
