// What an instrument has found so far.

struct Tally {
    count: u32,
    // The fraction of a draw that is still owed, and all that have been due.
    carry: f32,
    due: f32,
    padding: f32,
    outcome: vec4f,
#if DRAWS
    found: array<atomic<u32>, BIN_SLOTS>,
#else
    found: array<u32, BIN_SLOTS>,
#endif
    expected: array<f32, BIN_SLOTS>,
    // A ring of the latest outcomes. Each `w` is a random share of the weight there.
    dots: array<vec4f, MOST_DOTS>,
}
