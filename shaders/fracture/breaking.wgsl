// Breaks fibres, and keeps track of the crack: the broken ones that are joined to row 0 by their sides.

#import fracture/shared

struct Crack {
    waiting: atomic<u32>,
    // Each column's height, then the stack of crack sites whose neighbours are yet to be looked at.
    words: array<atomic<u32>>,
}

@group(1) @binding(0) var<uniform> bundle: Bundle;
@group(1) @binding(1) var<storage, read_write> control: Control;
@group(1) @binding(2) var<storage, read_write> vectors: array<f32>;
@group(1) @binding(3) var<storage, read_write> sites: array<Site>;
@group(1) @binding(4) var<storage, read_write> crack: Crack;

// The fibre itself stands for one beyond an open edge. The crack never wraps round y, since it starts there.
fn neighbour(fibre: u32, side: u32) -> u32 {
    let cells = vec2i(bundle.cells);
    var place = vec2i(vec2u(fibre % bundle.cells.x, fibre / bundle.cells.x));
    place += select(vec2i(0), vec2i(i32(side % 2u) * 2 - 1), vec2u(0u, 1u) == vec2u(side / 2u));
    place.x = select(place.x, (place.x + cells.x) % cells.x, bundle.padding.x == 1u);
    place = clamp(place, vec2i(0), cells - 1);
    return u32(place.y * cells.x + place.x);
}

fn join_crack(fibre: u32) {
    let row = fibre / bundle.cells.x;
    sites[fibre].in_crack = 1u;
    atomicMax(&crack.words[fibre % bundle.cells.x], row + 1u);
    atomicStore(&crack.words[bundle.cells.x + atomicAdd(&crack.waiting, 1u)], fibre);
    if row + 1u == bundle.cells.y {
        control.is_spanned = 1u;
    }
}

fn remove_fibre(fibre: u32, site: Site) {
    sites[fibre] = site;
    vectors[at(THRESHOLD, fibre)] = -1.0;
    vectors[at(FORCE, fibre)] = 0.0;
    var touches = fibre < bundle.cells.x;
    for (var side = 0u; side < 4u; side++) {
        touches |= sites[neighbour(fibre, side)].in_crack != 0u;
    }
    if touches {
        join_crack(fibre);
    }
}
