// The importer supplies `mesh` and `grid`.

#import maxwell/nodal/nodes

// The curl times the time step, from a vector's differences along each axis.
fn curl(along: mat3x3f) -> vec3f {
    let x = mesh.courant.x * along[0];
    let y = mesh.courant.y * along[1];
    let z = mesh.courant.z * along[2];
    if AXES == 1 {
        return vec3f(0.0, -x.z, x.y);
    }
    if AXES == 2 {
        return vec3f(y.z, -x.z, x.y - y.x);
    }
    return vec3f(y.z - z.y, z.x - x.z, x.y - y.x);
}

fn differences_of_e(node: vec3i) -> mat3x3f {
    let e = grid[index_of(node)].e.xyz;
    return mat3x3f(
        grid[index_of(node + NEXT_X)].e.xyz - e,
        grid[index_of(node + NEXT_Y)].e.xyz - e,
        grid[index_of(node + NEXT_Z)].e.xyz - e,
    );
}
