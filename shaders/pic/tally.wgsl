// Reads the species' 64-bit tallies, for kernels that take one cell each.

@group(0) @binding(0) var<uniform> mesh: Mesh;
// The charge density that one particle of each species gives a cell.
@group(1) @binding(0) var<storage, read> weights: array<f32>;

fn tally(species: u32, component: u32, cell: u32) -> f32 {
    let first = (species * COPIES * COMPONENTS + component) * mesh.cells + cell;
    var sum = tallies[first];
    // Not a loop, which would wait for each copy in turn. Added as integers, so either may take any particle.
    const_assert COPIES <= 2;
    if COPIES == 2 {
        let second = tallies[first + COMPONENTS * mesh.cells];
        sum += second + vec2u(0u, u32(sum.x + second.x < sum.x));
    }
    // The low word is read as signed, so that a small negative sum loses nothing.
    return f32(i32(sum.y + (sum.x >> 31u))) * 4294967296.0 + f32(i32(sum.x));
}

fn tally_rows() -> u32 {
    return mesh.species * COPIES * COMPONENTS;
}

fn previous(cell: u32) -> u32 {
    return select(cell, mesh.cells, cell == 0u) - 1u;
}

fn next(cell: u32) -> u32 {
    return select(cell + 1u, 0u, cell + 1u == mesh.cells);
}
