// The stages before and after the Fourier transform of a space-time diagram.

#import common/lattice

@group(0) @binding(0) var<uniform> spectral: Spectral;
@group(1) @binding(0) var<storage, read_write> waves: array<vec2f>;
// The bits of the highest power, which order as the numbers do.
@group(1) @binding(1) var<storage, read_write> highest: atomic<u32>;
@group(1) @binding(2) var<storage, read_write> decibels: array<f32>;

// Resamples each row to a power of two, under a Hann window over the rows recorded so far.
@compute @workgroup_size(CELL_GROUP)
fn taper(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= spectral.size.x {
        return;
    }
    let along = f32(id.x) / f32(spectral.size.x);
    let place = vec3f(along * f32(spectral.lattice.counts.x), 0.0, 0.0);
    let age = f32(spectral.size.y - id.y) / f32(spectral.filled + 1u);
    var window = select(0.0, 0.5 - 0.5 * cos(TAU * age), age < 1.0);
    // Ends that do not join would spread each wave over all wave numbers.
    window *= select(0.5 - 0.5 * cos(TAU * along), 1.0, spectral.lattice.periodic.x == 1);
    let value = interpolate(spectral.lattice, vec3i(0, i32(id.y), 0), place).x;
    waves[id.y * spectral.size.x + id.x] = vec2f(window * value, 0.0);
    if all(id.xy == vec2u(0u)) {
        atomicStore(&highest, 0u);
    }
}

// The table starts at the most negative wave number.
fn power_at(bin: vec2u) -> f32 {
    let size = spectral.size;
    let wave = waves[bin.y * size.x + (bin.x + size.x / 2u) % size.x] / f32(size.x * size.y);
    return dot(wave, wave);
}

// One invocation a row.
@compute @workgroup_size(CELL_GROUP)
fn find_highest(@builtin(global_invocation_id) id: vec3u) {
    var most = 0.0;
    for (var column = 0u; column < spectral.size.x; column++) {
        most = max(most, power_at(vec2u(column, id.x)));
    }
    atomicMax(&highest, bitcast<u32>(most));
}

@compute @workgroup_size(CELL_GROUP)
fn compare(@builtin(global_invocation_id) id: vec3u) {
    if id.x < spectral.size.x {
        let share = power_at(id.xy) / max(bitcast<f32>(atomicLoad(&highest)), 1e-30);
        decibels[id.y * spectral.size.x + id.x] = 3.0103 * log2(max(share, 1e-20));
    }
}
