// Bilinear interpolation on a plane. Components that share a place on the Yee cell travel together.

// Each holds the four values around a particle, with x running fastest.
struct Surroundings {
    ex_by: mat4x2f,
    ey_bx: mat4x2f,
    ez: vec4f,
    bz: vec4f,
}

fn ex_by(node: vec2i) -> vec2f {
    let index = flat_index(vec2i(flat_middle(node).x, node.y));
    return vec2f(grid[index].e.x, grid[index].b.y);
}

fn ey_bx(node: vec2i) -> vec2f {
    let index = flat_index(vec2i(node.x, flat_middle(node).y));
    return vec2f(grid[index].e.y, grid[index].b.x);
}

fn ez(node: vec2i) -> f32 {
    return grid[flat_index(node)].e.z;
}

fn bz(node: vec2i) -> f32 {
    return grid[flat_index(flat_middle(node))].b.z;
}

fn surroundings_on_grid(cell: vec2i, offset: vec2i) -> Surroundings {
    let middle = cell + first_middle(offset);
    let along = vec2i(middle.x, cell.y);
    let across = vec2i(cell.x, middle.y);
    return Surroundings(
        mat4x2f(ex_by(along), ex_by(along + RIGHT), ex_by(along + ABOVE), ex_by(along + 1)),
        mat4x2f(ey_bx(across), ey_bx(across + RIGHT), ey_bx(across + ABOVE), ey_bx(across + 1)),
        vec4f(ez(cell), ez(cell + RIGHT), ez(cell + ABOVE), ez(cell + 1)),
        vec4f(bz(middle), bz(middle + RIGHT), bz(middle + ABOVE), bz(middle + 1)),
    );
}

fn bilinear(x: f32, y: f32) -> vec4f {
    return vec4f(1.0 - x, x, 1.0 - x, x) * vec4f(1.0 - y, 1.0 - y, y, y);
}

fn fields_within(around: Surroundings, past_node: vec2f, past_middle: vec2f) -> Fields {
    let along = around.ex_by * bilinear(past_middle.x, past_node.y);
    let across = around.ey_bx * bilinear(past_node.x, past_middle.y);
    return Fields(
        vec3f(along.x, across.x, dot(around.ez, bilinear(past_node.x, past_node.y))),
        vec3f(across.y, along.y, dot(around.bz, bilinear(past_middle.x, past_middle.y))),
    );
}

#if PUSH
var<workgroup> patch_ex_by: array<vec2f, SLOTS>;
var<workgroup> patch_ey_bx: array<vec2f, SLOTS>;
var<workgroup> patch_ez: array<f32, SLOTS>;
var<workgroup> patch_bz: array<f32, SLOTS>;

fn fill_flat_patch(slot: i32, node: vec2i) {
    patch_ex_by[slot] = ex_by(node);
    patch_ey_bx[slot] = ey_bx(node);
    patch_ez[slot] = ez(node);
    patch_bz[slot] = bz(node);
}

fn surroundings_in_patch(slot: i32, offset: vec2i) -> Surroundings {
    let back = first_middle(offset) * vec2i(1, PATCH);
    let node = slot + vec4i(0, 1, PATCH, PATCH + 1);
    let along = node + back.x;
    let across = node + back.y;
    let middle = along + back.y;
    return Surroundings(
        mat4x2f(patch_ex_by[along.x], patch_ex_by[along.y], patch_ex_by[along.z], patch_ex_by[along.w]),
        mat4x2f(patch_ey_bx[across.x], patch_ey_bx[across.y], patch_ey_bx[across.z], patch_ey_bx[across.w]),
        vec4f(patch_ez[node.x], patch_ez[node.y], patch_ez[node.z], patch_ez[node.w]),
        vec4f(patch_bz[middle.x], patch_bz[middle.y], patch_bz[middle.z], patch_bz[middle.w]),
    );
}
#endif
