// A workgroup takes a chunk of one species' particles, and sums what they deposit in a window of cells around them.
// A particle outside the window deposits the same integers straight on the grid, so binning affects only speed.

#import common/dispatch
#import pic/particle

// A 64-bit sum, which no bunching can overflow.
struct Tally {
    low: atomic<u32>,
    high: atomic<i32>,
}

@group(0) @binding(0) var<uniform> population: Population;
@group(1) @binding(0) var<storage, read_write> particles: array<vec4u>;
@group(1) @binding(1) var<storage, read> grid: array<Cell>;
@group(1) @binding(2) var<storage, read_write> tallies: array<Tally>;

// A chunk is short enough that these hold even if all its particles share a cell.
var<workgroup> window_sums: array<atomic<i32>, WINDOW * COMPONENTS>;

// The first row of the copy of the species' tallies that this workgroup adds to.
var<private> first_row: i32;

// A workgroup's particles, and the cell in its window's first slot.
struct Chunk {
    first: u32,
    end: u32,
    origin: i32,
}

fn open_chunk(number: u32) -> Chunk {
    first_row = (population.index * COPIES + i32(number % COPIES)) * COMPONENTS;
    let first = number * population.chunk;
    let end = min(first + population.chunk, population.count);
#if BINNED
    let centre = cell_of(particles[min((first + end) / 2u, population.count - 1u)].x);
    return Chunk(first, end, i32(wrapped(centre - WINDOW / 2)));
#else
    return Chunk(first, end, -1);
#endif
}

fn slot_of(cell: i32, origin: i32) -> i32 {
    return cell - origin + select(0, population.cells, cell < origin);
}

// A particle reaches one slot to its left, and two to its right.
fn is_in_window(slot: i32) -> bool {
#if BINNED
    return slot >= 1 && slot < WINDOW - 2;
#else
    return true;
#endif
}

fn clear_window(slot: i32) {
    for (var component = 0; component < COMPONENTS; component++) {
        atomicStore(&window_sums[component * WINDOW + slot], 0);
    }
}

fn add_to_window(component: i32, slot: i32, amount: i32) {
    atomicAdd(&window_sums[component * WINDOW + slot], amount);
}

fn add_to_grid(component: i32, cell: i32, amount: i32) {
    if amount == 0 {
        return;
    }
    let index = u32((first_row + component) * population.cells) + wrapped(cell);
    let before = atomicAdd(&tallies[index].low, u32(amount));
    let carry = i32(before + u32(amount) < before) + (amount >> 31u);
    if carry != 0 {
        atomicAdd(&tallies[index].high, carry);
    }
}

fn flush_window(slot: i32, origin: i32) {
    for (var component = 0; component < COMPONENTS; component++) {
        add_to_grid(component, origin + slot, atomicLoad(&window_sums[component * WINDOW + slot]));
    }
}

// An offset in the coarser units in which charge is counted. Charge and current share it, so continuity is exact.
fn charge_offset(offset: i32) -> i32 {
    return offset >> (population.offset_bits - population.charge_bits);
}
