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
const SECOND_QUAD = vec2i(0, 1);
#else
const BLOCK = vec2i(8, 1);
const SECOND_QUAD = vec2i(4, 0);
#endif
const THREADS = COLUMNS * ROWS;
const TILE = vec2i(COLUMNS, ROWS) * BLOCK;
// Node k of every block lies in run k. The padding keeps a row of nodes in different memory banks.
const RUN = THREADS + 16 / BLOCK.x;

// Nested, so that one bounds check on the invocation serves all the nodes of its block.
var<workgroup> tile: array<array<vec2f, RUN>, 8>;

// The run that holds a node of the tile, and its place there.
fn slot(local: vec2i) -> vec2i {
    let block = vec2i(vec2u(local) / vec2u(BLOCK));
    let within = local - block * BLOCK;
    return vec2i(within.y * BLOCK.x + within.x, block.y * COLUMNS + block.x);
}

// A node outside the tile reads as the nearest one in it, which only the halo sees.
fn read_tile(local: vec2i) -> vec2f {
    let at = slot(clamp(local, vec2i(0), TILE - 1));
    return tile[at.x][at.y];
}

fn write_tile(local: vec2i, value: vec2f) {
    if all(vec2u(local) < vec2u(TILE)) {
        let at = slot(local);
        tile[at.x][at.y] = value;
    }
}

fn publish_quad(quad: Quad, run: i32, thread: i32) {
    tile[run][thread] = quad[0];
    tile[run + 1][thread] = quad[1];
    tile[run + 2][thread] = quad[2];
    tile[run + 3][thread] = quad[3];
}

fn publish(block: Block, thread: i32) {
    publish_quad(block.first, 0, thread);
    publish_quad(block.second, 4, thread);
}

fn published_quad(run: i32, thread: i32) -> Quad {
    return Quad(tile[run][thread], tile[run + 1][thread], tile[run + 2][thread], tile[run + 3][thread]);
}

fn published(thread: i32) -> Block {
    return Block(published_quad(0, thread), published_quad(4, thread));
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
