// The charge density on each node, and by how much Gauss's law misses there.

#import pic/tally

const COMPONENTS = 1u;

@group(1) @binding(1) var<storage, read_write> tallies: array<vec2u>;
@group(1) @binding(2) var<storage, read> grid: array<Cell>;
@group(1) @binding(3) var<storage, read> background: array<f32>;
@group(1) @binding(4) var<storage, read_write> charges: array<vec2f>;

@compute @workgroup_size(CELL_GROUP)
fn total_charge(@builtin(global_invocation_id) id: vec3u) {
    let cell = id.x;
    if cell >= mesh.cells {
        return;
    }
    var density = background[cell];
    for (var species = 0u; species < mesh.species; species++) {
        density += weights[species] * mesh.charge_unit * tally(species, 0u, cell);
    }
    let divergence = (grid[cell].e.x - grid[previous(cell)].e.x) / mesh.spacing;
    charges[cell] = vec2f(density, divergence - density);
    for (var row = 0u; row < tally_rows(); row++) {
        tallies[row * mesh.cells + cell] = vec2u(0);
    }
}
