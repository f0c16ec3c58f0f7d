// Kernels that take one particle each, and feel the fields straight from the grid.

#import particles/boris
#import common/dispatch
#if !INDEX
#import particles/gather
#endif
#import particles/particle
#import particles/store

@group(0) @binding(0) var<uniform> population: Population;
@group(1) @binding(0) var<storage, read_write> particles: array<vec4u>;
@group(1) @binding(1) var<storage, read_write> transverse: array<u32>;
@group(1) @binding(2) var<storage, read> ids: array<u32>;
#if REACH
// The bits of each species' largest deposits, which order as the numbers do.
@group(1) @binding(4) var<storage, read_write> reaches: array<atomic<u32>>;
#endif
#if ENERGY
@group(1) @binding(4) var<storage, read_write> energies: array<f32>;
#endif

#if !INDEX
@group(1) @binding(3) var<storage, read> grid: array<Cell>;

fn kicks_on(particle: Particle) -> Fields {
    return kicks_of(particle, fields_at(particle.position));
}
#endif

#if REACH
fn raise(component: i32, reach: f32) {
    let index = 3 * population.index + component;
    if bitcast<u32>(reach) > atomicLoad(&reaches[index]) {
        atomicMax(&reaches[index], bitcast<u32>(reach));
    }
}

// Finds the largest current that the coming step deposits, as a share of the most that a tally takes.
fn visit(slot: u32, particle: Particle) {
    if !is_present(particle) {
        return;
    }
    let kicks = kicks_on(particle);
    // The push may round otherwise, by a small part of the speed that went into it.
    var speed = max(abs(velocity_of(particle.u)), abs(velocity_of(boris_push(particle.u, kicks.e, kicks.b))));
    speed += max(speed.x, max(speed.y, speed.z)) / 65536.0;
    let along = population.light_travel.xyz * population.cells_per_unit / (population.charge_unit * f32(1 << DEPOSIT_BITS));
    raise(0, speed.x * along.x);
    raise(1, speed.y * select(1.0, along.y, AXES > 1));
    raise(2, speed.z * select(1.0, along.z, AXES > 2));
}
#endif

#if ENERGY
// Lists the kinetic energies by id, so that their sum does not depend on how binning has ordered the particles.
fn visit(slot: u32, particle: Particle) {
    var energy = 0.0;
    if is_present(particle) {
        energy = population.weight * kinetic_energy(particle.u + kicks_on(particle).e);
    }
    energies[ids[slot]] = energy;
}
#endif

#if RESTAGGER
// Moves u in time, by the step for which `population.kick` is set, and leaves the particle where it is.
fn visit(slot: u32, particle: Particle) {
    if is_present(particle) {
        let kicks = kicks_on(particle);
        particles[slot] = vec4u(particle.position.x, bitcast<vec3u>(boris_push(particle.u, kicks.e, kicks.b)));
    }
}
#endif

#if INDEX
@group(1) @binding(4) var<storage, read_write> slots: array<u32>;

// Lists the slots by id.
fn visit(slot: u32, particle: Particle) {
    slots[ids[slot]] = slot;
}
#endif

#if COARSEN
// Gives the positions one bit less within the cell.
fn visit(slot: u32, particle: Particle) {
    store_particle(slot, Particle(particle.position >> vec3u(1u), particle.u));
}
#endif

@compute @workgroup_size(PARTICLE_GROUP)
fn survey(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) invocation: u32,
) {
    let slot = flat_group(group, groups) * PARTICLE_GROUP + invocation;
    if slot < population.count {
        visit(slot, particle_at(slot));
    }
}
