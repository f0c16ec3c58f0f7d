// The last half cell before a solid's surface, which a particle crosses at once. The importer binds `population` and `grid`.

#import particles/boris

// The momentum after going `distance` units of position along an axis, in the E of the link from `node` along it.
// Its fourth number is 0 if that field would turn the particle back.
fn climbed(u: vec3f, node: vec3i, axis: i32, distance: i32) -> vec4f {
    let normal = vec3f(next_along(axis));
    let field = dot(grid[index_of(node)].e.xyz, normal);
    let gain = 2.0 * population.kick * field * f32(distance) / dot(population.light_travel.xyz, normal);
    let along = dot(u, normal);
    let kinetic = kinetic_energy(u);
    let squared = along * along + gain * (2.0 + 2.0 * kinetic + gain);
    let after = u + normal * (f32(sign(distance)) * sqrt(max(squared, 0.0)) - along);
    return vec4f(after, f32(squared > 0.0 && kinetic + gain > 0.0));
}
