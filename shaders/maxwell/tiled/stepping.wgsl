// The bindings of both stepping kernels.

#import common/dispatch
#import maxwell/tiled/tape

@group(0) @binding(0) var<uniform> stepping: Stepping;
@group(1) @binding(0) var<uniform> mesh: Mesh;
@group(1) @binding(1) var<storage, read> blocks: array<vec2i>;
@group(1) @binding(2) var<storage, read> tables: array<vec4f>;
@group(1) @binding(3) var<storage, read> old_e: array<vec4f>;
@group(1) @binding(4) var<storage, read> old_h: array<vec4f>;
@group(1) @binding(5) var<storage, read_write> new_e: array<vec4f>;
@group(1) @binding(6) var<storage, read_write> new_h: array<vec4f>;
@group(1) @binding(7) var<storage, read> tiles: array<Tile>;
@group(1) @binding(8) var<storage, read_write> tape: array<vec4i>;

const SOURCE_QUADS = 1 + 2 * BLOCK_QUADS;

// A source drives H at the time of E, and E half a step later. Components 0 to 2 are E's, and 3 to 5 are H's.
fn signal_of(header: vec4f, step: u32) -> vec2f {
    let signals = stepping.signals[step * stepping.sources + u32(header.x)];
    return select(signals.zw, signals.xy, header.y >= 3.0);
}

// The current in the quad whose two numbers a cell start at `at`: see tables.rs.
fn current_of(header: vec4f, at: i32, step: u32) -> vec4f {
#if ENCLOSED
    if header.w != 0.0 {
        let place = tables[at + BLOCK_QUADS];
        let first = u32(header.w) + step + vec4u(place) * LINE_STEPS;
        let cubics = transpose(mat4x4f(tables[first.x], tables[first.y], tables[first.z], tables[first.w]));
        let along = fract(place);
        return tables[at] * fma(fma(fma(cubics[3], along, cubics[2]), along, cubics[1]), along, cubics[0]);
    }
#endif
    let signal = signal_of(header, step);
    return fma(tables[at + BLOCK_QUADS], signal.yyyy, tables[at] * signal.x);
}

// A pole's oscillator in a quad.
struct Oscillator {
    moved: vec4f,
    speed: vec4f,
}

// Its leapfrog step, q″ + γq′ + ω₀²q = E. `keep` is below 1 only in the absorbing layer.
fn oscillated(before: Oscillator, pole: i32, field: vec4f, keep: vec4f) -> Oscillator {
    let own = mesh.poles[pole];
    let speed = fma(own.yyyy, fma(-own.zzzz, before.moved, field), (own.x * keep) * before.speed);
    return Oscillator(before.moved + speed, speed);
}

// A tile that meets only one axis's absorbing layer keeps ψ for only one.
fn psi_slot(axis: i32, is_magnetic: bool) -> i32 {
    return 2 * min(axis, PML_AXES - 1) + i32(is_magnetic);
}

// An invocation's place in its tile. Each takes `cells` along x and y, and rows of them run across the tile and its halo.
struct Lane {
    cell: vec2i,
    row: u32,
    is_owner: bool,
}

fn lane_in(tile: Tile, own: u32, cells: vec2i) -> Lane {
    let row = u32(tile.end.x - tile.first.x + LOW_HALO.x + HIGH_HALO.x + 3) >> 2u;
    let place = tile.first.xy - LOW_HALO + vec2i(vec2u(own % row, own / row)) * cells;
    // Those left over repeat the last row, and so read nothing new.
    let last = (tile.end.y + HIGH_HALO.y - 1) & -cells.y;
    return Lane(vec2i(place.x, min(place.y, last)), row, all(place >= tile.first.xy) && all(place < tile.end.xy));
}

// 1, though no compiler can tell. If a vector that a loop carries is stored as it is, NVIDIA's keeps two copies of it.
fn one() -> f32 {
    return f32(stepping.steps > 0u);
}
