// Yee's leapfrog in 3D: one step of H and E together, so that each value crosses the memory bus once each way.
// A workgroup marches a sheet of quads along z, keeping the plane before in registers. E needs the new H of the cells
// behind it, so the sheet's first row and column, and one plane before the march, work out H again without storing it.

#import maxwell/tiled/stepping

// The x, y and z components of a quad.
alias Vector = mat3x4f;
// The differences along one axis of the two components that follow it in the cycle x, y, z.
alias Pair = mat2x4f;

var<workgroup> sheet: array<Vector, LANES_X * LANES_Y>;

fn times(a: Vector, b: Vector) -> Vector {
    return Vector(a[0] * b[0], a[1] * b[1], a[2] * b[2]);
}

fn load_e(at: i32) -> Vector {
    return Vector(old_e[at], old_e[at + mesh.plane_quads], old_e[at + 2 * mesh.plane_quads]);
}

fn store_e(at: i32, vector: Vector) {
    new_e[at] = vector[0];
    new_e[at + mesh.plane_quads] = vector[1];
    new_e[at + 2 * mesh.plane_quads] = vector[2];
}

fn coefficient(coefficients: i32, kind: i32) -> Vector {
    let at = coefficients + kind * BLOCK_QUADS;
    return Vector(tables[at], tables[at + BLOCK_QUADS], tables[at + 2 * BLOCK_QUADS]);
}

// What a quad is made of. It is read before the barriers, so that the waits for memory overlap.
struct Medium {
    coefficients: i32,
    currents: i32,
    gain: Vector,
}

fn medium_at(cell: vec3i) -> Medium {
#if MATTER
    let entry = blocks[block_of(cell)];
    let coefficients = entry.x + quad_in_block(cell);
    return Medium(coefficients, entry.y, coefficient(coefficients, ELECTRIC_GAIN));
#else
    return Medium();
#endif
}

// `first` is 0 for the sources of E and 3 for those of H.
fn sources(currents: i32, row: i32, first: f32) -> Vector {
    var sum: Vector;
    var at = currents;
    while at != 0 {
        let header = tables[at];
        let signal = signal_of(header, 0u);
        let current = tables[at + 1 + row] * signal.x + tables[at + 1 + BLOCK_QUADS + row] * signal.y;
        let chosen = vec3f(vec3f(header.y - first) == vec3f(0.0, 1.0, 2.0));
        sum += Vector(current * chosen.x, current * chosen.y, current * chosen.z);
        at = select(0, at + SOURCE_QUADS, header.z != 0.0);
    }
    return sum;
}

// The convolutional PML: ψ ← b ψ + a ∂F, and the curl takes ∂F + ψ.
fn stretch(differences: Pair, axis: i32, is_magnetic: bool, cell: vec3i, stores: bool) -> Pair {
#if ABSORBING
    if in_pml(axis, cell) {
        let profile = profile_quad(axis, is_magnetic, cell[axis]);
        var decay = tables[profile];
        var gain = tables[profile + 1];
        if axis != 0 {
            let lane = vec4f(vec4i(cell[axis] & 3) == vec4i(0, 1, 2, 3));
            decay = vec4f(dot(decay, lane));
            gain = vec4f(dot(gain, lane));
        }
        // The difference of one component drives the other, whose ψ this is.
        let at = vec2i(psi_quad(axis, 1, cell), psi_quad(axis, 0, cell));
        var psi = Pair(gain * differences[0], gain * differences[1]);
        if is_magnetic {
            psi += Pair(decay * old_h[at.x], decay * old_h[at.y]);
            if stores {
                new_h[at.x] = psi[0];
                new_h[at.y] = psi[1];
            }
        } else {
            psi += Pair(decay * old_e[at.x], decay * old_e[at.y]);
            new_e[at.x] = psi[0];
            new_e[at.y] = psi[1];
        }
        return differences + psi;
    }
#endif
    return differences;
}

// The curl, times dt.
fn curl(along_x: Pair, along_y: Pair, along_z: Pair, is_magnetic: bool, cell: vec3i, stores: bool) -> Vector {
    let x = stretch(along_x, 0, is_magnetic, cell, stores) * mesh.courant.x;
    let y = stretch(along_y, 1, is_magnetic, cell, stores) * mesh.courant.y;
    let z = stretch(along_z, 2, is_magnetic, cell, stores) * mesh.courant.z;
    return Vector(y[0] - z[1], z[0] - x[1], x[0] - y[1]);
}

// Faraday's law: μ ∂H/∂t = −∇×E.
fn next_h(cell: vec3i, at: i32, medium: Medium, e: Vector, above: Vector, stores: bool) -> Vector {
    let plane = mesh.plane_quads;
    let north = at + (mesh.size.x >> 2u);
    let along_x = Pair(vec4f(e[1].yzw, old_e[at + plane + 1].x) - e[1], vec4f(e[2].yzw, old_e[at + 2 * plane + 1].x) - e[2]);
    let along_y = Pair(old_e[north + 2 * plane] - e[2], old_e[north] - e[0]);
    let h = Vector(old_h[at], old_h[at + plane], old_h[at + 2 * plane]);
    var change = curl(along_x, along_y, Pair(above[0] - e[0], above[1] - e[1]), true, cell, stores) * -1.0;
#if MATTER
    change += sources(medium.currents, quad_in_block(cell), 3.0);
#endif
#if MAGNETIC
    change = times(coefficient(medium.coefficients, MAGNETIC_GAIN), change);
#endif
    return h + change;
}

// Ampère's law: ε ∂E/∂t = ∇×H − σE − J, with the Drude current ∂J/∂t = ωp² E − νJ.
fn next_e(cell: vec3i, at: i32, medium: Medium, e: Vector, curl_h: Vector) -> Vector {
#if MATTER
    let coefficients = medium.coefficients;
    var change = curl_h + sources(medium.currents, quad_in_block(cell), 0.0);
    var kept = e;
#if LOSSY
    kept = times(coefficient(coefficients, KEEP), e);
#endif
#if PLASMA
    let current = at + 3 * mesh.plane_quads;
    let plasma = times(coefficient(coefficients, PLASMA_KEEP), load_e(current)) + times(coefficient(coefficients, PLASMA_DRIVE), e);
    store_e(current, plasma);
    change -= plasma;
#endif
    let gain = medium.gain;
    let free = times(Vector(sign(gain[0]), sign(gain[1]), sign(gain[2])), kept) + times(gain, change);
#else
    let free = e + curl_h;
#endif
    let off_x = off_walls(0, cell.x + vec4i(0, 1, 2, 3));
    let off_y = off_walls(1, vec4i(cell.y));
    let off_z = off_walls(2, vec4i(cell.z));
    return times(free, Vector(off_y * off_z, off_z * off_x, off_x * off_y));
}

@compute @workgroup_size(LANES_X * LANES_Y)
fn step_fields(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) own: u32,
) {
    let span = vec3u(4 * (LANES_X - 1), LANES_Y - 1, stepping.count);
    let sheets = (vec3u(mesh.cells.xyz) + span - 1u) / span;
    let number = flat_group(group, groups);
    let first = mesh.margin.xyz + vec3i(span * vec3u(number % sheets.x, number / sheets.x % sheets.y, number / sheets.x / sheets.y));
    let end = mesh.margin.xyz + mesh.cells.xyz;
    let lane = vec2i(vec2u(own % LANES_X, own / LANES_X));
    let column = first.xy + (lane - 1) * vec2i(4, 1);
    let is_inside = all(column < end.xy) && first.z < end.z;
    let is_owner = is_inside && all(lane > vec2i(0));
    let layer = mesh.size.y * (mesh.size.x >> 2u);

    var at = field_quad(0, vec3i(column, first.z - 1));
    var e: Vector;
    var h_below: Vector;
    if is_inside {
        e = load_e(at);
    }
    for (var z = first.z - 1; z < min(first.z + i32(span.z), end.z); z++) {
        let cell = vec3i(column, z);
        let stores = is_owner && z >= first.z;
        var above: Vector;
        var h: Vector;
        var medium: Medium;
        if is_inside {
            medium = medium_at(cell);
            above = load_e(at + layer);
            h = next_h(cell, at, medium, e, above, stores);
        }
        workgroupBarrier();
        sheet[own] = h;
        workgroupBarrier();
        if stores {
            new_h[at] = h[0];
            new_h[at + mesh.plane_quads] = h[1];
            new_h[at + 2 * mesh.plane_quads] = h[2];
            let west = own - 1u;
            let south = own - LANES_X;
            let along_x = Pair(h[1] - vec4f(sheet[west][1].w, h[1].xyz), h[2] - vec4f(sheet[west][2].w, h[2].xyz));
            let along_y = Pair(h[2] - sheet[south][2], h[0] - sheet[south][0]);
            let along_z = Pair(h[0] - h_below[0], h[1] - h_below[1]);
            store_e(at, next_e(cell, at, medium, e, curl(along_x, along_y, along_z, false, cell, true)));
        }
        e = above;
        h_below = h;
        at += layer;
    }
}
