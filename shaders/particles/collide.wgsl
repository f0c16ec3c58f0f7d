// Coulomb collisions by the binary method of Takizuka and Abe, in each pair's centre-of-momentum frame.
// One invocation takes one bin of `cells.wgsl`. Kinds 0 and 1 are the two species.

#import common/dispatch
#import common/math
#import common/random
#import maxwell/nodal/nodes
#import particles/boris

@group(0) @binding(0) var<uniform> colliding: Colliding;
@group(1) @binding(0) var<storage, read_write> particles: array<vec4u>;
@group(1) @binding(1) var<storage, read> ranked: array<u32>;
@group(1) @binding(2) var<storage, read> bin_ends: array<u32>;
#if UNLIKE
@group(1) @binding(3) var<storage, read_write> other_particles: array<vec4u>;
@group(1) @binding(4) var<storage, read> other_ranked: array<u32>;
@group(1) @binding(5) var<storage, read> other_bin_ends: array<u32>;
#endif

var<private> bin: u32;
var<private> starts: vec2u;
var<private> counts: vec2u;

fn grid_cells() -> vec3i {
    return colliding.cells.xyz;
}

fn momentum_of(kind: u32, number: u32) -> vec3f {
#if UNLIKE
    if kind == 1u {
        return bitcast<vec3f>(other_particles[other_ranked[starts.y + number]].yzw);
    }
#endif
    return bitcast<vec3f>(particles[ranked[starts.x + number]].yzw);
}

fn set_momentum(kind: u32, number: u32, u: vec3f) {
#if UNLIKE
    if kind == 1u {
        let slot = other_ranked[starts.y + number];
        other_particles[slot] = vec4u(other_particles[slot].x, bitcast<vec3u>(u));
        return;
    }
#endif
    let slot = ranked[starts.x + number];
    particles[slot] = vec4u(particles[slot].x, bitcast<vec3u>(u));
}

// The momentum that the first of a pair gains. ⟨tan²(θ/2)⟩ is `strength` over μ²u³, or in general p²u.
fn exchange(first: vec3f, second: vec3f, strength: f32, pair: u32) -> vec3f {
    let masses = colliding.masses;
    let energies = masses * (1.0 + vec2f(kinetic_energy(first), kinetic_energy(second)));
    let frame = (masses.x * first + masses.y * second) / (energies.x + energies.y);
    let gamma = inverseSqrt(max(1.0 - dot(frame, frame), 1e-12));
    let lean = gamma * gamma / (gamma + 1.0);
    // This form keeps its digits when one of the two is far heavier, or when both move together.
    let relative = (energies.y * masses.x * first - energies.x * masses.y * second) / (energies.x + energies.y);
    let p = relative + frame * (lean * dot(frame, relative));
    let size = length(p);
    if size < 1e-15 {
        return vec3f();
    }
    let speed = size * (inverseSqrt(size * size + masses.x * masses.x) + inverseSqrt(size * size + masses.y * masses.y));
    let variance = strength / max(size * size * speed, 1e-30);
    let seed = hashed(colliding.seed + bin);
    let draws = vec3f(uniform_random(seed, pair, 0u), uniform_random(seed, pair, 1u), uniform_random(seed, pair, 2u));
    // Box and Muller's normal deviate. Past a variance of 1 it would turn the pair back, so that is scattered evenly.
    let cosine = cos(TAU * (draws.y - 0.5));
    let squared = select(max(-2.0 * log(draws.x), 0.0) * cosine * cosine * variance, draws.x / (1.0 - draws.x), variance > 1.0);
    let along = p / size;
    let side = normalize(cross(along, select(vec3f(1.0, 0.0, 0.0), vec3f(0.0, 1.0, 0.0), abs(along.x) > 0.6)));
    let azimuth = TAU * (draws.z - 0.5);
    let across = normalize(cos(azimuth) * side + sin(azimuth) * cross(along, side));
    let change = 2.0 * size * (sqrt(squared) * across - squared * along) / (1.0 + squared);
    return change + frame * (lean * dot(frame, change));
}

// Where the weights differ, the particle that stands for more is turned only so often as the other's share of it.
fn collide_pair(numbers: vec2u, strength: f32, pair: u32) {
    let first = momentum_of(0u, numbers.x);
    let second = momentum_of(1u, numbers.y);
    let change = exchange(first, second, strength, pair);
    let turns = uniform_random(hashed(colliding.seed + bin), pair, 3u) * colliding.weights < colliding.weights.yx;
    set_momentum(0u, numbers.x, first + f32(turns.x) * change / colliding.masses.x);
    set_momentum(1u, numbers.y, second - f32(turns.y) * change / colliding.masses.y);
}

// The bin's momentum and kinetic energy.
fn sums() -> vec4f {
    var sum = vec4f();
    for (var number = 0u; number < counts.x + counts.y; number++) {
        let kind = u32(number >= counts.x);
        let u = momentum_of(kind, number - kind * counts.x);
        sum += colliding.masses[kind] * colliding.weights[kind] * vec4f(u, kinetic_energy(u));
    }
    return sum;
}

// Shifts all the momenta alike, and stretches them about their mean, until those sums are as `wanted`.
fn make_good(wanted: vec4f) {
    let mass = dot(vec2f(counts), colliding.masses * colliding.weights);
    let mean = wanted.xyz / mass;
    let least = mass * kinetic_energy(mean);
    for (var round = 0; round < 3; round++) {
        let now = sums();
        let heat = now.w - mass * kinetic_energy(now.xyz / mass);
        let stretch = select(1.0, sqrt(max(wanted.w - least, 0.0) / max(heat, 1e-30)), heat > 1e-5 * now.w);
        for (var number = 0u; number < counts.x + counts.y; number++) {
            let kind = u32(number >= counts.x);
            let own = number - kind * counts.x;
            set_momentum(kind, own, mean + stretch * (momentum_of(kind, own) - now.xyz / mass));
        }
    }
}

@compute @workgroup_size(CELL_GROUP)
fn collide(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u, @builtin(local_invocation_index) own: u32) {
    bin = flat_group(group, groups) * CELL_GROUP + own;
    if bin >= u32(node_total()) * colliding.groups {
        return;
    }
    let shares = node_shares(node_at(bin / colliding.groups));
    // Times a count of partners, this is `coulomb` q₁²q₂² n dt.
    let strength = colliding.strength * f32(colliding.groups) / (shares.x * shares.y * shares.z);
    starts.x = select(0u, bin_ends[max(bin, 1u) - 1u], bin > 0u);
    counts.x = bin_ends[bin] - starts.x;
#if UNLIKE
    starts.y = select(0u, other_bin_ends[max(bin, 1u) - 1u], bin > 0u);
    counts.y = other_bin_ends[bin] - starts.y;
    let fewer = min(counts.x, counts.y);
    if fewer == 0u {
        return;
    }
    let before = sums();
    for (var pair = 0u; pair < max(counts.x, counts.y); pair++) {
        collide_pair(vec2u(pair) % counts, strength * f32(fewer), pair);
    }
    if colliding.weights.x != colliding.weights.y {
        make_good(before);
    }
#else
    // Of an odd number, the last three meet one another, each pair at half the strength.
    let count = counts.x;
    let paired = select(count, max(count, 3u) - 3u, count % 2u == 1u);
    let triples = select(0u, 3u, count % 2u == 1u && count > 1u);
    for (var pair = 0u; pair < paired / 2u + triples; pair++) {
        let is_triple = pair >= paired / 2u;
        let numbers = select(2u * pair + vec2u(0u, 1u), paired + (pair + vec2u(0u, 1u)) % 3u, is_triple);
        collide_pair(numbers, strength * f32(count - 1u) * select(1.0, 0.5, is_triple), pair);
    }
#endif
}
