// What ψ holds at the scale of the grid: along each axis in xyz, and as a collapse in w.

#import nlse/state

// A peak is narrow along an axis if its kinetic energy there is over this share of the interaction's.
// A Townes soliton has 0.4.
const NARROW = 0.1;

fn field_value(node: vec3i) -> vec4f {
    // An absorbing layer shortens waves on purpose.
    let margin = 0.5 * equation.spacing.xyz;
    if any((position_of(node) + margin < equation.interior_low.xyz) | (position_of(node) - margin > equation.interior_high.xyz)) {
        return vec4f();
    }
    let value = psi[node_index(node)];
    let density = dot(value, value);
    var fine = vec3f();
    var narrow_axes = 0;
    for (var axis = 0; axis < FIELD_AXES; axis++) {
        let ahead = unit_step(axis);
        let differences = second_differences(value, psi_around(node, axis));
        let near = differences.xy;
        // The fourth difference over 16 multiplies a wave by sin⁴(kh/2).
        let fourth = (differences.zw - 4.0 * near) / 16.0;
        let place = dot(node, ahead);
        let is_clear = dot(rim(), ahead) == 0 || (place >= 2 && place < dot(equation.lattice.counts.xyz, ahead) - 2);
        fine += vec3f(ahead) * select(0.0, dot(fourth, fourth), is_clear);
        let kinetic = -dot(equation.stiffness.xyz, vec3f(ahead)) * dot(value, near);
        narrow_axes += i32(kinetic > NARROW * equation.s * density * density);
    }
    return vec4f(fine, select(0.0, density, narrow_axes >= 2));
}
