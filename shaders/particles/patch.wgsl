// A workgroup takes a chunk of one species' particles, and sums what they deposit in a patch of cells around them.
// A particle outside the patch deposits the same integers straight on the grid, so binning affects only speed.

#import common/dispatch
#import maxwell/nodal/nodes
#import particles/particle

// A 64-bit sum, which no bunching can overflow.
struct Tally {
    low: atomic<u32>,
    high: atomic<i32>,
}

@group(0) @binding(0) var<uniform> population: Population;
@group(1) @binding(0) var<storage, read_write> particles: array<vec4u>;
@group(1) @binding(1) var<storage, read> grid: array<Cell>;
@group(1) @binding(2) var<storage, read_write> tallies: array<Tally>;
#if PLANE
@group(1) @binding(3) var<storage, read_write> transverse: array<u32>;
@group(1) @binding(4) var<storage, read> chunks: array<Chunk>;
#endif

// A chunk is short enough that these hold even if all its particles share a cell.
var<workgroup> patch_sums: array<atomic<i32>, SLOTS * COMPONENTS>;

#if !PLANE
var<workgroup> middle_cell: i32;
#endif

// The first row of the copy of the species' tallies that this workgroup adds to.
var<private> first_row: i32;

fn is_idle(number: u32) -> bool {
#if PLANE
    return number >= population.chunks || chunks[number].first == chunks[number].end;
#else
    return number >= population.chunks;
#endif
}

// On a plane, each chunk lies in one tile. On a line, chunks are equal, and the middle particle places the patch.
fn open_chunk(number: u32, invocation: u32) -> Chunk {
    first_row = (population.index * COPIES + i32(number % COPIES)) * COMPONENTS;
#if PLANE
    var chunk = chunks[number];
#else
    let first = number * population.chunk;
    var chunk = Chunk(-RIGHT, first, min(first + population.chunk, population.count));
    if !BINNED {
        return chunk;
    }
    // Only the invocation that will move that particle reads it.
    let middle = (chunk.end - first) / 2u;
    if invocation == middle % CHUNK_GROUP {
        middle_cell = cell_of(particle_at(first + middle).position).x;
    }
    chunk.origin.x = workgroupUniformLoad(&middle_cell) - PATCH / 2;
#endif
    chunk.origin = select(chunk.origin, on_grid(chunk.origin), PERIODIC.xy);
    return chunk;
}

// A particle's cell, on the grid and in the patch.
struct Site {
    cell: vec2i,
    slot: i32,
    in_patch: bool,
}

fn site_of(position: vec3u, origin: vec2i) -> Site {
    let cell = cell_of(position).xy;
    let place = (cell - origin + select(vec2i(0), population.cells.xy, PERIODIC.xy & (cell < origin))) * ALONG;
    // A particle reaches one slot back, and two on.
    let fits = vec2u(place - ALONG) < vec2u(PATCH - 3);
    return Site(cell, place.y * PATCH + place.x, !BINNED || all(fits));
}

fn node_in_slot(slot: i32, origin: vec2i) -> vec2i {
    return origin + vec2i(vec2u(u32(slot) % PATCH, u32(slot) / PATCH));
}

fn clear_patch(slot: i32) {
    for (var component = 0; component < COMPONENTS; component++) {
        atomicStore(&patch_sums[component * SLOTS + slot], 0);
    }
}

fn add_to_patch(component: i32, slot: i32, amount: i32) {
    atomicAdd(&patch_sums[component * SLOTS + slot], amount);
}

fn tally_index(component: i32, node: vec2i) -> i32 {
    return (first_row + component) * node_total() + index_of(node);
}

// Returns the low word as it was.
fn add_low(index: i32, amount: i32) -> u32 {
    var before = 0u;
    if amount != 0 {
        before = atomicAdd(&tallies[index].low, u32(amount));
    }
    return before;
}

fn carry(index: i32, amount: i32, before: u32) {
    let carried = i32(before + u32(amount) < before) + (amount >> 31u);
    if carried != 0 {
        atomicAdd(&tallies[index].high, carried);
    }
}

fn add_to_grid(component: i32, node: vec2i, amount: i32) {
    if amount != 0 {
        let index = tally_index(component, node);
        carry(index, amount, add_low(index, amount));
    }
}

// Adds to the node that is `hop` from a particle's cell, and to the one a `stride` further on.
fn add_pair(site: Site, component: i32, hop: vec2i, stride: vec2i, amounts: vec2i) {
    if site.in_patch {
        let slot = site.slot + hop.y * PATCH + hop.x;
        add_to_patch(component, slot, amounts.x);
        add_to_patch(component, slot + stride.y * PATCH + stride.x, amounts.y);
    } else {
        add_to_grid(component, site.cell + hop, amounts.x);
        add_to_grid(component, site.cell + hop + stride, amounts.y);
    }
}

fn flush_patch(invocation: u32, origin: vec2i) {
    workgroupBarrier();
    for (var slot = i32(invocation); slot < SLOTS; slot += CHUNK_GROUP) {
        let index = tally_index(0, node_in_slot(slot, origin)) + vec3i(0, 1, 2) * node_total();
        var amount = vec3i(atomicLoad(&patch_sums[slot]), 0, 0);
        if COMPONENTS == 3 {
            amount.y = atomicLoad(&patch_sums[SLOTS + slot]);
            amount.z = atomicLoad(&patch_sums[2 * SLOTS + slot]);
        }
        // All three are sent before any answer is waited for.
        let before = vec3u(add_low(index.x, amount.x), add_low(index.y, amount.y), add_low(index.z, amount.z));
        carry(index.x, amount.x, before.x);
        carry(index.y, amount.y, before.y);
        carry(index.z, amount.z, before.z);
    }
}

// An offset in the coarser units in which charge is counted. Charge and current share it, so continuity is exact.
fn charge_offset(offset: vec2i) -> vec2i {
    return offset >> vec2u(population.offset_bits - population.charge_bits);
}

// The charge on a cell's far corner: the product of the two charge offsets, in halves so that it fits 32 bits.
// It is exact on the cell's sides, where neighbouring cells must agree.
fn corner_charge(at: vec2i) -> i32 {
    let shift = population.charge_bits - 9u;
    return (at.x * (at.y >> 9u) + ((at.x * (at.y & 511)) >> 9u) + (1 << (shift - 1u))) >> shift;
}
