// What is read of charges, conductors and magnets.

#import maxwell/tiled/derived

fn node_number(node: vec3i) -> i32 {
    let counts = node_counts();
    let own = (node + counts) % counts;
    return (own.z * counts.y + own.y) * counts.x + own.x;
}

fn displacement_part(axis: i32, node: vec3i) -> f32 {
    return mean_weight(axis, node) * (displacement(axis, node) + displacement(axis, node - unit(axis)));
}

fn displacement_at_node(node: vec3i) -> vec3f {
    return vec3f(displacement_part(0, node), displacement_part(1, node), displacement_part(2, node));
}

// ∇·D, and ∇·E.
fn divergences(node: vec3i) -> vec2f {
    var sum = vec2f(0.0);
    for (var axis = 0; axis < AXES; axis++) {
        let behind = node - unit(axis);
        let rise = vec2f(displacement(axis, node), electric(axis, node)) - vec2f(displacement(axis, behind), electric(axis, behind));
        sum += rise * shrinking(axis, false, node) / mesh.spacing[axis];
    }
    return sum;
}

fn whole_charge(node: vec3i) -> f32 {
    return divergences(node).y;
}

fn is_magnetized(node: vec3i) -> bool {
    return any(vec3f(magnetization(0, node), magnetization(1, node), magnetization(2, node)) != vec3f(0.0));
}

#if POTENTIAL
@group(2) @binding(6) var<storage, read> potential: array<f32>;

fn potential_at(node: vec3i) -> f32 {
    return potential[node_number(node)];
}
#endif

#if OWNERS
#import fdtd/owners

// What is bound in dielectrics, and what lies on conductors.
fn surface_charge(node: vec3i) -> f32 {
    let own = divergences(node);
    let is_in_layer = any(node < mesh.interior[0].xyz) || any(node >= mesh.interior[1].xyz);
    return select(own.y - select(own.x, 0.0, owner(node) != 0u), 0.0, is_in_layer && owner(node) == 0u);
}

// A surface runs over the nodes as a staircase, which this smooths out.
fn blurred_surface_charge(node: vec3i) -> f32 {
    var sum = 0.0;
    let reach = select(1, 2, AXES == 2);
    let side = 2 * reach + 1;
    for (var number = 0; number < side * side * select(side, 1, AXES == 2); number++) {
        let offset = vec3i(number % side, number / side % side, number / side / side) - reach * vec3i(1, 1, AXES - 2);
        let other = node + offset;
        if all(other >= vec3i(0)) && all(other < node_counts()) {
            sum += exp(-0.5 * f32(dot(offset, offset))) * surface_charge(other);
        }
    }
    return 0.3 * sum * mesh.spacing.x;
}
#endif

#if CHOSEN
#import fdtd/owners

@group(2) @binding(8) var<uniform> chosen: array<vec4u, 3>;

fn chosen_charge(node: vec3i) -> f32 {
    let number = owner(node);
    if ((chosen[number / 128u][number / 32u % 4u] >> (number % 32u)) & 1u) == 0u {
        return 0.0;
    }
    return divergences(node).x;
}
#endif
