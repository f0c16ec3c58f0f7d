// Trilinear interpolation. The components are numbered from Ex to Bz.

#if PUSH
var<workgroup> patch_fields: array<f32, 6 * SLOTS>;

fn fill_patch(slot: i32, node: vec3i) {
#if WALLS
    for (var component = 0; component < 6; component++) {
        patch_fields[component * SLOTS + slot] = component_at(component, node);
    }
#else
    let index = index_of(node);
    let e = grid[index].e;
    let b = grid[index].b;
    patch_fields[slot] = e.x;
    patch_fields[SLOTS + slot] = e.y;
    patch_fields[2 * SLOTS + slot] = e.z;
    patch_fields[3 * SLOTS + slot] = b.x;
    patch_fields[4 * SLOTS + slot] = b.y;
    patch_fields[5 * SLOTS + slot] = b.z;
#endif
}

fn face_in_patch(first: i32) -> vec4f {
    return vec4f(patch_fields[first], patch_fields[first + 1], patch_fields[first + PATCH], patch_fields[first + PATCH + 1]);
}
#else
struct Site {
    cell: vec3i,
}
#endif

fn is_staggered(component: i32) -> vec3<bool> {
    return (next_along(component % 3) > vec3i()) != vec3(component >= 3);
}

fn component_at(component: i32, node: vec3i) -> f32 {
    let index = index_of(select(node, middle_of(node), is_staggered(component)));
    if component < 3 {
        return grid[index].e[component % 3];
    }
    return grid[index].b[component % 3];
}

// From a particle's cell to the one whose corners hold a component round it.
fn back_for(component: i32, position: vec3u) -> vec3i {
    return select(vec3i(), (offset_of(position) >> vec3u(population.offset_bits - 1u)) - 1, is_staggered(component));
}

fn blended(component: i32, position: vec3u, near: vec4f, far: vec4f) -> f32 {
    let past = place_in_cell(position) - select(vec3f(), 0.5 + vec3f(back_for(component, position)), is_staggered(component));
    let face = near + past.z * (far - near);
    let edge = face.xy + past.y * (face.zw - face.xy);
    return edge.x + past.x * (edge.y - edge.x);
}

fn face_on_grid(component: i32, at: vec4i) -> vec4f {
    let axis = component % 3;
    if component < 3 {
        return vec4f(grid[at.x].e[axis], grid[at.y].e[axis], grid[at.z].e[axis], grid[at.w].e[axis]);
    }
    return vec4f(grid[at.x].b[axis], grid[at.y].b[axis], grid[at.z].b[axis], grid[at.w].b[axis]);
}

fn from_grid(component: i32, site: Site, position: vec3u) -> f32 {
    // One division finds both nodes along each axis.
    let wanted = site.cell + back_for(component, position);
    let last = grid_cells() - vec3i(is_staggered(component));
    let low = select(clamp(wanted, vec3i(), last), on_grid(wanted), PERIODIC);
    let high = select(clamp(wanted + 1, vec3i(), last), select(low + 1, vec3i(), low + 1 == grid_cells()), PERIODIC);
    let counts = node_counts();
    let face = vec4i(low.x, high.x, low.x, high.x) + counts.x * vec4i(low.y, low.y, high.y, high.y);
    let layers = counts.x * counts.y * vec2i(low.z, high.z);
    return blended(component, position, face_on_grid(component, face + layers.x), face_on_grid(component, face + layers.y));
}

#if PUSH
fn from_patch(component: i32, site: Site, position: vec3u) -> f32 {
    let first = component * SLOTS + site.slot + dot(back_for(component, position), STRIDES);
    return blended(component, position, face_in_patch(first), face_in_patch(first + PATCH * PATCH));
}
#endif

fn fields_from(site: Site, position: vec3u) -> Fields {
#if PUSH
    if site.in_patch {
        return Fields(
            vec3f(from_patch(0, site, position), from_patch(1, site, position), from_patch(2, site, position)),
            vec3f(from_patch(3, site, position), from_patch(4, site, position), from_patch(5, site, position)),
        );
    }
#endif
    // As a loop, this rare path takes few registers from the common one.
    var fields = Fields();
    for (var component = 0; component < 6; component++) {
        fields = Fields(vec3f(fields.e.yz, fields.b.x), vec3f(fields.b.yz, from_grid(component, site, position)));
    }
    return fields;
}

#if !PUSH
fn fields_at(position: vec3u) -> Fields {
    return fields_from(Site(cell_of(position)), position);
}
#endif
