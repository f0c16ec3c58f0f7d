// A workgroup takes a chunk of one species' particles, and sums what they deposit in a patch of cells around them.
// A particle outside the patch deposits the same integers straight on the grid, so binning affects only speed.

#import common/dispatch
#import particles/particle
#import particles/tallies

@group(0) @binding(0) var<uniform> population: Population;
@group(1) @binding(0) var<storage, read_write> particles: array<vec4u>;
#if HAS_Y
@group(1) @binding(3) var<storage, read_write> transverse: array<u32>;
@group(1) @binding(4) var<storage, read> chunks: array<Chunk>;
#endif

// A chunk is short enough that these hold even if all its particles share a cell.
var<workgroup> patch_sums: array<atomic<i32>, SLOTS * COMPONENTS>;

#if !HAS_Y
var<workgroup> middle_cell: i32;
#endif

fn is_idle(number: u32) -> bool {
#if HAS_Y
    return number >= population.chunks || chunks[number].first == chunks[number].end;
#else
    return number >= population.chunks;
#endif
}

// Each chunk lies in one tile; but on a line, chunks are equal, and the middle particle places the patch.
fn open_chunk(number: u32, invocation: u32) -> Chunk {
    first_row = (population.index * COPIES + i32(number % COPIES)) * COMPONENTS;
#if HAS_Y
    var chunk = chunks[number];
#else
    let first = number * population.chunk;
    var chunk = Chunk(vec4i(-REACH, 0, 0, 0), first, min(first + population.chunk, population.count), vec2u());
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
    chunk.origin = vec4i(select(chunk.origin.xyz, on_grid(chunk.origin.xyz), PERIODIC), 0);
    return chunk;
}

// A workgroup in space has a multiprocessor to itself, and nothing else hides its waits for memory.
const SLOTS_AT_ONCE = 1 + i32(AXES == 3);
// From a slot of the patch to the next along each axis.
const STRIDES = vec3i(1, PATCH, PATCH * PATCH) * ALONG;

// A particle's cell, on the grid and in the patch.
struct Site {
    cell: vec3i,
    slot: i32,
    in_patch: bool,
}

fn site_of(position: vec3u, origin: vec3i) -> Site {
    let cell = cell_of(position) * ALONG;
    let place = (cell - origin + select(vec3i(0), population.cells.xyz, PERIODIC & (cell < origin))) * ALONG;
    // A particle reaches so many slots back, and one more on.
    let fits = vec3u(place - REACH * ALONG) < vec3u(PATCH - 2 * REACH - 1);
    return Site(cell, dot(place, STRIDES), !BINNED || all(fits));
}

fn node_in_slot(slot: i32, origin: vec3i) -> vec3i {
    return origin + vec3i(vec3u(u32(slot), u32(slot) / PATCH, u32(slot) / (PATCH * PATCH)) % PATCH) * ALONG;
}

fn clear_patch(slot: i32) {
    for (var component = 0; component < COMPONENTS; component++) {
        atomicStore(&patch_sums[component * SLOTS + slot], 0);
    }
}

fn add_to_patch(component: i32, slot: i32, amount: i32) {
    atomicAdd(&patch_sums[component * SLOTS + slot], amount);
}

// Adds to the node that is `hop` from a particle's cell.
fn add_near(site: Site, component: i32, hop: vec3i, amount: i32) {
    if site.in_patch {
        add_to_patch(component, site.slot + dot(hop, STRIDES), amount);
    } else {
        add_to_grid(component, site.cell + hop, amount);
    }
}

// The same, and to the one a `stride` further on.
fn add_pair(site: Site, component: i32, hop: vec2i, stride: vec2i, amounts: vec2i) {
    if site.in_patch {
        let slot = site.slot + hop.y * PATCH + hop.x;
        add_to_patch(component, slot, amounts.x);
        add_to_patch(component, slot + stride.y * PATCH + stride.x, amounts.y);
    } else {
        add_to_grid(component, site.cell + vec3i(hop, 0), amounts.x);
        add_to_grid(component, site.cell + vec3i(hop + stride, 0), amounts.y);
    }
}

// A slot's sums on their way to the grid: their tallies, their amounts, and the low words that they met there.
struct Sent {
    index: vec3i,
    amount: vec3i,
    before: vec3u,
}

fn send(slot: i32, origin: vec3i, is_wanted: bool) -> Sent {
    let index = tally_index(0, node_in_slot(slot, origin)) + vec3i(0, 1, 2) * node_total();
    var amount = vec3i(atomicLoad(&patch_sums[slot]), 0, 0);
    if COMPONENTS == 3 {
        amount.y = atomicLoad(&patch_sums[SLOTS + slot]);
        amount.z = atomicLoad(&patch_sums[2 * SLOTS + slot]);
    }
    amount *= i32(is_wanted);
    return Sent(index, amount, vec3u(add_low(index.x, amount.x), add_low(index.y, amount.y), add_low(index.z, amount.z)));
}

fn carry_all(sent: Sent) {
    carry(sent.index.x, sent.amount.x, sent.before.x);
    carry(sent.index.y, sent.amount.y, sent.before.y);
    carry(sent.index.z, sent.amount.z, sent.before.z);
}

// All are sent before any answer is waited for; in space, from two slots.
fn flush_patch(invocation: u32, origin: vec3i) {
    workgroupBarrier();
    for (var slot = i32(invocation); slot < SLOTS; slot += SLOTS_AT_ONCE * CHUNK_GROUP) {
        let first = send(slot, origin, true);
#if HAS_Z
        carry_all(send(min(slot + CHUNK_GROUP, SLOTS - 1), origin, slot + CHUNK_GROUP < SLOTS));
#endif
        carry_all(first);
    }
}
