// The kinetic energy of the particles that have left and entered the box. It is summed in 64-bit integers, with a bin
// for every four binary orders of magnitude, so that the order of the additions changes no bit.
// The importer supplies `traffic`.

#import particles/boris

fn add_traffic(bin: u32, amount: u32) {
    let before = atomicAdd(&traffic[2u * bin], amount);
    if before + amount < before {
        atomicAdd(&traffic[2u * bin + 1u], 1u);
    }
}

// `account` is LEFT or ENTERED.
fn count_particle(account: u32, u: vec3f) {
    count_energy(account, kinetic_energy(u));
}

// In units of the particle's mc². Its sixteen leading bits count.
fn count_energy(account: u32, energy: f32) {
    let bits = bitcast<u32>(energy);
    let exponent = (bits >> 23u) & 255u;
    if exponent > 0u {
        add_traffic(account * TRAFFIC_BINS + exponent / 4u, (((bits >> 8u) & 0x7fffu) | 0x8000u) << (exponent % 4u));
    }
}
