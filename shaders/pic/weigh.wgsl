// Deposits one species' charge on the nodes. Only probes and pictures need it.

#import pic/window

const COMPONENTS = 1;

@compute @workgroup_size(WINDOW)
fn weigh(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) invocation: u32,
) {
    let chunk = open_chunk(flat_group(group, groups));
    clear_window(i32(invocation));
    workgroupBarrier();
    for (var n = chunk.first + invocation; n < chunk.end; n += WINDOW) {
        let position = particles[n].x;
        let cell = cell_of(position);
        let slot = slot_of(cell, chunk.origin);
        let right = charge_offset(offset_of(position));
        let left = (1 << population.charge_bits) - right;
        if is_in_window(slot) {
            add_to_window(0, slot, left);
            add_to_window(0, slot + 1, right);
        } else {
            add_to_grid(0, cell, left);
            add_to_grid(0, cell + 1, right);
        }
    }
    workgroupBarrier();
    flush_window(i32(invocation), chunk.origin);
}
