// Adds whole numbers to the grid's tallies. The importer binds `population`.

#import maxwell/nodal/nodes

// A 64-bit sum, which no bunching can overflow.
struct Tally {
    low: atomic<u32>,
    high: atomic<i32>,
}

@group(1) @binding(2) var<storage, read_write> tallies: array<Tally>;

// The first row of the copy of the species' tallies that this workgroup adds to.
var<private> first_row: i32;

fn tally_index(component: i32, node: vec3i) -> i32 {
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

fn add_to_grid(component: i32, node: vec3i, amount: i32) {
    if amount != 0 {
        let index = tally_index(component, node);
        carry(index, amount, add_low(index, amount));
    }
}

// The nearest integers to values below 2²² in size. Adding 1.5 × 2²³ leaves them in the low bits of the sum,
// and spares the GPU's slow unit for conversions.
fn rounded(values: vec2f) -> vec2i {
    const SHIFT = 12582912.0f;
    return bitcast<vec2i>(values + SHIFT) - bitcast<i32>(SHIFT);
}

// An offset in the coarser units in which charge is counted. Charge and current share it, so continuity is exact.
fn charge_offset(offset: vec3i) -> vec3i {
    return offset >> vec3u(population.offset_bits - population.charge_bits);
}

// The product of two shares of a charge, in halves so that it fits 32 bits.
// It is exact if either is nothing or the whole, as on a cell's sides, where neighbouring cells must agree.
fn product(a: i32, b: i32) -> i32 {
    let shift = population.charge_bits - 9u;
    return (a * (b >> 9u) + ((a * (b & 511)) >> 9u) + (1 << (shift - 1u))) >> shift;
}
