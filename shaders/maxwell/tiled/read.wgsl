// The fields one value at a time, for whatever is not the stepping itself. Nodes may lie one cell outside the box.

#import maxwell/tiled/storage

@group(2) @binding(0) var<uniform> mesh: Mesh;
@group(2) @binding(1) var<storage, read> blocks: array<vec2i>;
@group(2) @binding(2) var<storage, read> tables: array<f32>;
@group(2) @binding(3) var<storage, read> stored_e: array<f32>;
@group(2) @binding(4) var<storage, read> stored_h: array<f32>;

// A step along an axis, or none along the axis that 2D lacks.
fn unit(axis: i32) -> vec3i {
    return vec3i(i32(axis == 0), i32(axis == 1), i32(axis == 2 && AXES == 3));
}

fn float_of(plane: i32, node: vec3i) -> i32 {
    let cell = node + mesh.margin.xyz;
    return 4 * field_quad(plane, cell) + (cell.x & 3);
}

fn has_electric(axis: i32) -> bool {
    return AXES == 3 || (axis == 2) != TE;
}

fn has_magnetic(axis: i32) -> bool {
    return AXES == 3 || (axis == 2) == TE;
}

fn electric(axis: i32, node: vec3i) -> f32 {
    if !has_electric(axis) {
        return 0.0;
    }
    return stored_e[float_of(plane_of(axis), node)];
}

// Half a step before E.
fn magnetic(axis: i32, node: vec3i) -> f32 {
    if !has_magnetic(axis) {
        return 0.0;
    }
    return stored_h[float_of(plane_of(axis), node)];
}

fn electric_part(axis: i32, node: vec3i) -> f32 {
    let behind = node - unit(axis);
    // Nothing lies beyond a wall to average with.
    let is_at_wall = node[axis] + mesh.margin[axis] == mesh.low_wall[axis] || node[axis] + mesh.margin[axis] == mesh.high_wall[axis];
    return select(0.5, 1.0, is_at_wall) * (electric(axis, node) + electric(axis, behind));
}

fn electric_at_node(node: vec3i) -> vec3f {
    return vec3f(electric_part(0, node), electric_part(1, node), electric_part(2, node));
}
