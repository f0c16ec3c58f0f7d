// For ops/bin: groups (key, index) pairs by key.

@group(2) @binding(0) var<storage, read> pairs: array<vec2u>;
@group(2) @binding(1) var<storage, read_write> sorted_pairs: array<vec2u>;

fn bin_of(item: u32) -> u32 {
    return pairs[item].x;
}

fn move_item(item: u32, place: u32) {
    sorted_pairs[place] = pairs[item];
}
