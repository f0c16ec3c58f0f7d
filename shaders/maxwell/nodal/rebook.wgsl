// The conserved energy depends on the time step, so a change of step is booked as a flow.

#import maxwell/nodal/mesh
#import maxwell/nodal/energy
#import maxwell/nodal/flow

@group(1) @binding(0) var<storage, read> grid: array<Cell>;
@group(1) @binding(1) var<storage, read_write> flows: array<vec2f>;

fn book(index: u32, sign: f32) {
    if i32(index) < node_total() {
        add_flow(index, sign * energy_around(node_at(index)));
    }
}

// With the old step.
@compute @workgroup_size(CELL_GROUP)
fn withdraw(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    book(own_index(id, groups), -1.0);
}

// With the new one.
@compute @workgroup_size(CELL_GROUP)
fn pay_in(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    book(own_index(id, groups), 1.0);
}
