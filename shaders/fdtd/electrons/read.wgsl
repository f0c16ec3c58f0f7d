// The electrons as fields, for pictures and totals.

#import common/boris

@group(2) @binding(0) var<uniform> swarm: Swarm;
@group(2) @binding(1) var<storage, read> electrons: array<Electron>;
@group(2) @binding(2) var<storage, read> tracks: array<vec4f>;
@group(2) @binding(3) var<storage, read> spectrum: array<u32>;

fn freedom(node: vec3i) -> f32 {
    return f32(electrons[node.x].cell.w == 0);
}

fn position_of(node: vec3i) -> vec3f {
    return swarm.corner.xyz + (vec3f(electrons[node.x].cell.xyz) + electrons[node.x].offset.xyz) * swarm.spacing.xyz;
}

fn point(node: vec3i) -> vec4f {
    return vec4f(position_of(node), select(-1.0, kinetic_energy(electrons[node.x].momentum.xyz), freedom(node) > 0.0));
}

// Whether it is free, its reflections, and its energy if it is free.
fn tally(node: vec3i) -> vec4f {
    let momentum = electrons[node.x].momentum;
    return vec4f(freedom(node), momentum.w, freedom(node) * kinetic_energy(momentum.xyz), 0.0);
}

fn free_position(node: vec3i) -> vec4f {
    return freedom(node) * vec4f(position_of(node), 1.0);
}

fn free_velocity(node: vec3i) -> vec4f {
    let u = electrons[node.x].momentum.xyz;
    return freedom(node) * vec4f(u * inverseSqrt(1.0 + dot(u, u)), 1.0);
}

fn track_point(node: vec3i) -> vec4f {
    return tracks[1 + node.y * TRACK_POINTS + (i32(tracks[0].x) + 1 + node.x) % TRACK_POINTS];
}

fn spectrum_bin(node: vec3i) -> vec4f {
    return vec4f(log(1.0 + f32(spectrum[node.x])) / log(10.0), 0.0, 0.0, 0.0);
}
