// Cuts each tile of a plane or of space into chunks, after binning.

#import common/dispatch

@group(0) @binding(0) var<uniform> population: Population;
@group(1) @binding(0) var<storage, read> bin_ends: array<u32>;
@group(1) @binding(1) var<storage, read_write> chunks: array<Chunk>;

@compute @workgroup_size(CELL_GROUP)
fn cut(@builtin(global_invocation_id) id: vec3u) {
    let bin = id.x;
    if bin > population.tiles.w {
        return;
    }
    let start = select(0u, bin_ends[max(bin, 1u) - 1u], bin > 0u);
    let end = bin_ends[bin];
    let tile = numbered_node(bin, vec3i(population.tiles.xyz));
    let origin = tile * TILE - (PATCH - TILE - 1) / 2;
    // These places in the table suffice for the bin and overlap no other's, so no scan is needed. Spares are empty.
    var first = start;
    for (var n = bin + start / population.chunk; n <= bin + end / population.chunk; n++) {
        let next = min(first + population.chunk, end);
        chunks[n] = Chunk(vec4i(origin, 0), first, next, vec2u());
        first = next;
    }
}
