// For ops/bin: groups the particles of lab/pic by subdomain.

@group(2) @binding(0) var<uniform> line: Line;
@group(2) @binding(1) var<storage, read> particles: array<u32>;
@group(2) @binding(2) var<storage, read_write> regrouped: array<u32>;

fn bin_of(item: u32) -> u32 {
    return (particles[item] >> line.offset_bits) / SUBDOMAIN;
}

fn move_item(item: u32, place: u32) {
    for (var plane = 0u; plane < 4u; plane++) {
        regrouped[plane * line.count + place] = particles[plane * line.count + item];
    }
}
