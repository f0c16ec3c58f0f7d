// For ops/bin: groups particles by tile, each with its id. Absent ones go to a last bin of their own.

#import particles/particle

@group(2) @binding(0) var<uniform> population: Population;
@group(2) @binding(1) var<storage, read> particles: array<vec4u>;
@group(2) @binding(2) var<storage, read> transverse: array<u32>;
@group(2) @binding(3) var<storage, read> ids: array<u32>;
@group(2) @binding(4) var<storage, read_write> binned_particles: array<vec4u>;
@group(2) @binding(5) var<storage, read_write> binned_transverse: array<u32>;
@group(2) @binding(6) var<storage, read_write> binned_ids: array<u32>;

fn bin_of(item: u32) -> u32 {
    let particle = particle_at(item);
    let tile = vec3u(cell_of(particle.position)) / TILE;
    let tiles = population.tiles;
    return select(tiles.w, (tile.z * tiles.y + tile.y) * tiles.x + tile.x, is_present(particle));
}

fn move_item(item: u32, place: u32) {
    binned_particles[place] = particles[item];
    binned_ids[place] = ids[item];
#if HAS_Y
    binned_transverse[(AXES - 1) * place] = transverse[(AXES - 1) * item];
#endif
#if HAS_Z
    binned_transverse[2u * place + 1u] = transverse[2u * item + 1u];
#endif
}
