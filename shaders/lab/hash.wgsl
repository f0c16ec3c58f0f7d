// Binning by hash. Particles with one key go into 128-byte chunks, chained in one list a key.
//
// No invocation waits for another. A particle draws a ticket from its list, and that says which of the list's chunks
// it belongs in. Whoever first asks the pool for that chunk claims it and links it; the rest find it claimed.

#import lab/grid

// Chunks are numbered from 1 in `head` and `next`, so that cleared memory is an empty list.
struct Chunk {
    next: u32,
    particles: array<u32, ROOM>,
}

struct List {
    length: atomic<u32>,
    head: atomic<u32>,
}

@group(0) @binding(0) var<uniform> table: Table;
@group(1) @binding(0) var<storage, read> source: array<vec2u>;
@group(1) @binding(1) var<storage, read_write> sorted: array<vec2u>;
@group(1) @binding(2) var<storage, read_write> lists: array<List>;
@group(1) @binding(3) var<storage, read_write> chunks: array<Chunk>;
// For each chunk, 0 while it is free, and then 1 + its key + `table.keys` × its number in that key's list.
@group(1) @binding(4) var<storage, read_write> claims: array<atomic<u32>>;
// Where each list starts within its workgroup's stretch of keys; then each stretch's total; then where each starts.
@group(1) @binding(5) var<storage, read_write> starts: array<u32>;

var<workgroup> sums: array<u32, GROUP>;

// The pool is never full, so the search ends.
fn chunk_for(key: u32, number: u32) -> u32 {
    let claim = 1u + key + table.keys * number;
    var chunk = (claim * 0x9e3779b9u) % table.chunks;
    loop {
        var found = atomicLoad(&claims[chunk]);
        if found == 0u {
            let attempt = atomicCompareExchangeWeak(&claims[chunk], 0u, claim);
            if attempt.exchanged {
                chunks[chunk].next = atomicExchange(&lists[key].head, chunk + 1u);
                break;
            }
            found = attempt.old_value;
        }
        if found == claim {
            break;
        }
        // A weak exchange may fail on a chunk that is still free, which is then tried again.
        chunk = (chunk + u32(found != 0u)) % table.chunks;
    }
    return chunk;
}

@compute @workgroup_size(GROUP)
fn assign(place: Place, @builtin(num_workgroups) groups: vec3u) {
    let n = invocation(place, groups);
    if n < table.count {
        let pair = source[n];
        let ticket = atomicAdd(&lists[pair.x].length, 1u);
        let chunk = chunk_for(pair.x, ticket / ROOM);
        chunks[chunk].particles[ticket % ROOM] = pair.y;
    }
}

// The sum over the workgroup's earlier invocations.
fn sum_before(own: u32, local: u32) -> u32 {
    var sum = own;
    for (var reach = 1u; reach < GROUP; reach *= 2u) {
        sums[local] = sum;
        workgroupBarrier();
        if local >= reach {
            sum += sums[local - reach];
        }
        workgroupBarrier();
    }
    return sum - own;
}

fn stretches() -> u32 {
    return (table.keys + GROUP - 1u) / GROUP;
}

@compute @workgroup_size(GROUP)
fn place_lists(place: Place, @builtin(num_workgroups) groups: vec3u) {
    let key = invocation(place, groups);
    var own = 0u;
    if key < table.keys {
        own = atomicLoad(&lists[key].length);
    }
    let before = sum_before(own, place.local);
    if key < table.keys {
        starts[key] = before;
    }
    if place.local == GROUP - 1u {
        starts[table.keys + key / GROUP] = before + own;
    }
}

// One workgroup, with a run of stretches for each invocation.
@compute @workgroup_size(GROUP)
fn place_stretches(place: Place) {
    let each = (stretches() + GROUP - 1u) / GROUP;
    let end = min((place.local + 1u) * each, stretches());
    var own = 0u;
    for (var n = place.local * each; n < end; n++) {
        own += starts[table.keys + n];
    }
    var start = sum_before(own, place.local);
    for (var n = place.local * each; n < end; n++) {
        starts[table.keys + stretches() + n] = start;
        start += starts[table.keys + n];
    }
}

// The lists are walked side by side, each by an invocation for every word of a chunk.
@compute @workgroup_size(GROUP)
fn rearrange(place: Place, @builtin(num_workgroups) groups: vec3u) {
    let key = invocation(place, groups) / (ROOM + 1u);
    let word = place.local % (ROOM + 1u);
    if key >= table.keys || word == ROOM {
        return;
    }
    let start = starts[key] + starts[table.keys + stretches() + key / GROUP];
    let tickets = atomicLoad(&lists[key].length);
    for (var link = atomicLoad(&lists[key].head); link != 0u; link = chunks[link - 1u].next) {
        let ticket = (atomicLoad(&claims[link - 1u]) - 1u) / table.keys * ROOM + word;
        if ticket < tickets {
            sorted[start + ticket] = vec2u(key, chunks[link - 1u].particles[word]);
        }
    }
}
