// New particles enter through a surface. Each starts with all of its charge on that, so Gauss's law goes on holding.
// Newcomer k takes a free id among those that are k modulo their count, so the outcome is the same in any order.

#import common/random
#import particles/climb
#import particles/esirkepov
#import particles/particle
#import particles/store
#import particles/traffic

@group(0) @binding(0) var<uniform> feeding: Feeding;
@group(1) @binding(0) var<storage, read_write> particles: array<vec4u>;
@group(1) @binding(1) var<uniform> population: Population;
@group(1) @binding(3) var<storage, read_write> transverse: array<u32>;
@group(1) @binding(4) var<storage, read> slots: array<u32>;
@group(1) @binding(5) var<storage, read_write> traffic: array<atomic<u32>>;
@group(1) @binding(6) var<storage, read> gates: array<Gate>;
// Evenly spread over the flux. For an emitter, x is along the gate's heading.
@group(1) @binding(7) var<storage, read> momenta: array<vec4f>;
@group(1) @binding(8) var<storage, read> grid: array<Cell>;

const COMPONENTS = 3;

struct Site {
    cell: vec3i,
}

fn add_near(site: Site, component: i32, hop: vec3i, amount: i32) {
    add_to_grid(component, site.cell + hop, amount * feeding.deposits);
}

fn gate_at(share: f32) -> Gate {
    var low = 0u;
    var high = feeding.gates - 1u;
    while low < high {
        let middle = (low + high) / 2u;
        if gates[middle].running_share < share {
            low = middle + 1u;
        } else {
            high = middle;
        }
    }
    return gates[low];
}

fn free_slot(newcomer: u32) -> u32 {
    let length = population.count / feeding.count;
    var place = hashed(feeding.seed + newcomer) % max(length, 1u);
    for (var tried = 0u; tried < length; tried++) {
        let slot = slots[place * feeding.count + newcomer];
        if particles[slot].x == ABSENT {
            return slot;
        }
        place = (place + feeding.stride) % length;
    }
    return ABSENT;
}

// Brings a newcomer's charge to its gate from the wall behind, so that a gun in free space does not charge up.
fn wire(gate: Gate) {
    let normal = next_along(gate.axis);
    let place = dot(gate.node.xyz, normal);
    let links = select(vec2i(place, dot(grid_cells(), normal)), vec2i(0, place), gate.way > 0);
    var field = 0.0;
    for (var link = links.x; link < links.y; link++) {
        let node = gate.node.xyz + (link - place) * normal;
        add_to_grid(gate.axis, node, gate.way << population.charge_bits);
        field += dot(grid[index_of(node)].e.xyz, vec3f(normal));
    }
    // The field's work goes to the gun's supply, or comes from it.
    let cell = f32(gate.way << population.offset_bits) / dot(population.light_travel.xyz, vec3f(normal));
    let work = 2.0 * population.kick * field * cell;
    count_energy(select(u32(ENTERED), u32(LEFT), work > 0.0), abs(work));
}

@compute @workgroup_size(PARTICLE_GROUP)
fn feed(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) invocation: u32,
) {
    let newcomer = flat_group(group, groups) * PARTICLE_GROUP + invocation;
    if newcomer >= feeding.count {
        return;
    }
    let slot = free_slot(newcomer);
    if slot == ABSENT {
        add_traffic(TURNED_AWAY * TRAFFIC_BINS, 1u);
        return;
    }
    let seed = feeding.seed;
    let gate = gate_at((f32(newcomer) + uniform_random(seed, newcomer, 0u)) / f32(feeding.count));
    let normal = next_along(gate.axis);
    let is_normal = normal > vec3i();
    var u = momenta[u32(uniform_random(seed, newcomer, 1u) * f32(arrayLength(&momenta)))].xyz;
    if feeding.turns != 0u {
        let side = normalize(cross(gate.heading.xyz, vec3f(next_along((gate.axis + 1) % 3))));
        u = mat3x3f(gate.heading.xyz, side, cross(gate.heading.xyz, side)) * u;
    }

    let unit = 1 << population.offset_bits;
    let draws = vec3f(uniform_random(seed, newcomer, 2u), uniform_random(seed, newcomer, 3u), uniform_random(seed, newcomer, 4u));
    let flight = min(vec3i(abs(velocity_of(u)) * population.light_travel.xyz * draws), vec3i(unit - 2));
    // A solid would take back what lay within half a cell of it.
    let depth = gate.way * (flight + 1 + feeding.clearance * unit / 2);
    let given = u;
    if feeding.is_pinned != 0u {
        let out = climbed(u, gate.node.xyz + min(gate.way, 0) * normal, gate.axis, dot(depth, normal));
        if out.w == 0.0 {
            return;
        }
        u = out.xyz;
    }
    var across = vec3i(draws * f32(unit)) - i32(feeding.is_pinned) * unit / 2;
    across = select(select(across, abs(across), on_low_wall(gate.node.xyz)), -abs(across) - 1, on_high_wall(gate.node.xyz));
    let offset = select(across, depth, is_normal) * ALONG;

    first_row = population.index * COPIES * COMPONENTS;
    if feeding.is_wired != 0u && !any(PERIODIC & is_normal) {
        wire(gate);
    }
    let start = cloud_at(select(offset, vec3i(), is_normal), is_normal | vec3(feeding.is_pinned != 0u));
    deposit_between(Site(gate.node.xyz), start, cloud_at(offset, vec3(false)), vec3f());
    let cell = on_grid(gate.node.xyz + (offset >> vec3u(population.offset_bits)));
    store_particle(slot, Particle((vec3u(cell) << vec3u(population.offset_bits)) | vec3u(offset & vec3i(unit - 1)), u));
    count_particle(ENTERED, given);
}
