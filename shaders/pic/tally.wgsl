// Turns the species' integer tallies into one density.

@group(0) @binding(0) var<uniform> mesh: Mesh;
// The charge density that one particle of each species gives a cell.
@group(1) @binding(0) var<storage, read> weights: array<f32>;

fn tally_index(species: u32, component: u32, cell: u32) -> u32 {
    return (species * COMPONENTS + component) * mesh.cells + cell;
}

fn weighted_sum(component: u32, cell: u32) -> f32 {
    var sum = 0.0;
    for (var species = 0u; species < mesh.species; species++) {
        let tally = tallies[tally_index(species, component, cell)];
        // The low word is read as signed, so that a small negative sum loses nothing.
        sum += weights[species] * (f32(tally.y - (tally.x >> 31u)) * 4294967296.0 + f32(tally.x));
    }
    return sum;
}

fn previous(cell: u32) -> u32 {
    return select(cell, mesh.cells, cell == 0u) - 1u;
}

fn next(cell: u32) -> u32 {
    return select(cell + 1u, 0u, cell + 1u == mesh.cells);
}
