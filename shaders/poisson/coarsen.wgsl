// Builds the operators of the multigrid's levels. Links to the ground are kept by axis, to be scaled as the others are.

#import poisson/transfer

@group(1) @binding(0) var<storage, read> links: array<vec4f>;
@group(1) @binding(1) var<storage, read> grounds: array<vec4f>;
@group(1) @binding(2) var<storage, read_write> new_links: array<vec4f>;
@group(1) @binding(3) var<storage, read_write> new_grounds: array<vec4f>;
@group(1) @binding(4) var<storage, read_write> inverse: array<f32>;

fn store(index: u32, link: vec3f, behind: vec3f, ground: vec3f) {
    new_links[index] = vec4f(link, dot(ground, vec3f(1.0)));
    new_grounds[index] = vec4f(ground, 0.0);
    let diagonal = dot(link + behind + ground, vec3f(1.0));
    inverse[index] = select(0.0, 1.0 / diagonal, diagonal > 0.0);
}

fn are_free(indices: vec3u) -> vec3f {
    return 1.0 - vec3f(links[indices.x].w, links[indices.y].w, links[indices.z].w);
}

// The finest level, from links whose `w` is 1 at a held node. A link to such a node leads to the ground.
@compute @workgroup_size(GROUP)
fn hold(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u, @builtin(local_invocation_index) own: u32) {
    let index = own_index(group, groups, own);
    if index >= level.counts.w {
        return;
    }
    let node = node_at(index, level.counts.xyz);
    let ahead = links[index].xyz * (1.0 - links[index].w);
    let behind = links_behind(node) * (1.0 - links[index].w);
    let free_ahead = are_free(indices_toward(node, after(node)));
    let free_behind = are_free(indices_toward(node, before(node)));
    store(index, ahead * free_ahead, behind * free_behind, ahead * (1.0 - free_ahead) + behind * (1.0 - free_behind));
}

fn link_scales(node: vec3u) -> vec3f {
    let at = level.tables.xyz + node;
    return vec3f(transfer[at.x].link, transfer[at.y].link, transfer[at.z].link);
}

// The links between two aggregates add up, and are weakened as they grow longer.
@compute @workgroup_size(GROUP)
fn coarsen(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u, @builtin(local_invocation_index) own: u32) {
    let index = own_index(group, groups, own);
    if index >= level.coarse.w {
        return;
    }
    var ahead = vec3f(0.0);
    var behind = vec3f(0.0);
    var ground = vec3f(0.0);
    for (var corner = 0u; corner < 8u; corner++) {
        let child = child_of(node_at(index, level.coarse.xyz), corner);
        if child.w != 0u {
            let fine = index_of(child.xyz, level.counts.xyz);
            let at = level.tables.xyz + child.xyz;
            ahead += links[fine].xyz * link_scales(child.xyz);
            behind += links_behind(child.xyz) * link_scales(before(child.xyz));
            ground += grounds[fine].xyz * vec3f(transfer[at.x].ground, transfer[at.y].ground, transfer[at.z].ground);
        }
    }
    store(index, ahead, behind, ground);
}
