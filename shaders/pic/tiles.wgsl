// For ops/bin: groups particles by tile, each with its id.

@group(2) @binding(0) var<storage, read> population: Population;
@group(2) @binding(1) var<storage, read> particles: array<vec4u>;
@group(2) @binding(2) var<storage, read> ids: array<u32>;
@group(2) @binding(3) var<storage, read_write> binned_particles: array<vec4u>;
@group(2) @binding(4) var<storage, read_write> binned_ids: array<u32>;

fn bin_of(item: u32) -> u32 {
    return (particles[item].x >> population.offset_bits) / TILE;
}

fn move_item(item: u32, place: u32) {
    binned_particles[place] = particles[item];
    binned_ids[place] = ids[item];
}
