// The tape: for a few blocks, the fields before each step of the last dispatch. The importer binds `tape`.
// It starts with a word for each block, which holds the quad at which that block's record starts.
// A record's first word names its block, so that a word left over from an earlier claim does no harm.

#import maxwell/tiled/storage

// E's planes, and then H's.
const TAPED_PLANES = select(3, 6, FULL);

// 0 if it has none.
fn record_of(block: i32) -> i32 {
    let record = tape[block >> 2u][block & 3];
    if record != 0 && tape[record].x == block {
        return record;
    }
    return 0;
}

fn taped_quad(record: i32, steps_back: i32, plane: i32) -> i32 {
    return record + RECORD_HEAD + ((steps_back - 1) * TAPED_PLANES + plane) * BLOCK_QUADS;
}
