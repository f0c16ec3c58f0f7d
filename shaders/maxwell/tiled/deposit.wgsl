// Ampère's law for the current of one charge in one step.

#import common/dispatch
#import maxwell/cloud
#import maxwell/tiled/tables

@group(0) @binding(0) var<uniform> moved: Move;
@group(1) @binding(0) var<storage, read_write> e: array<f32>;

const WALL_NODES = vec3i();

fn drive(axis: i32, node: vec3i, own: vec3f, b: vec3f, c: vec3f) {
    let is_on_wall = (node == vec3i(0)) & (mesh.low_wall.xyz >= vec3i(0)) & (vec3i(0, 1, 2) != vec3i(axis));
    if any(is_on_wall) {
        return;
    }
    var current = moved.density[axis] * crossing(own, b, c);
    // In the absorbing layer a face is wider than it looks. The current is thinned as a difference of H across it is,
    // by way of the layer's memory; or where two layers cross, for the shallower one, as it would be once at rest.
    let sides = vec2i(axis + 1, axis + 2) % 3;
    let shrinks = vec2f(shrinking(sides.x, false, node), shrinking(sides.y, false, node));
    let along = select(sides.x, sides.y, shrinks.y < shrinks.x);
    if min(shrinks.x, shrinks.y) < 1.0 {
        current *= max(shrinks.x, shrinks.y);
        let cell = node + mesh.margin.xyz;
        let gain = tables[4 * profile_quad(along, false, cell[along]) + (cell[along] & 3) + 4];
        let psi = 4 * psi_quad(along, i32(FULL && along == sides.x), cell) + (cell.x & 3);
        e[psi] += gain * select(current, -current, along == sides.x) / mesh.courant[along];
        current *= 1.0 + gain;
    }
    e[float_of(plane_of(axis), node)] -= coefficient(ELECTRIC_GAIN + plane_of(axis), node) * current;
}

@compute @workgroup_size(64)
fn deposit(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) own: u32,
) {
    let counts = min(moved.extent.xyz, mesh.cells.xyz);
    let offset = numbered_node(flat_group(group, groups) * 64u + own, counts);
    let unwrapped = moved.first.xyz + offset;
    let is_past = unwrapped >= mesh.cells.xyz;
    if offset.z >= counts.z || any(is_past & (mesh.low_wall.xyz >= vec3i(0))) {
        return;
    }
    let node = select(unwrapped, unwrapped - mesh.cells.xyz, is_past);
    let x = shares(0, offset.x);
    let y = shares(1, offset.y);
    let z = shares(2, offset.z);
    drive(0, node, x, y, z);
    drive(1, node, y, z, x);
    if AXES == 3 {
        drive(2, node, z, x, y);
    }
}
