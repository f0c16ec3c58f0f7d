// Counts the free electrons by energy. The last bin also takes all that are faster.

#import common/boris

@group(1) @binding(0) var<uniform> swarm: Swarm;
@group(1) @binding(1) var<storage, read> electrons: array<Electron>;
@group(1) @binding(2) var<storage, read_write> spectrum: array<atomic<u32>>;

var<workgroup> counts: array<atomic<u32>, 256>;

@compute @workgroup_size(256)
fn count_energies(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) own: u32,
) {
    atomicStore(&counts[own], 0u);
    workgroupBarrier();
    for (var number = group.x * 256u + own; number < swarm.count; number += groups.x * 256u) {
        let share = kinetic_energy(electrons[number].momentum.xyz) / swarm.highest_energy;
        atomicAdd(&counts[min(u32(share * SPECTRUM_BINS), SPECTRUM_BINS - 1u)], u32(electrons[number].cell.w == 0));
    }
    workgroupBarrier();
    if own < SPECTRUM_BINS {
        atomicAdd(&spectrum[own], atomicLoad(&counts[own]));
    }
}
