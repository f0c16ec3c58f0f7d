// The ellipse that the tip of E runs round at each site. It brightens the way that it runs.

#import common/math
#import fdtd/phasor

@group(2) @binding(8) var<storage, read> sites: array<vec4f>;

// Below this share of the source's field, none is drawn.
const FAINTEST = 0.04;

fn field_value(place: vec3i) -> vec4f {
    let site = sites[place.y];
    let node = vec3i(round((site.xyz - ray.corner.xyz) / ray.cell.xyz));
    let phasor = phasor_at_node(node);
    let along = f32(place.x) / (ELLIPSE_POINTS - 1);
    var e = phasor * vec2f(cos(TAU * along), sin(TAU * along));
    if AXES == 2 {
        // E out of the page is drawn along the flow, which turns the ellipse to face the page.
        let flow = mean_poynting(node).xy;
        e = vec3f(e.xy + e.z * flow / max(length(flow), 1e-30), 0.0);
    }
    let size = amplitude(node) / ray.span.w;
    return vec4f(site.xyz + site.w * e / (ray.span.w * max(size, 1.0)), select(-1.0, 0.3 + 0.7 * along, size > FAINTEST));
}
