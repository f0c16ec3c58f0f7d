// The particle push: Boris's scheme for the momentum, then a straight move as far as the walls allow.

#import particles/boris
#import particles/gather
#import particles/store

struct Path {
    // Half a step on, and before any bounce.
    u: vec3f,
    velocity: vec3f,
    // In units of position: the true move, the nearest whole one, and what the walls leave of that.
    exact: vec3f,
    whole: vec3i,
    travel: vec3i,
    bounced: vec3<bool>,
    // A lost particle goes as far as the wall, and so takes all its charge with it.
    is_lost: bool,
}

// Within ±½, and evenly spread over the steps by the golden section.
fn dither_at(step: u32) -> f32 {
    return f32(bitcast<i32>(step * GOLDEN_SECTION) >> 9u) / f32(1 << 23u);
}

// With a `dither` that is evenly spread over the steps, moves of under a unit add up to the true one.
fn path_of(particle: Particle, fields: Fields, dither: vec3f) -> Path {
    let kicks = kicks_of(particle, fields);
    let u = boris_push(particle.u, kicks.e, kicks.b);
    let velocity = velocity_of(u);
    let exact = velocity * population.light_travel.xyz;
#if FAR
    // The audit stops a run whose particles come near this.
    let reach = (min(population.cells.xyz, vec3i(FARTHEST_MOVE)) << vec3u(population.offset_bits)) - 1;
#else
    // Light crosses less than a cell a step. The clamp keeps a particle that has blown up on the grid as well.
    let reach = vec3i((1 << population.offset_bits) - 1);
#endif
    let whole = clamp(vec3i(round(exact + dither)), -reach, reach) * USED;

    let bits = vec3u(population.offset_bits);
    let cell = cell_of(particle.position);
    let offset = offset_of(particle.position);
    let end = offset + whole;
    let arrival = cell + (end >> bits);
    let low = select((arrival < population.walls[0].xyz) & (whole < vec3i(0)), vec3(false), PERIODIC);
    let high = select((arrival >= population.walls[1].xyz) & (whole > vec3i(0)), vec3(false), PERIODIC);
    let is_lost = (low | high) & (select(population.absorbs[0].xyz, population.absorbs[1].xyz, high) != vec3i(0));
    let wall = (select(population.walls[0].xyz, population.walls[1].xyz, high) - cell) << bits;
    let travel = select(whole, select(2 * wall - 1 - end, wall, is_lost) - offset, low | high);
    return Path(u, velocity, exact, whole, travel, low | high, any(is_lost));
}

fn moved(particle: Particle, path: Path) -> Particle {
    let bits = vec3u(population.offset_bits);
    let cell = cell_of(particle.position) + ((offset_of(particle.position) + path.travel) >> bits);
    let turns = select(vec3i(0), vec3i(cell < vec3i(0)) - vec3i(cell >= population.cells.xyz), PERIODIC);
    let position = particle.position + vec3u(path.travel) + (vec3u(turns * population.cells.xyz) << bits);
    return Particle(position * vec3u(USED), select(path.u, -path.u, path.bounced));
}
