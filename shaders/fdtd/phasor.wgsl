// The phasors that demodulate.wgsl keeps, and what follows from them. A vector's phasor is its real and its imaginary part.

#import maxwell/tiled/derived

@group(2) @binding(6) var<storage, read> phasors: array<vec4f>;
@group(2) @binding(7) var<uniform> ray: Ray;

fn electric_phasor(axis: i32, node: vec3i) -> vec2f {
    if !has_electric(axis) {
        return vec2f(0.0);
    }
    let counts = node_counts();
    let turns = (vec3i(node < vec3i(0)) - vec3i(node >= counts)) * vec3i(mesh.low_wall.xyz < vec3i(0));
    let at = clamp(node + turns * counts, vec3i(0), counts - 1);
    return phasors[((plane_of(axis) * counts.z + at.z) * counts.y + at.y) * counts.x + at.x].zw;
}

// By Faraday's law, ∇×Ê = iωμĤ.
fn magnetic_phasor(axis: i32, node: vec3i) -> vec2f {
    let next = (axis + 1) % 3;
    let last = (axis + 2) % 3;
    let first = (electric_phasor(last, node + unit(next)) - electric_phasor(last, node)) / ray.cell[next];
    let second = (electric_phasor(next, node + unit(last)) - electric_phasor(next, node)) / ray.cell[last];
    let omega = 2.0 * sin(0.5 * ray.polarization.w * mesh.courant.w) / mesh.courant.w;
    return (first - second).yx * vec2f(1.0, -1.0) / (omega * permeability(axis, node));
}

fn electric_phasor_part(axis: i32, node: vec3i) -> vec2f {
    return 0.5 * (electric_phasor(axis, node) + electric_phasor(axis, node - unit(axis)));
}

fn magnetic_phasor_part(axis: i32, node: vec3i) -> vec2f {
    let next = unit((axis + 1) % 3);
    let last = unit((axis + 2) % 3);
    let behind = magnetic_phasor(axis, node - next) + magnetic_phasor(axis, node - last);
    return 0.25 * (magnetic_phasor(axis, node) + behind + magnetic_phasor(axis, node - next - last));
}

fn phasor_at_node(node: vec3i) -> mat2x3f {
    return transpose(mat3x2f(electric_phasor_part(0, node), electric_phasor_part(1, node), electric_phasor_part(2, node)));
}

fn amplitude(node: vec3i) -> f32 {
    let e = phasor_at_node(node);
    return sqrt(dot(e[0], e[0]) + dot(e[1], e[1]));
}

// Of the one component that a polarisation has across the plane; with all six, of E along the source's.
fn main_phasor(node: vec3i) -> vec2f {
    if TE {
        return magnetic_phasor_part(2, node);
    }
    return select(vec3f(0.0, 0.0, 1.0), ray.polarization.xyz, FULL) * phasor_at_node(node);
}

fn with_square(phasor: vec2f) -> vec4f {
    return vec4f(phasor, dot(phasor, phasor), 0.0);
}

// ½ Re(Ê × Ĥ*).
fn mean_poynting(node: vec3i) -> vec3f {
    let e = phasor_at_node(node);
    let h = transpose(mat3x2f(magnetic_phasor_part(0, node), magnetic_phasor_part(1, node), magnetic_phasor_part(2, node)));
    return 0.5 * (cross(e[0], h[0]) + cross(e[1], h[1]));
}

// Stokes's S₃/S₀ about the ray, which fades to 0 where there is next to no light.
fn circularity(node: vec3i) -> f32 {
    let e = phasor_at_node(node) * (1.0 / ray.span.w);
    return 2.0 * dot(cross(e[0], e[1]), normalize(ray.span.xyz)) / (dot(e[0], e[0]) + dot(e[1], e[1]) + 1e-4);
}
