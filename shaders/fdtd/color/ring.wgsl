// Which nodes have a colour.

#import maxwell/tiled/storage

@group(2) @binding(0) var<uniform> mesh: Mesh;
@group(2) @binding(1) var<uniform> latest: Ring;

fn ring_index(node: vec3i) -> i32 {
    return (node.z * latest.counts.y + node.y) * latest.counts.x + node.x;
}
