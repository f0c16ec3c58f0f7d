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

var<workgroup> tile: array<vec2f, 8 * RUN>;

fn slot(local: vec2i) -> i32 {
    let block = vec2i(vec2u(local) / vec2u(BLOCK));
    let within = local - block * BLOCK;
    return (within.y * BLOCK.x + within.x) * RUN + block.y * COLUMNS + block.x;
}

fn publish_quad(quad: Quad, at: i32) {
    tile[at] = quad[0];
    tile[at + RUN] = quad[1];
    tile[at + 2 * RUN] = quad[2];
    tile[at + 3 * RUN] = quad[3];
}

fn publish(block: Block, thread: i32) {
    publish_quad(block.first, thread);
    publish_quad(block.second, thread + 4 * RUN);
}

fn published_quad(at: i32) -> Quad {
    return Quad(tile[at], tile[at + RUN], tile[at + 2 * RUN], tile[at + 3 * RUN]);
}

fn published(thread: i32) -> Block {
    return Block(published_quad(thread), published_quad(thread + 4 * RUN));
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
