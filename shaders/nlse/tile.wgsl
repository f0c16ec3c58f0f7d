// A tile of ψ. Each invocation keeps a block of eight nodes in registers, and shows it to the others here.

// Four complex values in a row along x.
alias Quad = mat4x2f;

// Two quads: end to end on a line, one above the other in a plane.
struct Block {
    first: Quad,
    second: Quad,
}

#if PLANE
const BLOCK = vec2i(4, 2);
#else
const BLOCK = vec2i(8, 1);
#endif
const THREADS = COLUMNS * ROWS;
const TILE = vec2i(COLUMNS, ROWS) * BLOCK;

// Pair k of every block lies in run k, and moves in one access. The padding keeps a row in different memory banks.
// Nested, so that one bounds check on the invocation serves all the nodes of its block.
var<workgroup> tile: array<array<array<vec2f, 2>, THREADS + 4>, 4>;

// The run that holds a node of the tile, and its place there.
fn slot(local: vec2i) -> vec3u {
    let block = vec2u(local) / vec2u(BLOCK);
    let within = vec2u(local) - block * vec2u(BLOCK);
    return vec3u((within.y * u32(BLOCK.x) + within.x) >> 1u, block.y * COLUMNS + block.x, within.x & 1u);
}

// A node outside the tile reads as the nearest one in it, which only the halo sees.
fn read_tile(local: vec2i) -> vec2f {
    let at = slot(clamp(local, vec2i(0), TILE - 1));
    return tile[at.x][at.y][at.z];
}

fn write_tile(local: vec2i, value: vec2f) {
    if all(vec2u(local) < vec2u(TILE)) {
        let at = slot(local);
        tile[at.x][at.y][at.z] = value;
    }
}

fn publish_quad(quad: Quad, run: i32, thread: i32) {
    tile[run][thread][0] = quad[0];
    tile[run][thread][1] = quad[1];
    tile[run + 1][thread][0] = quad[2];
    tile[run + 1][thread][1] = quad[3];
}

fn publish(block: Block, thread: i32) {
    publish_quad(block.first, 0, thread);
    publish_quad(block.second, 2, thread);
}

fn published_quad(run: i32, thread: i32) -> Quad {
    return Quad(tile[run][thread][0], tile[run][thread][1], tile[run + 1][thread][0], tile[run + 1][thread][1]);
}

fn published(thread: i32) -> Block {
    return Block(published_quad(0, thread), published_quad(2, thread));
}

// a + factors b. Written with fma so that a node gets the same bits whichever place in a block computes it.
fn add_each(a: Quad, factors: vec4f, b: Quad) -> Quad {
    return Quad(
        fma(factors.xx, b[0], a[0]),
        fma(factors.yy, b[1], a[1]),
        fma(factors.zz, b[2], a[2]),
        fma(factors.ww, b[3], a[3]),
    );
}

fn add(a: Quad, factor: f32, b: Quad) -> Quad {
    return add_each(a, vec4f(factor), b);
}

fn add_blocks(a: Block, factor: f32, b: Block) -> Block {
    return Block(add(a.first, factor, b.first), add(a.second, factor, b.second));
}

fn times_i(q: Quad) -> Quad {
    return Quad(-q[0].y, q[0].x, -q[1].y, q[1].x, -q[2].y, q[2].x, -q[3].y, q[3].x);
}
