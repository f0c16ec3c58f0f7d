// Gives the whole fibres their thresholds, and cuts those that are to have none.

#import fracture/breaking

@group(0) @binding(0) var<uniform> solves_afresh: u32;
@group(1) @binding(5) var<storage, read> scene_thresholds: array<vec2f>;

@compute @workgroup_size(256)
fn apply_thresholds(@builtin(global_invocation_id) id: vec3u) {
    let is_whole = sites[id.x].order == 0u;
    vectors[at(THRESHOLD, id.x)] = select(-1.0, scene_thresholds[id.x].x, is_whole);
    if is_whole && scene_thresholds[id.x].x <= 0.0 {
        remove_fibre(id.x, Site(1u, 0u, 0.0, 0.0));
    }
    if id.x == 0u && solves_afresh != 0u {
        control.phase = STARTING;
        control.solve_iterations = 0u;
    }
}
