// Quantities worked out from the stored fields and the materials.

#import maxwell/tiled/read

// Zero in a conductor.
fn permittivity(axis: i32, node: vec3i) -> f32 {
    let gain = coefficient(ELECTRIC_GAIN + plane_of(axis), node);
    var epsilon = select(0.0, 1.0 / gain, gain > 0.0);
#if LOSSY
    epsilon *= 0.5 * (1.0 + coefficient(KEEP + plane_of(axis), node));
#endif
    return epsilon;
}

fn permeability(axis: i32, node: vec3i) -> f32 {
#if MAGNETIC
    if has_magnetic(axis) {
        return 1.0 / coefficient(MAGNETIC_GAIN + plane_of(axis), node);
    }
#endif
    return 1.0;
}

// What the next step will add to H, sources and absorption aside.
fn magnetic_change(axis: i32, node: vec3i) -> f32 {
    let next = (axis + 1) % 3;
    let last = (axis + 2) % 3;
    let first = mesh.courant[next] * shrinking(next, true, node) * (electric(last, node + unit(next)) - electric(last, node));
    let second = mesh.courant[last] * shrinking(last, true, node) * (electric(next, node + unit(last)) - electric(next, node));
    return (second - first) / permeability(axis, node);
}

// H at the time of E.
fn magnetic_now(axis: i32, node: vec3i) -> f32 {
    return magnetic(axis, node) + 0.5 * magnetic_change(axis, node);
}

fn magnetic_part(axis: i32, node: vec3i) -> f32 {
    let next = unit((axis + 1) % 3);
    let last = unit((axis + 2) % 3);
    let behind = magnetic_now(axis, node - next) + magnetic_now(axis, node - last);
    return 0.25 * (magnetic_now(axis, node) + behind + magnetic_now(axis, node - next - last));
}

fn magnetic_at_node(node: vec3i) -> vec3f {
    return vec3f(magnetic_part(0, node), magnetic_part(1, node), magnetic_part(2, node));
}

fn induction(axis: i32, node: vec3i) -> f32 {
    return permeability(axis, node) * magnetic_now(axis, node) + magnetization(axis, node);
}

fn induction_part(axis: i32, node: vec3i) -> f32 {
    let next = unit((axis + 1) % 3);
    let last = unit((axis + 2) % 3);
    let behind = induction(axis, node - next) + induction(axis, node - last);
    return 0.25 * (induction(axis, node) + behind + induction(axis, node - next - last));
}

fn induction_at_node(node: vec3i) -> vec3f {
    return vec3f(induction_part(0, node), induction_part(1, node), induction_part(2, node));
}

// D, without what crystals and nonlinear media add to it.
fn displacement(axis: i32, node: vec3i) -> f32 {
    if !has_electric(axis) {
        return 0.0;
    }
    var sum = permittivity(axis, node) * electric(axis, node);
#if DISPERSIVE
    for (var pole = 0; pole < POLES; pole++) {
        let weight = coefficient(POLE_WEIGHT + pole * ELECTRIC_PLANES + plane_of(axis), node);
        // Free electrons make a current, and no polarisation.
        sum += select(0.0, weight, mesh.poles[pole].z > 0.0) * stored_e[float_of(pole_plane(pole, false) + plane_of(axis), node)];
    }
#endif
    return sum;
}

fn poynting(node: vec3i) -> vec3f {
    return cross(electric_at_node(node), magnetic_at_node(node));
}

#if CRYSTAL
// What the couplings add to E·D, to second order in them. It is the node's, and is shared among the axes.
fn coupled_energy(axis: i32, node: vec3i) -> f32 {
    let epsilon = vec3f(permittivity(0, node), permittivity(1, node), permittivity(2, node));
    let e = sqrt(epsilon) * electric_at_node(node);
    let r = vec3f(coefficient(COUPLING, node), coefficient(COUPLING + 1, node), coefficient(COUPLING + 2, node));
    let coupled = r.zxy * e.yzx + r.yzx * e.zxy;
    return coupled[axis] * (coupled[axis] - e[axis]);
}
#endif

// The electric, magnetic and matter's energy densities of one axis's components, in the form that the scheme conserves.
fn axis_energy(axis: i32, node: vec3i) -> vec3f {
    var energy = vec3f(0.0);
    let e = electric(axis, node);
    if has_electric(axis) {
        energy.x = permittivity(axis, node) * e * e;
#if PLASMA
        let drive = coefficient(PLASMA_DRIVE + plane_of(axis), node);
        let keep = coefficient(PLASMA_KEEP + plane_of(axis), node);
        let current = stored_e[float_of(ELECTRIC_PLANES + plane_of(axis), node)];
        energy.z = select(0.0, current * (keep * current + drive * e) * 0.5 * (1.0 + keep) / drive, drive > 0.0);
#endif
#if DISPERSIVE
        for (var pole = 0; pole < POLES; pole++) {
            let own = mesh.poles[pole];
            let moved = stored_e[float_of(pole_plane(pole, false) + plane_of(axis), node)];
            let speed = stored_e[float_of(pole_plane(pole, true) + plane_of(axis), node)] / mesh.courant.w;
            let next = own.x * speed + own.y / mesh.courant.w * (e - own.z * moved);
            let inertia = 0.5 * (1.0 + own.x) * mesh.courant.w * mesh.courant.w / own.y;
            let weight = coefficient(POLE_WEIGHT + pole * ELECTRIC_PLANES + plane_of(axis), node);
            energy.z += weight * speed * inertia * next + (weight * moved) * (own.z * moved);
        }
#endif
#if CRYSTAL
        energy.x += coupled_energy(axis, node);
#endif
#if NONLINEAR
        let at_node = electric_at_node(node);
        energy.x += e * e * (1.5 * coefficient(KERR + plane_of(axis), node) * dot(at_node, at_node) + 4.0 / 3.0 * coefficient(CHI2 + plane_of(axis), node) * e);
#endif
    }
    let h = magnetic(axis, node);
    energy.y = permeability(axis, node) * h * (h + magnetic_change(axis, node));
    return 0.5 * energy;
}

// Its three parts, then their sum again if the node lies in the absorbing layer.
fn cell_energy(node: vec3i) -> vec4f {
    let energy = axis_energy(0, node) + axis_energy(1, node) + axis_energy(2, node);
    let is_in_layer = any(node < mesh.interior[0].xyz) || any(node >= mesh.interior[1].xyz);
    return vec4f(energy, select(0.0, energy.x + energy.y + energy.z, is_in_layer));
}

// Never negative, unlike the conserved form, and so the one to look at.
fn energy_density(node: vec3i) -> f32 {
    var sum = 0.0;
    for (var axis = 0; axis < 3; axis++) {
        let e = electric(axis, node);
        let h = magnetic_now(axis, node);
        sum += select(0.0, permittivity(axis, node) * e * e, has_electric(axis)) + permeability(axis, node) * h * h;
#if DISPERSIVE
        for (var pole = 0; pole < select(0, POLES, has_electric(axis)); pole++) {
            let moved = stored_e[float_of(pole_plane(pole, false) + plane_of(axis), node)];
            let speed = stored_e[float_of(pole_plane(pole, true) + plane_of(axis), node)] / mesh.courant.w;
            let weight = coefficient(POLE_WEIGHT + pole * ELECTRIC_PLANES + plane_of(axis), node);
            sum += weight * speed * speed + (weight * moved) * (mesh.poles[pole].z * moved);
        }
#endif
    }
    return 0.5 * sum;
}

fn appearance(node: vec3i) -> vec4f {
    return unpack4x8unorm(u32(coefficient(APPEARANCE, node)));
}
