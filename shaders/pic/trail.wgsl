// Adds a point to the trails of every so-manyth particle of a test species, and to those of their guiding centres.

#import common/dispatch
#import pic/orbit

@group(0) @binding(0) var<uniform> trailing: Trailing;
@group(1) @binding(0) var<uniform> population: Population;
@group(1) @binding(1) var<storage, read> particles: array<vec4u>;
@group(1) @binding(2) var<storage, read> transverse: array<u32>;
@group(1) @binding(3) var<storage, read> grid: array<Cell>;
// A fourth number of 1 shows the point.
@group(1) @binding(4) var<storage, read_write> trails: array<mat2x4f>;

@compute @workgroup_size(MOST_TRAILS)
fn record(@builtin(local_invocation_index) trail: u32) {
    if trail < trailing.count {
        let particle = particle_at(trail * trailing.stride);
        var points = mat2x4f();
        if is_present(particle) {
            let inward = orbit_of(particle).inward;
            points[0] = vec4f(location_of(particle), 1.0);
            points[1] = vec4f(location_of(particle) + inward * vec3f(USED), f32(any(inward != vec3f())));
        }
        trails[trail * TRAIL_POINTS + trailing.place] = points;
    }
}
