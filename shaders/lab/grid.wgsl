// Numbers the invocations of the lab's kernels. A few more than were asked for may run.

#import common/dispatch

const GROUP = 256u;

struct Place {
    @builtin(workgroup_id) group: vec3u,
    @builtin(local_invocation_index) local: u32,
}

// `groups` comes apart, since for DirectX naga fills in `num_workgroups` only where an entry point reads it.
fn invocation(place: Place, groups: vec3u) -> u32 {
    return flat_group(place.group, groups) * GROUP + place.local;
}
