// Where a particle is, and the fields that it feels there.
// A particle is one vec4u, so that it moves in one access: its fixed-point position, then the bits of u = γv.

fn momentum_of(particle: vec4u) -> vec3f {
    return bitcast<vec3f>(particle.yzw);
}

fn cell_of(position: u32) -> i32 {
    return i32(position >> population.offset_bits);
}

// The fixed-point distance from the cell's left node.
fn offset_of(position: u32) -> i32 {
    return i32(position & ((1u << population.offset_bits) - 1u));
}

fn in_cells(offset: i32) -> f32 {
    return f32(offset) * population.cells_per_unit;
}

// The components that sit on a node.
fn node_fields(cell: Cell) -> vec2f {
    return cell.e.yz;
}

// Those that sit half a cell to its right.
fn middle_fields(cell: Cell) -> vec4f {
    return vec4f(cell.b.xyz, cell.e.x);
}

// −1 if the nearest middles are those of the previous cell and this one; 0 for this one and the next.
fn first_middle(offset: i32) -> i32 {
    return (offset >> (population.offset_bits - 1u)) - 1;
}

// The two nodes and the two middles on either side of a particle.
struct Surroundings {
    left_node: vec2f,
    right_node: vec2f,
    left_middle: vec4f,
    right_middle: vec4f,
}

// For an index no more than two periods below the grid.
fn wrapped(index: i32) -> u32 {
    return u32(index + 2 * population.cells) % u32(population.cells);
}

fn surroundings_on_grid(cell: i32, offset: i32) -> Surroundings {
    let middle = cell + first_middle(offset);
    return Surroundings(
        node_fields(grid[cell]),
        node_fields(grid[wrapped(cell + 1)]),
        middle_fields(grid[wrapped(middle)]),
        middle_fields(grid[wrapped(middle + 1)]),
    );
}

// The fields times q dt / 2m.
struct Kicks {
    electric: vec3f,
    magnetic: vec3f,
}

fn kicks_within(around: Surroundings, offset: i32) -> Kicks {
    let fraction = in_cells(offset);
    let node = around.left_node + fraction * (around.right_node - around.left_node);
    let past_middle = fraction - 0.5 - f32(first_middle(offset));
    let middle = around.left_middle + past_middle * (around.right_middle - around.left_middle);
    return Kicks(population.kick * vec3f(middle.w, node), population.kick * (middle.xyz + population.background_b.xyz));
}
