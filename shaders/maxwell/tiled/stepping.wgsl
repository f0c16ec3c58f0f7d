// The bindings of both stepping kernels.

#import common/dispatch
#import maxwell/tiled/storage

@group(0) @binding(0) var<uniform> stepping: Stepping;
@group(1) @binding(0) var<uniform> mesh: Mesh;
@group(1) @binding(1) var<storage, read> blocks: array<vec2i>;
@group(1) @binding(2) var<storage, read> tables: array<vec4f>;
@group(1) @binding(3) var<storage, read> old_e: array<vec4f>;
@group(1) @binding(4) var<storage, read> old_h: array<vec4f>;
@group(1) @binding(5) var<storage, read_write> new_e: array<vec4f>;
@group(1) @binding(6) var<storage, read_write> new_h: array<vec4f>;
@group(1) @binding(7) var<storage, read> tiles: array<vec2i>;

const SOURCE_QUADS = 1 + 2 * BLOCK_QUADS;

// A source drives H at the time of E, and E half a step later. Components 0 to 2 are E's, and 3 to 5 are H's.
fn signal_of(header: vec4f, step: u32) -> vec2f {
    let signals = stepping.signals[step * stepping.sources + u32(header.x)];
    return select(signals.zw, signals.xy, header.y >= 3.0);
}
