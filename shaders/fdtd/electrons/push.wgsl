// Gathers the fields at each electron, pushes and moves it, and deals with what it runs into.

#import common/boris
#import common/dispatch
#import fdtd/derived

@group(0) @binding(0) var<uniform> pushing: Pushing;
@group(1) @binding(0) var<uniform> swarm: Swarm;
@group(1) @binding(1) var<storage, read> next_h: array<f32>;
@group(1) @binding(2) var<storage, read_write> electrons: array<Electron>;
@group(1) @binding(3) var<storage, read_write> tracks: array<vec4f>;

const ABSORB = 0;
const REFLECT = 1;
const CORNERS = 1 << AXES;
const IS_USED = vec3<bool>(true, true, AXES == 3);

fn corner_of(number: i32) -> vec3i {
    return (vec3i(number) >> vec3u(0u, 1u, 2u)) & vec3i(1);
}

fn weights_at(corner: vec3i, fraction: vec3f) -> vec3f {
    return select(1.0 - fraction, fraction, corner != vec3i(0));
}

// One component, interpolated from its own staggered places. B is the mean over its two half steps.
fn gather(is_magnetic: bool, axis: i32, cell: vec3i, offset: vec3f) -> f32 {
    if !select(has_electric(axis), has_magnetic(axis), is_magnetic) {
        return 0.0;
    }
    let is_staggered = (vec3i(0, 1, 2) == vec3i(axis)) != vec3<bool>(is_magnetic);
    let place = select(offset, offset - 0.5, is_staggered & IS_USED);
    var sum = 0.0;
    for (var number = 0; number < CORNERS; number++) {
        // Within half a cell of a wall, the last value inside stands for the one beyond.
        let wanted = cell + vec3i(floor(place)) + corner_of(number);
        let node = select(wanted, clamp(wanted, vec3i(0), mesh.cells.xyz - vec3i(is_staggered)), mesh.low_wall.xyz >= vec3i(0));
        let at = float_of(plane_of(axis), node);
        var value: f32;
        if is_magnetic {
            value = 0.5 * (stored_h[at] + next_h[at]) * permeability(axis, node);
        } else {
            value = stored_e[at];
        }
        let weights = weights_at(corner_of(number), fract(place));
        sum += weights.x * weights.y * weights.z * value;
    }
    return sum;
}

fn gather_vector(is_magnetic: bool, cell: vec3i, offset: vec3f) -> vec3f {
    return vec3f(gather(is_magnetic, 0, cell, offset), gather(is_magnetic, 1, cell, offset), gather(is_magnetic, 2, cell, offset));
}

// The gradient, in cells, of how much of the space is matter; then that share itself.
fn matter_at(cell: vec3i, offset: vec3f) -> vec4f {
    var sum = vec4f(0.0);
    for (var number = 0; number < CORNERS; number++) {
        let corner = corner_of(number);
        let seen = look(cell + corner);
        let weights = weights_at(corner, offset);
        let slopes = select(vec3f(0.0), 2.0 * vec3f(corner) - 1.0, IS_USED) * weights.yzx * weights.zxy;
        sum += max(seen.y, select(seen.x, 1.0, seen.x == 0.0 && seen.z > 0.0)) * vec4f(slopes, weights.x * weights.y * weights.z);
    }
    return sum;
}

fn advance(before: Electron) -> Electron {
    let kick = -0.5 * pushing.kick_time;
    let e = gather_vector(false, before.cell.xyz, before.offset.xyz);
    let b = gather_vector(true, before.cell.xyz, before.offset.xyz);
    var u = boris_push(before.momentum.xyz, kick * e, kick * b);
    let moved = before.offset.xyz + select(vec3f(0.0), u * inverseSqrt(1.0 + dot(u, u)) * mesh.courant.xyz, IS_USED);
    var cell = before.cell.xyz + vec3i(floor(moved));
    var offset = fract(moved);
    var fate = vec2i(0, i32(before.momentum.w));
    let rules = i32(before.offset.w);

    let is_periodic = mesh.low_wall.xyz < vec3i(0);
    cell = select(cell, (cell + mesh.cells.xyz) % mesh.cells.xyz, is_periodic);
    let is_below = (cell < swarm.low.xyz) & (u < vec3f(0.0));
    let is_out = is_below | ((cell >= swarm.high.xyz) & (u > vec3f(0.0)));
    if any(is_out) && (rules & 3) == REFLECT {
        let edge = select(swarm.high.xyz, swarm.low.xyz, is_below);
        cell = select(cell, 2 * edge - cell - 1, is_out);
        offset = select(offset, 1.0 - offset, is_out);
        u = select(u, -u, is_out);
        fate.y += 1;
    } else if any(is_out) {
        return Electron(vec4i(before.cell.xyz, 1), before.offset, vec4f(u, before.momentum.w));
    }
#if OBJECTS
    let matter = matter_at(cell, offset);
    let inward = matter.xyz / swarm.spacing.xyz;
    if matter.w > 0.5 && rules >> 2u == ABSORB {
        fate.x = 1;
    } else if matter.w > 0.5 && rules >> 2u == REFLECT && dot(u, inward) > 0.0 {
        u = reflect(u, normalize(inward));
        fate.y += 1;
    }
#endif
    return Electron(vec4i(cell, fate.x), vec4f(offset, before.offset.w), vec4f(u, f32(fate.y)));
}

fn record_track(track: u32, electron: Electron) {
    let position = swarm.corner.xyz + (vec3f(electron.cell.xyz) + electron.offset.xyz) * swarm.spacing.xyz;
    let first = 1u + track * TRACK_POINTS;
    let last = tracks[first + (u32(pushing.track_point) + TRACK_POINTS - 1u) % TRACK_POINTS];
    // A hidden point breaks the line where it would cross the box from one periodic edge to the other.
    let has_jumped = last.w >= 0.0 && any(abs(position - last.xyz) > 0.5 * vec3f(mesh.cells.xyz) * swarm.spacing.xyz);
    let energy = select(kinetic_energy(electron.momentum.xyz), -1.0, has_jumped || electron.cell.w != 0);
    tracks[first + u32(pushing.track_point)] = vec4f(position, energy);
}

@compute @workgroup_size(256)
fn push(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) own: u32,
) {
    let number = flat_group(group, groups) * 256u + own;
    if number >= swarm.count {
        return;
    }
    var electron = electrons[number];
    if electron.cell.w == 0 {
        electron = advance(electron);
        electrons[number] = electron;
    }
    if pushing.track_point >= 0 && number % swarm.track_stride == 0u {
        record_track(number / swarm.track_stride, electron);
        if number == 0u {
            tracks[0].x = f32(pushing.track_point);
        }
    }
}
