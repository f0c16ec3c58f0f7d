// The fields one value at a time, for whatever is not the stepping itself. Nodes may lie one cell outside the box.
// With PAST, the importer declares `steps_back`, and may set it to read from the tape.

#import maxwell/tiled/tables

@group(2) @binding(3) var<storage, read> stored_e: array<f32>;
@group(2) @binding(4) var<storage, read> stored_h: array<f32>;
#if PAST
#import maxwell/tiled/tape

@group(2) @binding(5) var<storage, read> tape: array<vec4i>;

// With no branch, so that the waits of many such reads overlap.
fn taped(plane: i32, node: vec3i, back: i32) -> f32 {
    let cells = mesh.cells.xyz;
    let turns = (vec3i(node < vec3i(0)) - vec3i(node >= cells) - vec3i(node >= 2 * cells)) * vec3i(1, 1, AXES - 2);
    let cell = node + turns * cells + mesh.margin.xyz;
    let block = block_of(cell);
    let word = tape[taped_quad(tape[block >> 2u][block & 3], back, plane) + quad_in_block(cell)][cell.x & 3];
    let is_beyond_wall = any((turns != vec3i(0)) & (mesh.low_wall.xyz >= vec3i(0)));
    return select(bitcast<f32>(word), 0.0, is_beyond_wall);
}
#endif

fn electric(axis: i32, node: vec3i) -> f32 {
    if !has_electric(axis) {
        return 0.0;
    }
    let now = stored_e[float_of(plane_of(axis), node)];
#if PAST
    return select(now, taped(plane_of(axis), node, steps_back), steps_back > 0);
#else
    return now;
#endif
}

// Half a step before E.
fn magnetic(axis: i32, node: vec3i) -> f32 {
    if !has_magnetic(axis) {
        return 0.0;
    }
    let now = stored_h[float_of(plane_of(axis), node)];
#if PAST
    return select(now, taped(ELECTRIC_PLANES + plane_of(axis), node, steps_back), steps_back > 0);
#else
    return now;
#endif
}

// Of the edges on either side of a node. Nothing lies beyond a wall to average with.
fn mean_weight(axis: i32, node: vec3i) -> f32 {
    let is_at_wall = node[axis] + mesh.margin[axis] == mesh.low_wall[axis] || node[axis] + mesh.margin[axis] == mesh.high_wall[axis];
    return select(0.5, 1.0, is_at_wall);
}

fn electric_part(axis: i32, node: vec3i) -> f32 {
    return mean_weight(axis, node) * (electric(axis, node) + electric(axis, node - unit(axis)));
}

fn electric_at_node(node: vec3i) -> vec3f {
    return vec3f(electric_part(0, node), electric_part(1, node), electric_part(2, node));
}
