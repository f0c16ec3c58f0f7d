// What every Fourier transform needs. The importer binds `roots`, the table from `roots_of_unity`.

fn times(a: vec2f, b: vec2f) -> vec2f {
    return vec2f(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}
