// The conductor that holds each node, counted from 1. The buffer is short, and all zero, if there are none.

@group(2) @binding(7) var<storage, read> owners: array<u32>;

fn owner(node: vec3i) -> u32 {
    return owners[min(u32(node_number(node)), arrayLength(&owners) - 1u)];
}
