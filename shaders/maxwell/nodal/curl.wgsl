// The importer supplies `mesh`.

#import maxwell/nodal/nodes

// The curl times the time step, from a vector's differences along x and y.
fn curl(along_x: vec3f, along_y: vec3f) -> vec3f {
    let x = mesh.courant.x * along_x;
#if PLANE
    let y = mesh.courant.y * along_y;
    return vec3f(y.z, -x.z, x.y - y.x);
#else
    return vec3f(0.0, -x.z, x.y);
#endif
}
