// Numbers the invocations of the lab's kernels. A few more than were asked for may run.

#import common/dispatch

const GROUP = 256u;

struct Place {
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) local: u32,
}

fn invocation(place: Place) -> u32 {
    return flat_group(place.group, place.groups) * GROUP + place.local;
}
