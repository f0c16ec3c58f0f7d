// One step of a test species, which deposits nothing. With fields that stand still, a step may cross several cells.

#import common/dispatch
#import particles/push
#if SOLIDS
#import particles/solids
#endif

@group(0) @binding(0) var<uniform> population: Population;
@group(1) @binding(0) var<storage, read_write> particles: array<vec4u>;
@group(1) @binding(1) var<storage, read> grid: array<Cell>;
@group(1) @binding(3) var<storage, read_write> transverse: array<u32>;

@compute @workgroup_size(PARTICLE_GROUP)
fn push(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) invocation: u32,
) {
    let slot = flat_group(group, groups) * PARTICLE_GROUP + invocation;
    let particle = particle_at(min(slot, population.count - 1u));
    if slot >= population.count || !is_present(particle) {
        return;
    }
    let path = path_of(particle, fields_at(particle.position), vec3f(dither_at(population.step)));
    var is_lost = path.is_lost;
#if SOLIDS
    let cells = abs(path.travel) >> vec3u(population.offset_bits);
    let parts = max(cells.x, max(cells.y, cells.z)) + 1;
    for (var part = 1; part <= parts; part++) {
        is_lost |= is_solid(cell_of(particle.position) + nearest_node(offset_of(particle.position) + path.travel / parts * part));
    }
#endif
    var after = moved(particle, path);
    after.position.x = select(after.position.x, ABSENT, is_lost);
    store_particle(slot, after);
}
