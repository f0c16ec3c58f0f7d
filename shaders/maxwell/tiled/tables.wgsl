// The grid and its materials, one value at a time. Nodes may lie two cells outside the box.

#import common/dispatch
#import maxwell/tiled/storage

@group(2) @binding(0) var<uniform> mesh: Mesh;
@group(2) @binding(1) var<storage, read> blocks: array<vec2i>;
@group(2) @binding(2) var<storage, read> tables: array<f32>;

// A step along an axis, or none along the axis that 2D lacks.
fn unit(axis: i32) -> vec3i {
    return vec3i(i32(axis == 0), i32(axis == 1), i32(axis == 2 && AXES == 3));
}

fn float_of(plane: i32, node: vec3i) -> i32 {
    let cell = node + mesh.margin.xyz;
    return 4 * field_quad(plane, cell) + (cell.x & 3);
}

fn has_electric(axis: i32) -> bool {
    return FULL || (axis == 2) != TE;
}

fn has_magnetic(axis: i32) -> bool {
    return FULL || (axis == 2) == TE;
}

fn coefficient(plane: i32, node: vec3i) -> f32 {
    let cell = node + mesh.margin.xyz;
    return tables[4 * (blocks[block_of(cell)].x + plane * BLOCK_QUADS + quad_in_block(cell)) + (cell.x & 3)];
}

fn magnetization(axis: i32, node: vec3i) -> f32 {
#if MAGNETIZED
    if has_magnetic(axis) {
        return coefficient(MAGNETIZATION + plane_of(axis), node);
    }
#endif
    return 0.0;
}

// One over the stretch that a steady field meets along an axis, at a node or past it. It is 1 outside the absorbing layer.
fn shrinking(axis: i32, is_between: bool, node: vec3i) -> f32 {
#if STEADY
    if axis < AXES {
        let along = node[axis] + mesh.margin[axis];
        let at = 4 * profile_quad(axis, is_between, along) + (along & 3);
        return 1.0 + tables[at + 4] / max(1.0 - tables[at], 1e-30);
    }
#endif
    return 1.0;
}
