// Fills the margins of one periodic axis from the far side of the box.

#import common/dispatch
#import common/math

@group(0) @binding(0) var<uniform> wrapping: Wrapping;
@group(1) @binding(0) var<uniform> mesh: Mesh;
@group(1) @binding(1) var<storage, read_write> e: array<f32>;
@group(1) @binding(2) var<storage, read_write> h: array<f32>;

fn float_at(cell: vec3i) -> i32 {
    return wrapping.slab.w + (cell.z * wrapping.slab.y + cell.y) * wrapping.slab.x + cell.x;
}

@compute @workgroup_size(256)
fn wrap_margins(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) own: u32,
) {
    let is_axis = vec3u(0u, 1u, 2u) == wrapping.arrays.zzz;
    let margin = mesh.margin.xyz;
    let size = vec3u(select(wrapping.slab.xyz, 2 * margin, is_axis));
    let number = flat_group(group, groups) * 256u + own;
    let place = vec3i(vec3u(number % size.x, number / size.x % size.y, number / size.x / size.y));
    if place.z >= i32(size.z) {
        return;
    }
    let cell = place + select(vec3i(0), mesh.cells.xyz, is_axis & (place >= margin));
    // Later axes copy these margins along with the rest, which fills the corners.
    let axis = wrapping.arrays.z;
    let mirrored = select(cell, margin + wrap(cell[axis] - margin[axis], mesh.cells[axis]), is_axis);
    let stride = wrapping.slab.x * wrapping.slab.y * wrapping.slab.z;
    for (var n = 0; n < i32(wrapping.arrays.x); n++) {
        e[float_at(cell) + n * stride] = e[float_at(mirrored) + n * stride];
    }
    for (var n = 0; n < i32(wrapping.arrays.y); n++) {
        h[float_at(cell) + n * stride] = h[float_at(mirrored) + n * stride];
    }
}
