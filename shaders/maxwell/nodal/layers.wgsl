// The absorbing layers, and the memory that they share with the oscillators.

#if MEMORY
// For each node: the layers' ψ for E and for B along each axis, and then the oscillators' states.
@group(1) @binding(9) var<storage, read_write> memory: array<array<vec4f, MEMORY_ROWS>>;
// The oscillators. Then, for each node of each axis, the layer's decay and gain there and half a cell on.
@group(1) @binding(10) var<storage, read> tables: array<vec4f>;
#endif

#if LAYERS
fn layer_at(axis: i32, node: vec3i) -> vec4f {
    let counts = node_counts();
    return tables[POLES + vec3i(0, counts.x, counts.x + counts.y)[axis] + node[axis]];
}

// The share of a steady difference that is left in the layer, along each axis.
fn shrinking_at(node: vec3i) -> vec3f {
    var shrinking = vec3f(1.0);
    for (var axis = 0; axis < AXES; axis++) {
        let layer = layer_at(axis, node);
        shrinking[axis] += layer.y / max(1.0 - layer.x, 1e-9);
    }
    return max(shrinking, vec3f(0.0));
}
#endif

const KEEP = 0;
const ADVANCE = 1;
const SETTLE = 2;

// The differences with the convolutional layer's ψ added, after doing this to ψ.
fn stretched(index: u32, differences: mat3x3f, is_of_e: bool, task: i32) -> mat3x3f {
    var sum = differences;
#if LAYERS
    for (var axis = 0; axis < AXES; axis++) {
        let both = layer_at(axis, node_at(index));
        let layer = select(both.xy, both.zw, is_of_e);
        if layer.y != 0.0 {
            let row = 2 * axis + i32(is_of_e);
            var psi = memory[index][row].xyz;
            if task != KEEP {
                let kept = select(layer.x * psi, vec3f(), task == SETTLE);
                psi = kept + layer.y * sum[axis] / select(1.0, 1.0 - layer.x, task == SETTLE);
                memory[index][row] = vec4f(psi, 0.0);
            }
            sum[axis] += psi;
        }
    }
#endif
    return sum;
}
