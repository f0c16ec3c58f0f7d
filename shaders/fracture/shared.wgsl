// What the fracture kernels share. The importer binds `bundle`, `control` and `vectors`.
//
// The phases: STARTING works out the residual of the last forces, after a break; ITERATING improves them;
// FLOODING waits for the crack to be traced; READY has forces that are right, and may break a fibre.

fn fibre_count() -> u32 {
    return bundle.cells.x * bundle.cells.y;
}

fn at(plane: u32, fibre: u32) -> u32 {
    return plane * fibre_count() + fibre;
}

// 1 for a whole fibre, and 0 for a broken one.
fn wholeness(fibre: u32) -> f32 {
    return f32(vectors[at(THRESHOLD, fibre)] > 0.0);
}
