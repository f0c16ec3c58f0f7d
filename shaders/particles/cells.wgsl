// For ops/bin: lists a species' particles by their nearest node. Those of a node are dealt at random into a few groups.

#import common/random
#import maxwell/nodal/nodes
#import particles/particle

@group(2) @binding(0) var<uniform> population: Population;
@group(2) @binding(1) var<storage, read> particles: array<vec4u>;
@group(2) @binding(2) var<storage, read> transverse: array<u32>;
@group(2) @binding(3) var<storage, read> ids: array<u32>;
@group(2) @binding(4) var<uniform> dealing: Dealing;
// Each particle's slot, its key, and its bin.
@group(2) @binding(5) var<storage, read_write> members: array<array<u32, 3>>;

// The hash is one to one, so no two particles have the same.
fn key_of(slot: u32) -> u32 {
    return hashed(hashed(ids[slot]) + dealing.seed);
}

fn bin_of(slot: u32) -> u32 {
    let particle = particle_at(slot);
    let node = cell_of(particle.position) + (offset_of(particle.position) >> vec3u(population.offset_bits - 1u));
    let bin = u32(index_of(node)) * dealing.groups + key_of(slot) % dealing.groups;
    return select(u32(node_total()) * dealing.groups, bin, is_present(particle));
}

fn move_item(slot: u32, place: u32) {
    members[place] = array(slot, key_of(slot), bin_of(slot));
}
